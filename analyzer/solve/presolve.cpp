#include "solve/presolve.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <array>

namespace parcheck::solve {

using namespace model;

namespace {

constexpr Int largestCoefficient = Int{1} << 40;
constexpr int maxRounds = 64;
constexpr std::size_t maxProjectedRows = 96;

Int magnitude(Int value) { return value < 0 ? -value : value; }

/// 1 or -1 if the two have the same parts up to that sign; otherwise 0.
int alignment(llvm::ArrayRef<Monomial> a, llvm::ArrayRef<Monomial> b) {
  if (a.size() != b.size()) return 0;
  const int sign = a.front().coefficient == b.front().coefficient ? 1 : -1;
  return std::ranges::equal(a, b,
                            [&](const Monomial& x, const Monomial& y) {
                              return x.part == y.part && x.coefficient == sign * y.coefficient;
                            })
             ? sign
             : 0;
}

void addMultiple(Row& row, const Row& other, Int factor) {
  row.constant += factor * other.constant;
  for (const auto& [coefficient, part] : other.parts) {
    auto* at = llvm::partition_point(row.parts, [&](const Monomial& own) { return earlier(own.part, part); });
    if (at == row.parts.end() || at->part != part)
      row.parts.insert(at, {factor * coefficient, part});
    else if ((at->coefficient += factor * coefficient) == 0)
      row.parts.erase(at);
  }
}

Int coefficientOf(const Row& row, Term variable) {
  const auto* use =
      llvm::find_if(row.parts, [&](const Monomial& monomial) { return monomial.part == variable; });
  return use == row.parts.end() ? 0 : use->coefficient;
}

bool isSmall(const Row& row) {
  return magnitude(row.constant) < largestCoefficient << 40 &&
         llvm::all_of(
             row.parts,
             [](const Monomial& part) { return magnitude(part.coefficient) < largestCoefficient; });
}

} // namespace

Int Row::value(const Values& values) const {
  Int total = constant;
  for (const auto& [coefficient, variable] : parts)
    total += saturatedProduct(coefficient, values.lookup(variable));
  return total;
}

System::System(llvm::ArrayRef<Term> literals) {
  rows.reserve(literals.size());
  for (const Term literal : literals) {
    rows.push_back({literal.is(Kind::Eq), constantPart(literal[0]), monomials(literal[0])});
    for (const Monomial& monomial : rows.back().parts)
      variables.try_emplace(monomial.part, monomial.part->range);
  }
}

Range System::span(llvm::ArrayRef<Monomial> parts) const {
  constexpr Int endless = 1024; // No sum of finite bounds can make up for one that is missing.
  Range total{0, 0};
  for (const auto& [coefficient, variable] : parts) {
    const Range bounds = variables.lookup(variable);
    const auto [low, high] =
        std::minmax({saturatedProduct(coefficient, bounds.low), saturatedProduct(coefficient, bounds.high)});
    total = {total.low + (low == -unbounded ? endless * low : low),
             total.high + (high == unbounded ? endless * high : high)};
  }
  return total;
}

/// Moves fixed variables into the constant and divides by the common factor. True if the row can go, because
/// the bounds imply it or it has become one of them.
bool System::reduce(Row& row) {
  Int divisor = 0;
  llvm::erase_if(row.parts, [&](const Monomial& monomial) {
    const Range bounds = variables.lookup(monomial.part);
    if (bounds.low == bounds.high)
      row.constant += saturatedProduct(monomial.coefficient, bounds.low);
    else if (divisor != 1)
      divisor = gcd(divisor, monomial.coefficient);
    return bounds.low == bounds.high;
  });
  if (divisor > 1) {
    feasible_ &= !row.equality || row.constant % divisor == 0;
    row.constant = floorDiv(row.constant, divisor);
    for (Monomial& monomial : row.parts) monomial.coefficient /= divisor;
  }
  const Range range = span(row.parts);
  feasible_ &= range.high + row.constant >= 0 && (!row.equality || range.low + row.constant <= 0);
  if (row.parts.size() != 1) return row.parts.empty() || (!row.equality && range.low + row.constant >= 0);
  const auto [sign, variable] = row.parts.front();
  Range& bounds = variables[variable];
  if (sign > 0 || row.equality) bounds.low = std::max(bounds.low, -row.constant * sign);
  if (sign < 0 || row.equality) bounds.high = std::min(bounds.high, -row.constant * sign);
  return true;
}

bool System::mergeParallelRows() {
  const std::size_t before = rows.size();
  for (std::size_t first = 0; first < rows.size(); ++first)
    for (std::size_t second = rows.size(); --second > first;) {
      Row& a = rows[first];
      Row& b = rows[second];
      const int sign = alignment(a.parts, b.parts);
      if (sign == 0) continue;
      if (b.equality) std::swap(a, b);
      const Int slack = b.constant - sign * a.constant; // What `b` is where `a` is zero.
      if (a.equality || sign < 0) feasible_ &= b.equality ? slack == 0 : slack >= 0;
      if (!a.equality && sign < 0 && slack != 0) continue;
      if (!a.equality && sign > 0) a.constant = std::min(a.constant, b.constant);
      a.equality |= sign < 0;
      rows.erase(rows.begin() + static_cast<std::ptrdiff_t>(second));
    }
  return rows.size() < before;
}

/// Splits `m*high + low = 0` into two equations where `low` has room for just one multiple of `m`, as the
/// columns of a matrix do.
bool System::splitEquation() {
  for (Row& row : rows) {
    for (const Monomial& pivot : row.equality ? row.parts : Monomials()) {
      const Int step = magnitude(pivot.coefficient);
      if (step == 1) continue;
      Row high{true};
      Row low{true, row.constant};
      for (const Monomial& monomial : row.parts)
        (monomial.coefficient % step == 0 ? high : low).parts.push_back(monomial);
      // Each instance's part of `low` may have a tighter bound in a row of its own.
      Range range = span(low.parts);
      for (const Row& limit : rows)
        for (const int sign : {1, -1}) {
          if (limit.equality || limit.parts.size() > low.parts.size()) continue;
          Row rest = low;
          addMultiple(rest, limit, sign);
          if (rest.parts.size() + limit.parts.size() != low.parts.size()) continue;
          const Range others = span(rest.parts);
          if (sign > 0) range.high = std::min(range.high, others.high + limit.constant);
          if (sign < 0) range.low = std::max(range.low, others.low - limit.constant);
        }
      const Int least = -floorDiv(-(range.low + row.constant), step);
      const Int most = floorDiv(range.high + row.constant, step);
      if (least < most) continue;
      feasible_ &= least == most;
      high.constant = least * step;
      low.constant -= least * step;
      row = std::move(high);
      rows.push_back(std::move(low));
      return true;
    }
  }
  return false;
}

bool System::eliminateVariable() {
  if (!llvm::all_of(rows, isSmall)) return false;
  for (Row& row : rows) {
    // The variable with the widest bounds costs the fewest new rows.
    const Monomial* chosen = nullptr;
    const auto width = [&](const Monomial* monomial) {
      return variables.lookup(monomial->part).high - variables.lookup(monomial->part).low;
    };
    for (const Monomial& monomial : row.parts)
      if (row.equality && magnitude(monomial.coefficient) == 1 &&
          (!chosen || width(&monomial) >= width(chosen)))
        chosen = &monomial;
    if (!chosen) continue;
    const Term variable = chosen->part;
    Row equation{true};
    addMultiple(equation, row, -chosen->coefficient); // value - variable = 0
    const Range bounds = variables.lookup(variable);
    row = {};
    if (bounds.low > -largestUsefulBound) rows.push_back({false, -bounds.low, {{1, variable}}});
    if (bounds.high < largestUsefulBound) rows.push_back({false, bounds.high, {{-1, variable}}});
    for (Row& other : rows)
      if (const Int factor = coefficientOf(other, variable)) addMultiple(other, equation, factor);
    llvm::erase_if(equation.parts, [&](const Monomial& monomial) { return monomial.part == variable; });
    eliminated_.emplace_back(variable, std::move(equation));
    return true;
  }
  return false;
}

bool System::simplify(bool eliminate) {
  for (int round = 0; feasible_; ++round) {
    for (std::size_t before = 0; before != rows.size() && feasible_;) {
      before = rows.size();
      llvm::erase_if(rows, [&](Row& row) { return reduce(row); });
    }
    if (!feasible_ || round == maxRounds ||
        !(mergeParallelRows() || splitEquation() || (eliminate && eliminateVariable())))
      break;
  }
  return feasible_;
}

/// The variable whose projection adds the fewest rows and loses no integers. Those in `last` wait their turn.
Term System::cheapestVariable(llvm::ArrayRef<Term> last) const {
  struct Uses {
    std::array<long, 2> bounds{};
    std::array<bool, 2> scaled{};
  };
  llvm::SmallMapVector<Term, Uses, 16> uses;
  for (const Row& row : rows)
    for (const auto& [coefficient, variable] : row.parts)
      for (const int side : {0, 1}) {
        if (!row.equality && (coefficient > 0) != (side == 0)) continue;
        ++uses[variable].bounds[side];
        uses[variable].scaled[side] |= magnitude(coefficient) > 1;
      }
  const auto cost = [&](const std::pair<Term, Uses>& entry) {
    const auto& [variable, use] = entry;
    const Range bounds = variables.lookup(variable);
    const long below = use.bounds[0] + (bounds.low > -largestUsefulBound ? 1 : 0);
    const long above = use.bounds[1] + (bounds.high < largestUsefulBound ? 1 : 0);
    return std::tuple(last.end() - llvm::find(last, variable), use.scaled[0] && use.scaled[1],
                      below * above - use.bounds[0] - use.bounds[1]);
  };
  return llvm::min_element(uses, [&](const auto& a, const auto& b) { return cost(a) < cost(b); })->first;
}

/// Gives the rows that bounded the variable, each as an inequality.
std::vector<Row> System::projectOut(Term variable) {
  std::vector<Row> limits;
  llvm::erase_if(rows, [&](const Row& row) {
    if (coefficientOf(row, variable) == 0) return false;
    addMultiple(limits.emplace_back(), row, 1);
    if (row.equality) addMultiple(limits.emplace_back(), row, -1);
    return true;
  });
  const Range bounds = variables.lookup(variable);
  if (bounds.low > -largestUsefulBound) limits.push_back({false, -bounds.low, {{1, variable}}});
  if (bounds.high < largestUsefulBound) limits.push_back({false, bounds.high, {{-1, variable}}});
  for (const Row& below : limits)
    for (const Row& above : limits) {
      const Int rising = coefficientOf(below, variable);
      const Int falling = -coefficientOf(above, variable);
      if (rising <= 0 || falling <= 0) continue;
      const Int common = gcd(rising, falling);
      addMultiple(rows.emplace_back(), below, falling / common);
      addMultiple(rows.back(), above, rising / common);
    }
  return limits;
}

Answer System::project(llvm::ArrayRef<Term> minimized, Values& values) const {
  System shadow = *this;
  std::vector<std::pair<Term, std::vector<Row>>> steps;
  while (!shadow.rows.empty()) {
    if (shadow.rows.size() > maxProjectedRows || !llvm::all_of(shadow.rows, isSmall)) return Answer::Unknown;
    const Term variable = shadow.cheapestVariable(minimized);
    steps.emplace_back(variable, shadow.projectOut(variable));
    if (!shadow.simplify(false)) return Answer::No;
  }
  Values chosen = values;
  const auto choose = [&](Term variable, Range range) {
    chosen[variable] = std::clamp(llvm::is_contained(minimized, variable) ? 0 : values.lookup(variable),
                                  range.low, range.high);
  };
  for (const auto& [variable, bounds] : shadow.variables) choose(variable, bounds);
  for (const auto& [variable, limits] : llvm::reverse(steps)) {
    Range range = shadow.variables.lookup(variable);
    chosen[variable] = 0;
    for (const Row& limit : limits)
      if (const Int factor = coefficientOf(limit, variable); factor > 0)
        range.low = std::max(range.low, -floorDiv(limit.value(chosen), factor));
      else
        range.high = std::min(range.high, floorDiv(limit.value(chosen), -factor));
    if (range.low > range.high) return Answer::Unknown;
    choose(variable, range);
  }
  values = std::move(chosen);
  return Answer::Yes;
}

bool System::restore(Values& values) const {
  return llvm::all_of(llvm::reverse(eliminated_), [&](const auto& entry) {
    const Int value = entry.second.value(values);
    values[entry.first] = value;
    return Range{value, value}.within(variables.lookup(entry.first));
  });
}

} // namespace parcheck::solve
