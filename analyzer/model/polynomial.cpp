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

Term product(Terms& pool, TermList atoms) {
  if (atoms.size() == 1) return atoms.front();
  llvm::sort(atoms, earlier);
  Range range{1, 1};
  for (const Term atom : atoms) range = range * atom->range;
  if (atoms.size() == 2 && atoms[0] == atoms[1]) range.low = std::max<Int>(range.low, 0);
  return pool.intern(Kind::Product, 0, atoms, range);
}

Term uninterpretedProduct(Term a, Term b) {
  Terms& pool = *a->pool;
  return pool.apply(pool.function({.name = "times", .meaning = Meaning::Approximate}), {a, b});
}

bool tooLarge(Int value) { return value >= maxCoefficient || value <= -maxCoefficient; }

/// `a + sign * b`, by merging.
Term combined(Term a, Term b, int sign) {
  MonomialList parts;
  Monomials rest = monomials(a);
  for (const auto& [coefficient, part] : monomials(b)) {
    while (!rest.empty() && earlier(rest.front().part, part)) parts.push_back(rest.consume_front());
    const bool both = !rest.empty() && rest.front().part == part;
    if (const Int total =
            (sign > 0 ? coefficient : -coefficient) + (both ? rest.consume_front().coefficient : 0))
      parts.push_back({total, part});
  }
  parts.append(rest.begin(), rest.end());
  return a->pool->internSum(constantPart(a) + sign * constantPart(b), parts);
}

} // namespace

TermList factors(Term part) {
  return part.is(Kind::Product) ? TermList(part->args.begin(), part->args.end()) : TermList{part};
}

Term sum(Terms& pool, Int constant, MonomialList parts) {
  llvm::sort(parts, [](const Monomial& a, const Monomial& b) { return earlier(a.part, b.part); });
  std::size_t kept = 0;
  for (const Monomial& monomial : parts) {
    if (kept > 0 && parts[kept - 1].part == monomial.part)
      parts[kept - 1].coefficient += monomial.coefficient;
    else
      parts[kept++] = monomial;
    if (parts[kept - 1].coefficient == 0) --kept;
  }
  return pool.internSum(constant, Monomials(parts).take_front(kept));
}

Int stride(Term term) {
  Int divisor = 0;
  for (const Monomial& monomial : monomials(term))
    if (divisor != 1) divisor = gcd(divisor, monomial.coefficient);
  return divisor;
}

Term cofactor(Term term, Term factor) {
  Int constant = 0;
  MonomialList parts;
  for (const auto& [coefficient, part] : monomials(term)) {
    if (!part.is(Kind::Product)) {
      if (part == factor) constant += coefficient;
    } else if (llvm::is_contained(part->args, factor)) {
      TermList atoms = factors(part);
      atoms.erase(llvm::find(atoms, factor));
      parts.push_back({coefficient, product(*term->pool, atoms)});
    }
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
  return combined(a, b, 1);
}

Term operator-(Term a, Term b) { return b.isFalse() ? a : combined(a, b, -1); }

Term operator*(Term a, Int b) {
  if (b == 1 || b == 0) return b == 1 ? a : a.of(0);
  MonomialList parts(monomials(a));
  const Int constant = saturatedProduct(constantPart(a), b);
  for (Monomial& monomial : parts) monomial.coefficient = saturatedProduct(monomial.coefficient, b);
  if (tooLarge(constant) || llvm::any_of(parts, [](const Monomial& m) { return tooLarge(m.coefficient); }))
    return uninterpretedProduct(a, a.of(b));
  return a->pool->internSum(constant, parts);
}

Term operator*(Term a, Term b) {
  if (const auto value = b.constant()) return a * *value;
  if (const auto value = a.constant()) return b * *value;
  const Monomials left = monomials(a);
  const Monomials right = monomials(b);
  if (left.size() * right.size() > maxMonomials) return uninterpretedProduct(a, b);
  MonomialList parts;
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
