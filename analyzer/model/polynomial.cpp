// Sums and products in normal form.
#include "model/algebra.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace parcheck::model {
namespace {

// A product past these limits is no index, and stays uninterpreted.
constexpr std::size_t maxMonomials = 96;
constexpr std::size_t maxDegree = 8;
constexpr Int maxCoefficient = Int{1} << 90;

Range times(Range a, Range b) {
  const auto [low, high] = std::minmax({saturatedProduct(a.low, b.low), saturatedProduct(a.low, b.high),
                                        saturatedProduct(a.high, b.low), saturatedProduct(a.high, b.high)});
  return {low, high};
}

Term product(Terms& pool, TermList atoms) {
  if (atoms.size() == 1) return atoms.front();
  llvm::sort(atoms, earlier);
  Range range{1, 1};
  for (const Term atom : atoms) range = times(range, atom->range);
  if (atoms.size() == 2 && atoms[0] == atoms[1]) range.low = std::max<Int>(range.low, 0);
  return pool.intern(Kind::Product, 0, atoms, {}, range);
}

Term uninterpretedProduct(Term a, Term b) {
  Terms& pool = *a->pool;
  return pool.apply(pool.function({.name = "times", .meaning = Meaning::Approximate}), {a, b});
}

bool tooLarge(Int value) { return value >= maxCoefficient || value <= -maxCoefficient; }

} // namespace

Monomials monomials(Term term) {
  if (!term.is(Kind::Sum)) return {{1, term}};
  Monomials parts;
  for (const auto [coefficient, part] : llvm::zip(term->coefficients, term->args))
    parts.push_back({coefficient, part});
  return parts;
}

TermList factors(Term part) {
  return part.is(Kind::Product) ? TermList(part->args.begin(), part->args.end()) : TermList{part};
}

Term sum(Terms& pool, Int constant, Monomials parts) {
  llvm::sort(parts, [](const Monomial& a, const Monomial& b) { return earlier(a.part, b.part); });
  llvm::SmallVector<Term, 6> args;
  llvm::SmallVector<Int, 6> coefficients;
  for (const auto& [coefficient, part] : parts) {
    if (!args.empty() && args.back() == part) {
      coefficients.back() += coefficient;
    } else {
      args.push_back(part);
      coefficients.push_back(coefficient);
    }
    if (coefficients.back() == 0) {
      args.pop_back();
      coefficients.pop_back();
    }
  }
  if (constant == 0 && args.size() == 1 && coefficients.front() == 1) return args.front();

  Range range{constant, constant};
  Int pointers = 0;
  const auto add = [](Int a, Int b, Int limit) {
    return a == limit || b == limit ? limit : std::clamp(a + b, -unbounded, unbounded);
  };
  for (const auto [coefficient, part] : llvm::zip(coefficients, args)) {
    const Range scaled = times({coefficient, coefficient}, part->range);
    range = {add(range.low, scaled.low, -unbounded), add(range.high, scaled.high, unbounded)};
    if (part->sort == Sort::Pointer) pointers += coefficient;
  }
  return pool.intern(Kind::Sum, constant, args, coefficients, range,
                     pointers == 1 ? Sort::Pointer : Sort::Integer);
}

Int stride(Term term) {
  Int divisor = 0;
  for (const Monomial& monomial : monomials(term)) divisor = gcd(divisor, monomial.coefficient);
  return divisor;
}

Term cofactor(Term term, Term factor) {
  Int constant = 0;
  Monomials parts;
  for (const auto& [coefficient, part] : monomials(term)) {
    TermList atoms = factors(part);
    auto* const found = llvm::find(atoms, factor);
    if (found == atoms.end()) continue;
    atoms.erase(found);
    if (atoms.empty())
      constant += coefficient;
    else
      parts.push_back({coefficient, product(*term->pool, atoms)});
  }
  return sum(*term->pool, constant, parts);
}

Term exactQuotient(Term term, Term monomial) {
  const Monomials divisor = monomials(monomial);
  if (divisor.size() != 1 || constantPart(monomial) != 0) return {};
  Term quotient = term;
  for (const Term factor : factors(divisor.front().part)) quotient = cofactor(quotient, factor);
  quotient = div(quotient, term.of(std::max(divisor.front().coefficient, Int{1})));
  return quotient * monomial == term ? quotient : Term();
}

Term operator+(Term a, Term b) {
  if (b.isFalse() || a.isFalse()) return b.isFalse() ? a : b;
  if (a.constant() && b.constant()) return a.of(a->value + b->value);
  Monomials parts = monomials(a);
  parts.append(monomials(b));
  return sum(*a->pool, constantPart(a) + constantPart(b), parts);
}

Term operator-(Term a, Term b) {
  Monomials parts = monomials(a);
  for (const auto& [coefficient, part] : monomials(b)) parts.push_back({-coefficient, part});
  return sum(*a->pool, constantPart(a) - constantPart(b), parts);
}

Term operator*(Term a, Int b) {
  if (b == 1) return a;
  Monomials parts = monomials(a);
  const Int constant = saturatedProduct(constantPart(a), b);
  for (Monomial& monomial : parts) monomial.coefficient = saturatedProduct(monomial.coefficient, b);
  if (tooLarge(constant) || llvm::any_of(parts, [](const Monomial& m) { return tooLarge(m.coefficient); }))
    return uninterpretedProduct(a, a.of(b));
  return sum(*a->pool, constant, parts);
}

Term operator*(Term a, Term b) {
  if (const auto value = b.constant()) return a * *value;
  if (const auto value = a.constant()) return b * *value;
  const Monomials left = monomials(a);
  const Monomials right = monomials(b);
  if (left.size() * right.size() > maxMonomials) return uninterpretedProduct(a, b);
  Monomials parts;
  for (const Monomial& x : left)
    for (const Monomial& y : right) {
      TermList atoms = factors(x.part);
      atoms.append(factors(y.part));
      const Int coefficient = saturatedProduct(x.coefficient, y.coefficient);
      if (atoms.size() > maxDegree || tooLarge(coefficient)) return uninterpretedProduct(a, b);
      parts.push_back({coefficient, product(*a->pool, atoms)});
    }
  return sum(*a->pool, 0, parts) + a * constantPart(b) + (b - constantPart(b)) * constantPart(a);
}

} // namespace parcheck::model
