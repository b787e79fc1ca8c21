// Fourier-Motzkin elimination over the integers, as in Pugh's Omega test.
#include "solve/system.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <array>

namespace parcheck::solve {

using namespace model;

namespace {

constexpr std::size_t maxAddedRows = 120;

} // namespace

/// The variable whose projection adds the fewest rows and loses no integers. Ranked ones wait their turn.
unsigned System::cheapestVariable() const {
  struct Uses {
    std::array<long, 2> bounds{};
    std::array<bool, 2> scaled{};
  };
  llvm::SmallVector<Uses, 32> uses(variables.size());
  for (const Row& row : rows)
    for (const auto& [coefficient, variable] : row.parts)
      for (const int side : {0, 1}) {
        if (!row.equality && (coefficient > 0) != (side == 0)) continue;
        ++uses[variable].bounds[side];
        uses[variable].scaled[side] |= coefficient > 1 || coefficient < -1;
      }
  const auto cost = [&](const Uses& use) {
    const Variable& variable = variables[&use - uses.data()];
    const long below = use.bounds[0] + (variable.bounds.low > -limit_ ? 1 : 0);
    const long above = use.bounds[1] + (variable.bounds.high < limit_ ? 1 : 0);
    const long present = use.bounds[0] + use.bounds[1];
    return std::tuple(present == 0, variable.rank, use.scaled[0] && use.scaled[1], below * above - present);
  };
  *work_ += static_cast<long>(rows.size() + variables.size()) / 4;
  return static_cast<unsigned>(std::ranges::min_element(uses, {}, cost) - uses.begin());
}

/// Gives the rows that bounded the variable, each as an inequality.
std::vector<Row> System::projectOut(unsigned variable, bool dark) {
  std::vector<Row> limits;
  llvm::erase_if(rows, [&](const Row& row) {
    if (row.coefficientOf(variable) == 0) return false;
    limits.emplace_back().add(row, 1);
    if (row.equality) limits.emplace_back().add(row, -1);
    return true;
  });
  appendBounds(variable, limits);
  for (const Row& below : limits) {
    const Int rising = below.coefficientOf(variable);
    for (const Row& above : rising > 0 ? llvm::ArrayRef(limits) : llvm::ArrayRef<Row>()) {
      const Int falling = -above.coefficientOf(variable);
      if (falling <= 0) continue;
      const Int common = dark ? 1 : gcd(rising, falling);
      Row& row = rows.emplace_back();
      row.add(below, floorDiv(falling, common));
      row.add(above, floorDiv(rising, common));
      if (dark) row.constant -= (rising - 1) * (falling - 1);
    }
  }
  return limits;
}

Answer System::project(bool dark) {
  System shadow(*work_, limit_);
  shadow.variables = variables;
  shadow.rows = rows;
  std::vector<std::pair<unsigned, std::vector<Row>>> steps;
  while (!shadow.rows.empty()) {
    const unsigned variable = shadow.cheapestVariable();
    const auto isSmall = [&](const Row& row) { return row.coefficientOf(variable) == 0 || row.isSmall(); };
    if (shadow.rows.size() > rows.size() + maxAddedRows || !llvm::all_of(shadow.rows, isSmall))
      return Answer::Unknown;
    steps.emplace_back(variable, shadow.projectOut(variable, dark));
    if (shadow.simplify(false)) continue;
    conflict = shadow.conflict;
    return dark ? Answer::Unknown : Answer::No;
  }
  const auto choose = [&](unsigned index, Range range) {
    const Variable& variable = variables[index];
    shadow.variables[index].value = std::clamp(variable.rank > 0 ? 0 : variable.value, range.low, range.high);
  };
  for (unsigned index = 0; index < variables.size(); ++index) choose(index, shadow.variables[index].bounds);
  for (const auto& [variable, limits] : llvm::reverse(steps)) {
    Range range = shadow.variables[variable].bounds;
    shadow.variables[variable].value = 0;
    for (const Row& limit : limits)
      if (const Int factor = limit.coefficientOf(variable); factor > 0)
        range.low = std::max(range.low, -floorDiv(shadow.valueOf(limit), factor));
      else
        range.high = std::min(range.high, floorDiv(shadow.valueOf(limit), -factor));
    if (range.low > range.high) return Answer::Unknown;
    choose(variable, range);
  }
  for (auto [variable, chosen] : llvm::zip(variables, shadow.variables)) variable.value = chosen.value;
  return Answer::Yes;
}

} // namespace parcheck::solve
