#include "solve/system.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace parcheck::solve {

using namespace model;

namespace {

constexpr Int largestCoefficient = Int{1} << 40;
constexpr int maxRounds = 96;

Int magnitude(Int value) { return value < 0 ? -value : value; }

/// 1 or -1 if the two have the same parts up to that sign; otherwise 0.
int alignment(llvm::ArrayRef<Entry> a, llvm::ArrayRef<Entry> b) {
  if (a.size() != b.size() || a.back().variable != b.back().variable) return 0;
  const int sign = a.front().coefficient == b.front().coefficient ? 1 : -1;
  const auto same = [&](const Entry& x, const Entry& y) {
    return x.variable == y.variable && x.coefficient == sign * y.coefficient;
  };
  return std::ranges::equal(a, b, same) ? sign : 0;
}

} // namespace

Int Row::coefficientOf(unsigned variable) const {
  for (const Entry& entry : parts)
    if (entry.variable >= variable) return entry.variable == variable ? entry.coefficient : 0;
  return 0;
}

void Row::add(const Row& other, Int factor) {
  constant += factor * other.constant;
  reasons |= other.reasons;
  settled = false;
  auto* at = parts.begin();
  for (const auto& [coefficient, variable] : other.parts) {
    while (at != parts.end() && at->variable < variable) ++at;
    if (at == parts.end() || at->variable != variable)
      at = parts.insert(at, {factor * coefficient, variable});
    else if (at->coefficient == -factor * coefficient)
      at = parts.erase(at);
    else
      at->coefficient += factor * coefficient;
  }
}

bool Row::isSmall() const {
  return magnitude(constant) < largestCoefficient << 40 &&
         llvm::all_of(
             parts, [](const Entry& entry) { return magnitude(entry.coefficient) < largestCoefficient; });
}

Int System::valueOf(const Row& row) const {
  Int total = row.constant;
  for (const auto& [coefficient, variable] : row.parts)
    total += saturatedProduct(coefficient, variables[variable].value);
  return total;
}

Range System::span(llvm::ArrayRef<Entry> parts) const {
  constexpr Int endless = 1024; // No sum of finite bounds can make up for one that is missing.
  Range total{0, 0};
  for (const auto& [coefficient, variable] : parts) {
    const Range& bounds = variables[variable].bounds;
    const Int low = saturatedProduct(coefficient, coefficient > 0 ? bounds.low : bounds.high);
    const Int high = saturatedProduct(coefficient, coefficient > 0 ? bounds.high : bounds.low);
    total.low += low == -unbounded ? endless * low : low;
    total.high += high == unbounded ? endless * high : high;
  }
  return total;
}

/// What the row rests on, with the bounds of its variables.
Reasons System::reasonsOf(const Row& row) const {
  Reasons reasons = row.reasons;
  for (const Entry& entry : row.parts) reasons |= variables[entry.variable].reasons;
  return reasons;
}

void System::require(bool holds, const Row& row, Reasons more) {
  if (holds || !feasible_) return;
  feasible_ = false;
  conflict = reasonsOf(row) | more;
}

/// Moves fixed variables into the constant and divides by the common factor. True if the row can go, because
/// the bounds imply it or it has become one of them.
bool System::reduce(Row& row) {
  ++*work_;
  Int divisor = 0;
  llvm::erase_if(row.parts, [&](const Entry& entry) {
    const Variable& variable = variables[entry.variable];
    if (variable.bounds.low != variable.bounds.high) {
      if (divisor != 1) divisor = gcd(divisor, entry.coefficient);
      return false;
    }
    row.constant += saturatedProduct(entry.coefficient, variable.bounds.low);
    row.reasons |= variable.reasons;
    row.settled = false;
    return true;
  });
  if (divisor > 1) {
    require(!row.equality || floorMod(row.constant, divisor) == 0, row);
    row.constant = floorDiv(row.constant, divisor);
    for (Entry& entry : row.parts) entry.coefficient = floorDiv(entry.coefficient, divisor);
  }
  const Range range = span(row.parts);
  require(range.high + row.constant >= 0 && (!row.equality || range.low + row.constant <= 0), row);
  if (row.parts.empty() || (!row.equality && range.low + row.constant >= 0)) return true;
  if (row.parts.size() > 1) return false;
  const Int sign = row.parts.front().coefficient;
  Variable& variable = variables[row.parts.front().variable];
  if (sign > 0 || row.equality) variable.bounds.low = std::max(variable.bounds.low, -row.constant * sign);
  if (sign < 0 || row.equality) variable.bounds.high = std::min(variable.bounds.high, -row.constant * sign);
  variable.reasons |= row.reasons;
  return boundsChanged_ = true;
}

void System::mergeParallelRows() {
  for (Row& a : rows) {
    if (std::exchange(a.settled, true)) continue;
    *work_ += static_cast<long>(rows.size() / 8);
    for (Row& b : rows) {
      const int sign = &a == &b || !b.settled || b.parts.empty() ? 0 : alignment(a.parts, b.parts);
      if (sign == 0) continue;
      if (b.equality || (!a.equality && sign > 0 && b.constant <= a.constant)) std::swap(a, b);
      const Int slack = b.constant - sign * a.constant; // What `b` is where `a` is zero.
      if (a.equality || sign < 0) require(b.equality ? slack == 0 : slack >= 0, {}, a.reasons | b.reasons);
      if (!a.equality && sign < 0 && slack != 0) continue;
      if (!a.equality && sign < 0) a.reasons |= b.reasons;
      a.equality |= sign < 0;
      b.parts.clear();
    }
  }
  llvm::erase_if(rows, [](const Row& row) { return row.parts.empty(); });
}

