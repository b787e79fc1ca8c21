// Division, bit operations and the wrapping of machine integers.
#include "model/algebra.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace parcheck::model {
namespace {

// A Wrap's value is its width, with these flags.
constexpr int signedWrap = 256;
constexpr int belowZeroOnly = 512;

/// Multipliers from here on make a hash rather than an index, and overflow by design.
constexpr Int hashMultiplier = Int{1} << 16;

struct Split {
  Term whole; ///< What the divisor divides, already divided.
  Term rest;
};

Split split(Term a, Term divisor) {
  Terms& pool = *a->pool;
  if (const auto value = divisor.constant()) {
    MonomialList whole;
    MonomialList rest;
    for (const auto& [coefficient, part] : monomials(a))
      if (coefficient % *value == 0)
        whole.push_back({coefficient / *value, part});
      else
        rest.push_back({coefficient, part});
    const Int constant = constantPart(a);
    return {sum(pool, floorDiv(constant, *value), whole), sum(pool, floorMod(constant, *value), rest)};
  }
  const Term whole = divisor.is(Kind::Sum) || divisor.is(Kind::Product) ? a.of(0) : cofactor(a, divisor);
  return {whole, a - whole * divisor};
}

/// The quotient, where the ranges leave it one value.
std::optional<Int> onlyQuotient(Term a, Term divisor) {
  if (const auto value = divisor.constant();
      value && floorDiv(a->range.low, *value) == floorDiv(a->range.high, *value))
    return floorDiv(a->range.low, *value);
  if (a->range.low >= 0 && a->range.high < std::max<Int>(divisor->range.low, 1)) return 0;
  return std::nullopt;
}

/// Divides every coefficient and rounds the constant down.
Term scaledDown(Term a, Int divisor) { return split(a, a.of(divisor)).whole; }

Term maskedBy(Term a, Int mask) {
  if (mask < 0) return a - maskedBy(a, ~mask);
  Term result = a.of(0);
  for (int bit = 0; (mask >> bit) != 0; ++bit) {
    const int first = bit;
    while (((mask >> bit) & 1) != 0) ++bit;
    if (bit > first)
      result = result + mod(div(a, a.of(Int{1} << first)), a.of(Int{1} << (bit - first))) * (Int{1} << first);
  }
  return result;
}

int runsOfOnes(Int mask) {
  int runs = 0;
  for (mask = mask < 0 ? ~mask : mask; mask != 0; mask >>= 1) runs += (mask & 3) == 1 ? 1 : 0;
  return runs;
}

/// Whether `low` has only bits that come before the first of `high`.
bool liesBelow(Term low, Term high) {
  if (!low->range.within({0, INT64_MAX})) return false;
  Int span = 1;
  while (span <= low->range.high) span *= 2;
  // A remainder has the low bits of its dividend.
  for (const auto& [coefficient, part] : monomials(high))
    if (part.is(Kind::Mod) && part[1].constant() && *part[1].constant() * coefficient % span == 0)
      high = high + (part[0] - part) * coefficient;
  return scaleOf(high) % span == 0;
}

/// Whether the value is built from sizes as an index is, so that only huge sizes overflow it.
bool isIndexLike(Term value, unsigned bits) {
  const Int limit = bits > 32 ? hashMultiplier * hashMultiplier / 4 : hashMultiplier;
  const Int constant = constantPart(value);
  if (!value.has(Open) || std::max(constant, -constant) >= Int{1} << (bits - 2)) return false;
  return llvm::all_of(monomials(value), [&](const Monomial& monomial) {
    const auto hashed = [](Term atom) {
      return (atom.is(Kind::Wrap) && (atom->value & belowZeroOnly) == 0 && wrapBits(atom) >= 32) ||
             atom.is(Meaning::BitXor);
    };
    return std::max(monomial.coefficient, -monomial.coefficient) <= limit &&
           llvm::none_of(factors(monomial.part), hashed);
  });
}

bool isSize(Term atom) {
  return atom.is(Role::Input) || (atom.is(Meaning::Load) && atom[1].constant()) ||
         (atom.is(Kind::Div) && isSumOfSizes(atom[0]));
}

/// A size that is out of view counts as not negative; other inputs, such as offsets, come in differences.
bool isProductOfSizes(Term value) {
  const Monomials parts = monomials(value);
  if (constantPart(value) < 0 || parts.size() != 1 || parts.front().coefficient <= 0) return false;
  // One less than a sum of sizes is how a division rounds up.
  const Int slack =
      constantPart(value) >= parts.front().coefficient && !parts.front().part.is(Kind::Product) ? 1 : 0;
  return llvm::all_of(factors(parts.front().part), [&](Term atom) {
    return atom->range.low >= 0 || isSize(atom) || (atom.is(Kind::Div) && isSumOfSizes(atom[0] + slack));
  });
}

} // namespace

