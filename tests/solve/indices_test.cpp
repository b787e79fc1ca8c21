// Random questions about indices into arrays of unknown shape, against enumeration.
#include "solve/solver.h"
#include "support/seeds.h"

#include <gtest/gtest.h>

#include <functional>
#include <random>

namespace parcheck::solve {
namespace {

using namespace model;

/// Two sizes and four counters, small enough to enumerate.
using Point = std::array<Int, 6>;
constexpr Range sizes{-1, 3};
constexpr Range counters{0, 3};

/// A term, with its meaning in plain arithmetic.
struct Value {
  Term term;
  std::function<Int(const Point&)> at;
};

Value combined(const Value& x, const Value& y, Term term, Int (*compute)(Int, Int)) {
  return {term, [=](const Point& point) { return compute(x.at(point), y.at(point)); }};
}
Value operator+(const Value& x, const Value& y) {
  return combined(x, y, x.term + y.term, [](Int u, Int v) { return u + v; });
}
Value operator*(const Value& x, const Value& y) {
  return combined(x, y, x.term * y.term, [](Int u, Int v) { return u * v; });
}
Value less(const Value& x, const Value& y) {
  return combined(x, y, lt(x.term, y.term), [](Int u, Int v) -> Int { return u < v ? 1 : 0; });
}

/// Two instances' subscripts, each from two counters, with guards that may or may not keep them apart.
class RandomQuestion {
public:
  explicit RandomQuestion(unsigned seed) : random_(seed) {
    for (std::size_t index = 0; index < Point().size(); ++index)
      symbols.push_back({terms_.symbol(std::string(1, "nmijkl"[index]),
                                       index < 2 ? Role::Input : Role::Counter, index < 2 ? sizes : counters),
                         [index](const Point& point) { return point[index]; }});
    const Value base = size();
    const Value row = below(2) == 0 ? base : size();
    const Value limit = size();
    const unsigned form = below(4);
    if (form >= 2) conditions.push_back(less(constant(0), base));
    std::vector<Value> offsets;
    for (const std::size_t first : {2U, 4U}) {
      Value outer = symbols[first];
      Value inner = symbols[first + 1];
      if (form >= 2) {
        const Value number = form == 2 ? outer : outer * constant(4) + inner;
        conditions.push_back(less(number, base * limit));
        outer = combined(number, base, mod(number.term, base.term), floorMod);
        inner = combined(number, base, div(number.term, base.term), floorDiv);
      } else {
        conditions.push_back(less(inner, base));
      }
      if (form == 1)
        inner =
            combined(inner, limit, min(inner.term, limit.term), [](Int u, Int v) { return std::min(u, v); });
      offsets.push_back(outer * (form >= 2 && below(4) != 0 ? limit : row) + inner +
                        constant(below(6) == 0 ? 1 : 0));
    }
    if (below(3) == 0) {
      conditions.push_back(less(symbols[2], limit));
      conditions.push_back(less(limit * base, offsets[0] + constant(1)));
      return;
    }
    conditions.push_back(combined(offsets[0], offsets[1], eq(offsets[0].term, offsets[1].term),
                                  [](Int u, Int v) -> Int { return u == v ? 1 : 0; }));
    conditions.push_back(less(symbols[2], symbols[4]));
  }

  /// Conditions that keep a divisor positive come before the divisions.
  bool holdsAt(const Point& point) const {
    return std::ranges::all_of(conditions, [&](const Value& condition) { return condition.at(point) != 0; });
  }
  bool hasSolution(Point point = {}, std::size_t index = 0) const {
    if (index == point.size()) return holdsAt(point);
    const Range range = index < 2 ? sizes : counters;
    for (point[index] = range.low; point[index] <= range.high; ++point[index])
      if (hasSolution(point, index + 1)) return true;
    return false;
  }

  std::vector<Value> symbols;
  std::vector<Value> conditions;

private:
  unsigned below(unsigned count) { return random_() % count; }
  Value constant(Int value) {
    return {terms_.constant(value), [value](const Point&) { return value; }};
  }
  Value size() {
    const Value one = symbols[below(2)];
    const unsigned form = below(6);
    return form < 3    ? one
           : form == 3 ? one + constant(1)
           : form == 4 ? one * constant(2)
                       : symbols[0] + symbols[1];
  }

  Terms terms_;
  std::mt19937 random_;
};

TEST(IndexProperty, AnswersMatchEnumeration) {
  std::array<unsigned, 3> answers{};
  for (unsigned seed = 0; seed < test::seeds(300); ++seed) {
    const RandomQuestion question(seed);
    TermList conditions;
    for (const Value& condition : llvm::reverse(question.conditions)) conditions.push_back(condition.term);
    const Solution solution = Solver().solve(conditions);
    ++answers[static_cast<std::size_t>(solution.answer)];
    ASSERT_FALSE(solution.impossible() && question.hasSolution()) << "seed " << seed;
    Point point;
    for (auto [value, symbol] : llvm::zip(point, question.symbols)) value = solution.values(symbol.term);
    ASSERT_TRUE(!solution.possible() || question.holdsAt(point)) << "seed " << seed;
  }
  const auto [no, yes, unknown] = answers;
  EXPECT_GT(no, yes / 4);
  EXPECT_GT(yes, no / 4);
  EXPECT_LT(unknown, (no + yes) / 20);
}

} // namespace
} // namespace parcheck::solve