/// Splits `m*high + low = 0` into two equations where `low` has room for just one multiple of `m`, as the
/// columns of a matrix do.
bool System::splitEquation() {
  for (Row& row : rows) {
    Int tried = 1;
    for (const Entry& pivot : row.equality ? llvm::ArrayRef(row.parts) : llvm::ArrayRef<Entry>()) {
      const Int step = magnitude(pivot.coefficient);
      if (step == 1 || std::exchange(tried, step) == step) continue;
      Row high{true};
      Row low{true, row.constant};
      for (const Entry& entry : row.parts)
        (floorMod(entry.coefficient, step) == 0 ? high : low).parts.push_back(entry);
      Reasons reasons = row.reasons | reasonsOf(low);
      // Each instance's part of `low` may have a tighter bound in a row of its own.
      Range range = span(low.parts);
      *work_ += static_cast<long>(rows.size() / 8);
      for (const Row& limit : rows) {
        const Entry* first = limit.parts.data();
        const Int own = limit.equality ? 0 : low.coefficientOf(first->variable);
        if (magnitude(own) != magnitude(first->coefficient)) continue;
        const int sign = own == first->coefficient ? -1 : 1;
        Row rest = low;
        rest.add(limit, sign);
        if (rest.parts.size() + limit.parts.size() != low.parts.size()) continue;
        const Range others = span(rest.parts);
        if (sign > 0) range.high = std::min(range.high, others.high + limit.constant);
        if (sign < 0) range.low = std::max(range.low, others.low - limit.constant);
        reasons |= limit.reasons;
      }
      const Int least = -floorDiv(-(range.low + row.constant), step);
      const Int most = floorDiv(range.high + row.constant, step);
      if (least < most) continue;
      require(least == most, {}, reasons);
      high.constant = least * step;
      low.constant -= least * step;
      high.reasons = low.reasons = reasons;
      row = std::move(high);
      rows.push_back(std::move(low));
      return true;
    }
  }
  return false;
}

void System::appendBounds(unsigned variable, std::vector<Row>& to) const {
  const auto& [bounds, value, reasons, rank] = variables[variable];
  if (bounds.low > -limit_) to.push_back({false, -bounds.low, {{1, variable}}, reasons});
  if (bounds.high < limit_) to.push_back({false, bounds.high, {{-1, variable}}, reasons});
}

/// `equation` has the variable with the coefficient -1.
void System::substitute(unsigned variable, Row equation) {
  appendBounds(variable, rows);
  *work_ += static_cast<long>(rows.size() / 4);
  for (Row& row : rows)
    if (const Int factor = row.coefficientOf(variable)) row.add(equation, factor);
  llvm::erase_if(equation.parts, [&](const Entry& entry) { return entry.variable == variable; });
  eliminated_.emplace_back(variable, std::move(equation));
}

bool System::eliminateVariable() {
  const Row* chosen = nullptr;
  Entry pivot;
  // A small coefficient takes the fewest steps, and wide bounds cost the fewest new rows.
  const auto cost = [&](const Entry& entry) {
    const Range& bounds = variables[entry.variable].bounds;
    return std::pair(magnitude(entry.coefficient), bounds.low - bounds.high);
  };
  for (const Row& row : rows) {
    if (!row.equality || (chosen && magnitude(pivot.coefficient) == 1)) continue;
    const bool unranked =
        llvm::all_of(row.parts, [&](const Entry& one) { return variables[one.variable].rank == 0; });
    for (const Entry& entry : row.parts)
      if (variables[entry.variable].rank == 0 && (unranked || magnitude(entry.coefficient) == 1) &&
          (!chosen || cost(entry) <= cost(pivot)))
        std::tie(chosen, pivot) = std::pair(&row, entry);
  }
  const auto isSmall = [&](const Row& row) {
    return row.coefficientOf(pivot.variable) == 0 || row.isSmall();
  };
  if (!chosen || !llvm::all_of(rows, isSmall)) return false;
  Row equation{true};
  if (magnitude(pivot.coefficient) == 1) {
    equation.add(*chosen, -pivot.coefficient);
  } else {
    // One step of Euclid's algorithm: a new variable takes in the multiples of the pivot's coefficient.
    for (const auto& [coefficient, variable] : chosen->parts)
      if (const Int times = floorDiv(2 * coefficient + pivot.coefficient, 2 * pivot.coefficient))
        equation.parts.push_back({-times, variable});
    const Int value = -valueOf(equation);
    equation.parts.push_back({1, static_cast<unsigned>(variables.size())});
    variables.push_back({.value = value});
  }
  substitute(pivot.variable, std::move(equation));
  return true;
}

bool System::simplify(bool eliminate) {
  for (int round = 0; feasible_; ++round) {
    do {
      const bool all = std::exchange(boundsChanged_, false);
      llvm::erase_if(rows, [&](Row& row) { return (all || !row.settled) && reduce(row); });
    } while (boundsChanged_ && feasible_);
    if (feasible_) mergeParallelRows();
    if (!feasible_ || round == maxRounds || !eliminate || !(splitEquation() || eliminateVariable())) break;
  }
  return feasible_;
}

bool System::restore() {
  return llvm::all_of(llvm::reverse(eliminated_), [&](const auto& entry) {
    Variable& variable = variables[entry.first];
    variable.value = valueOf(entry.second);
    return Range{variable.value, variable.value}.within(variable.bounds);
  });
}

} // namespace parcheck::solve