Term div(Term a, Term positive) {
  if (positive->range.high <= 0) return a.of(0);
  const auto [whole, rest] = split(a, positive);
  if (const auto only = onlyQuotient(rest, positive)) return whole + *only;
  // However an index is taken apart, each digit gets one form: a remainder of one quotient.
  if (const Term base = rest.is(Kind::Mod) ? exactQuotient(rest[1], positive) : Term())
    return whole + mod(div(rest[0], positive), base);
  if (rest.is(Kind::Div) && !rest[1].constant() && !positive.constant() &&
      monomials(rest[1] * positive).size() == 1)
    return whole + div(rest[0], rest[1] * positive);
  Range range{std::min<Int>(rest->range.low, 0), std::max<Int>(rest->range.high, 0)};
  if (const auto value = positive.constant()) {
    if (const Int common = gcd(stride(rest), *value); common > 1)
      return whole + div(scaledDown(rest, common), a.of(*value / common));
    if (rest.is(Kind::Div) && rest[1].constant() && *rest[1].constant() < Int{1} << 64)
      return whole + div(rest[0], rest[1] * *value);
    if (range.low > -unbounded) range.low = floorDiv(rest->range.low, *value);
    if (range.high < unbounded) range.high = floorDiv(rest->range.high, *value);
  }
  return whole + a->pool->intern(Kind::Div, 0, {rest, positive}, range);
}

Term mod(Term a, Term positive) {
  if (positive->range.high <= 0) return a.of(0);
  const Term rest = split(a, positive).rest;
  if (const auto only = onlyQuotient(rest, positive)) return rest - positive * *only;
  if (rest.is(Kind::Mod) && exactQuotient(rest[1], positive)) return mod(rest[0], positive);
  const Int high =
      rest->range.low >= 0 ? std::min(rest->range.high, positive->range.high - 1) : positive->range.high - 1;
  return a->pool->intern(Kind::Mod, 0, {rest, positive}, {0, high});
}

Term quotient(Term a, Term b) {
  if (b->range.low < 0 && !b.has(Open)) {
    const Term size = max(b, -b);
    const Term result = ite(ge(a, 0), div(a, size), -div(-a, size));
    return ite(ge(b, 0), result, -result);
  }
  return ite(ge(a, 0), div(a, b), -div(-a, b));
}

Term remainder(Term a, Term b) {
  const Term size = b->range.low < 0 && !b.has(Open) ? max(b, -b) : b;
  return ite(ge(a, 0), mod(a, size), -mod(-a, size));
}

Term min(Term a, Term b) { return ite(le(a, b), a, b); }
Term max(Term a, Term b) { return ite(ge(a, b), a, b); }

Term powerOfTwo(Term exponent) {
  if (const auto value = exponent.constant()) return exponent.of(Int{1} << std::clamp<Int>(*value, 0, 64));
  const Int most = std::clamp<Int>(exponent->range.high, 0, 63);
  Terms& pool = *exponent->pool;
  return pool.apply(
      pool.function(
          {.name = "exp2_" + toString(most), .meaning = Meaning::PowerOfTwo, .range = {1, Int{1} << most}}),
      {exponent});
}

