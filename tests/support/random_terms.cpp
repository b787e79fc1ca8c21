#include "support/random_terms.h"

#include <algorithm>

namespace parcheck::test {

using namespace model;

namespace {

Sample combined(const char* name, Term term, const Sample& a, const Sample& b,
                llvm::function_ref<Int(Int, Int)> operation) {
  Sample result{term, a.values, "(" + a.text + " " + name + " " + b.text + ")"};
  for (std::size_t index = 0; index < a.values.size(); ++index)
    result.values[index] = operation(a.values[index], b.values[index]);
  return result;
}

bool isLarge(const Sample& sample) {
  return sample.term->range.high > Int{1} << 40 || sample.term->range.low < -(Int{1} << 40);
}

Int roundedDown(Int a, Int b) { return (a - (a % b + b) % b) / b; }

} // namespace

RandomTerms::RandomTerms(unsigned seed) : random_(seed) {
  // Some ranges straddle the end of an integer type.
  static constexpr std::array<Int, 10> starts{0, 0, 0, 1, -2, -2, -5, 125, 253, (Int{1} << 31) - 2};
  std::array<Range, 3> ranges;
  for (std::size_t index = 0; index < 3; ++index) {
    const Int low = starts[between(0, index == 0 ? 9 : 6)];
    const std::string name(1, "xyz"[index]);
    ranges[index] = {low, low + between(1, 4)};
    symbols_[index] = {pool_.symbol(name, Role::Instance, ranges[index], Sort::Integer, false),
                       {},
                       name + "[" + toString(low) + ".." + toString(ranges[index].high) + "]"};
  }
  for (Int x = ranges[0].low; x <= ranges[0].high; ++x)
    for (Int y = ranges[1].low; y <= ranges[1].high; ++y)
      for (Int z = ranges[2].low; z <= ranges[2].high; ++z) points_.push_back({x, y, z});
  for (const Point& point : points_)
    for (std::size_t index = 0; index < 3; ++index) symbols_[index].values.push_back(point[index]);
}

int RandomTerms::between(int low, int high) { return low + static_cast<int>(random_() % (high - low + 1)); }

Sample RandomTerms::constant(Int value) {
  return {pool_.constant(value), std::vector<Int>(points_.size(), value), toString(value)};
}

Sample RandomTerms::divisor() {
  if (between(0, 2) != 0) return constant(between(1, 8));
  const Sample& symbol = symbols_[between(1, 2)];
  const Sample shift = constant(1 - symbol.term->range.low);
  return combined("+", symbol.term + shift.term, symbol, shift, std::plus());
}

Sample RandomTerms::wrapped(int depth) {
  const Sample a = integer(depth);
  const unsigned bits = 8U << between(0, 3);
  const bool isSigned = between(0, 1) == 1;
  const Int span = Int{1} << bits;
  return combined(isSigned ? "as signed" : "as unsigned", wrap(a.term, bits, isSigned), a, constant(bits),
                  [&](Int value, Int) {
                    value &= span - 1;
                    return isSigned && value >= span / 2 ? value - span : value;
                  });
}

Sample RandomTerms::looked(int depth) {
  static const std::vector<Int> entries{3, 0, 4, 1, 4, -2};
  const Sample a = integer(depth);
  const unsigned table =
      pool_.function({.name = "table", .meaning = Meaning::Table, .range = {-2, 4}, .table = entries});
  return combined("in the table of", pool_.apply(table, mod(a.term, a.term.of(6))), a, constant(6),
                  [](Int value, Int) { return entries[static_cast<std::size_t>((value % 6 + 6) % 6)]; });
}

Sample RandomTerms::integer(int depth) {
  if (depth <= 0) return between(0, 3) == 0 ? constant(between(-4, 9)) : symbols_[between(0, 2)];
  const int choice = between(0, 21);
  if (choice == 0) return condition(depth - 1);
  if (choice <= 2) return wrapped(depth - 1);
  if (choice == 3) return looked(depth - 1);
  const Sample a = integer(depth - 1);
  const Sample b = choice <= 8    ? divisor()
                   : choice <= 10 ? constant(between(0, 4) == 0 ? 64 : between(-4, 6))
                                  : integer(between(0, depth - 1));
  const Term x = a.term;
  const Term y = b.term;
  switch (isLarge(a) || isLarge(b) ? 21 : choice) {
  case 4: return combined("div", div(x, y), a, b, roundedDown);
  case 5: return combined("mod", mod(x, y), a, b, [](Int p, Int q) { return p - q * roundedDown(p, q); });
  case 6: return combined("/", quotient(x, y), a, b, std::divides());
  case 7: return combined("%", remainder(x, y), a, b, std::modulus());
  case 8:
    return between(0, 1) == 0
               ? combined("<<", x * powerOfTwo(y), a, b, [](Int p, Int q) { return p * (Int{1} << q); })
               : combined("/ -", quotient(x, -y), a, b, [](Int p, Int q) { return p / -q; });
  case 9:
  case 10:
  case 11: return combined("*", x * y, a, b, std::multiplies());
  case 12: return combined("min", min(x, y), a, b, [](Int p, Int q) { return std::min(p, q); });
  case 13: return combined("max", max(x, y), a, b, [](Int p, Int q) { return std::max(p, q); });
  case 14: {
    const Sample mask = between(0, 2) == 0 ? constant(between(-43, 43)) : b;
    return combined("&", bitwise(Meaning::BitAnd, x, mask.term), a, mask, std::bit_and());
  }
  case 15:
    return between(0, 1) == 0 ? combined("|", bitwise(Meaning::BitOr, x, y), a, b, std::bit_or())
                              : combined("^", bitwise(Meaning::BitXor, x, y), a, b, std::bit_xor());
  case 16:
  case 17: {
    const Sample test = condition(depth - 1);
    Sample chosen{ite(test.term, x, y), a.values, "(" + test.text + " ? " + a.text + " : " + b.text + ")"};
    for (std::size_t index = 0; index < points_.size(); ++index)
      if (test.values[index] == 0) chosen.values[index] = b.values[index];
    return chosen;
  }
  case 18:
  case 19: return combined("+", x + y, a, b, std::plus());
  default: return combined("-", x - y, a, b, std::minus());
  }
}

Sample RandomTerms::condition(int depth) {
  const int choice = between(0, depth > 0 ? 7 : 4);
  const Sample a = choice <= 4 ? integer(depth) : condition(depth - 1);
  const Sample b = choice <= 4 ? integer(between(0, depth)) : condition(depth - 1);
  switch (choice) {
  case 0: return combined("<", lt(a.term, b.term), a, b, std::less());
  case 1: return combined(">=", ge(a.term, b.term), a, b, std::greater_equal());
  case 2:
  case 3: return combined("==", eq(a.term, b.term), a, b, std::equal_to());
  case 4: return combined("!=", ne(a.term, b.term), a, b, std::not_equal_to());
  case 5: return combined("&&", a.term & b.term, a, b, std::logical_and());
  case 6: return combined("||", a.term | b.term, a, b, std::logical_or());
  default: return combined("implies", implies(a.term, b.term), a, b, [](Int p, Int q) { return !p || q; });
  }
}

Int RandomTerms::evaluate(Term term, const Point& point) const {
  for (std::size_t index = 0; index < 3; ++index)
    if (term == symbols_[index].term) return point[index];
  return compute(term, [&](Term part) { return evaluate(part, point); }).value();
}

} // namespace parcheck::test