Term bitwise(Meaning meaning, Term a, Term b) {
  if (a.constant() || (!b.constant() && earlier(b, a))) std::swap(a, b);
  const auto from = [&](Term both) {
    return meaning == Meaning::BitAnd ? both : a + b - both * (meaning == Meaning::BitOr ? 1 : 2);
  };
  if (a == b) return from(a);
  if (a.isCondition() && b.isCondition())
    return meaning == Meaning::BitAnd ? a & b : meaning == Meaning::BitOr ? a | b : (a & ~b) | (b & ~a);
  if (const auto mask = b.constant(); mask && (a.constant() || runsOfOnes(*mask) <= 2))
    return from(maskedBy(a, *mask));

  if (liesBelow(a, b) || liesBelow(b, a)) return from(a.of(0));
  const bool negative = a->range.low < 0 || b->range.low < 0;
  int bits = 1;
  while (bits < 64 && std::max({a->range.high, b->range.high, ~a->range.low, ~b->range.low}) >> bits != 0)
    ++bits;
  const char* name = meaning == Meaning::BitAnd ? "and" : meaning == Meaning::BitOr ? "or" : "xor";
  Terms& pool = *a->pool;
  return pool.apply(pool.function({.name = name + std::string(negative ? "_i" : "_u") + std::to_string(bits),
                                   .meaning = meaning,
                                   .range = {negative ? -(Int{1} << bits) : 0, (Int{1} << bits) - 1}}),
                    {a, b});
}

bool isSumOfSizes(Term value) {
  return constantPart(value) >= 0 && llvm::all_of(monomials(value), [](const Monomial& monomial) {
           return monomial.coefficient > 0 && llvm::all_of(factors(monomial.part), isSize);
         });
}

unsigned wrapBits(Term wrap) { return static_cast<unsigned>(wrap->value % signedWrap); }

Term unwrap(Term value, unsigned bits) {
  const auto redundant = [&](Term atom) { return atom.is(Kind::Wrap) && wrapBits(atom) >= bits; };
  Term result = value;
  for (const auto& [coefficient, part] : monomials(value)) {
    const TermList atoms = factors(part);
    if (llvm::none_of(atoms, redundant)) continue;
    Term product = value.of(coefficient);
    for (const Term atom : atoms) product = product * (redundant(atom) ? atom[0] : atom);
    result = result - part * coefficient + product;
  }
  return result;
}

Term wrap(Term value, unsigned bits, bool isSigned) {
  const Range type = Range::ofWidth(bits, isSigned);
  if (value->range.within(type) || bits > 64 || (bits == 64 && value->sort == Sort::Pointer)) return value;
  const Int span = Int{1} << bits;
  value = unwrap(value, bits);
  MonomialList parts(monomials(value));
  const auto nearZero = [&](Int number) { return floorMod(number + span / 2, span) - span / 2; };
  for (Monomial& monomial : parts) monomial.coefficient = nearZero(monomial.coefficient);
  value = sum(*value->pool, nearZero(constantPart(value)), parts);
  if (const Int turns = floorDiv(value->range.low - type.low, span);
      turns == floorDiv(value->range.high - type.low, span))
    return value - turns * span;

  int flags = isSigned ? signedWrap : 0;
  if (bits >= 32 && !value.has(Pending) && isIndexLike(value, bits)) {
    if (isSigned || value->range.low >= 0 || isProductOfSizes(value)) return value;
    flags = belowZeroOnly;
  }
  return value->pool->intern(Kind::Wrap, bits + flags, {value}, type);
}

std::optional<std::array<Term, 3>> choiceOf(Term atom) {
  if (atom.is(Kind::Ite)) return {{atom[0], atom[1], atom[2]}};
  if (!atom.is(Kind::Wrap)) return std::nullopt;
  const Term value = atom[0];
  if ((atom->value & belowZeroOnly) != 0) return {{ge(value, 0), value, value + (Int{1} << wrapBits(atom))}};
  return {{ge(value, atom->range.low) & le(value, atom->range.high), value, atom}};
}

Term expandWrap(Term wrap) {
  const Int span = Int{1} << wrapBits(wrap);
  const Term value = wrap[0];
  const Int low = wrap->range.low;
  if ((wrap->value & belowZeroOnly) != 0) return ite(ge(value, 0), value, value + span);
  if (value->range.within({low - span, low + 2 * span - 1}))
    return ite(ge(value, low), ite(le(value, low + span - 1), value, value - span), value + span);
  return mod(value - low, wrap.of(span)) + low;
}

} // namespace parcheck::model
