#include "solve/products.h"

#include <llvm/ADT/STLExtras.h>

namespace parcheck::solve {

using namespace model;

namespace {

constexpr std::size_t mostCompared = 24;

/// Without its constant and common factor, and with its first coefficient positive.
Term primitive(Term term) {
  MonomialList parts(monomials(term));
  const Int divisor = stride(term) * (parts.front().coefficient < 0 ? -1 : 1);
  for (Monomial& part : parts) part.coefficient /= divisor;
  return sum(*term->pool, 0, parts);
}

/// All that multiplies `count` in the polynomial: `n + 2` in `n*i + 2*i + j`.
Term unitOf(Term polynomial, Term count) {
  const Monomials parts = monomials(count);
  for (const auto& [coefficient, part] : parts) {
    const auto elsewhere = [&](const Monomial& other) {
      return llvm::is_contained(other.part->args, part) && other.part.is(Kind::Product);
    };
    if (part.is(Kind::Product) || (coefficient != 1 && coefficient != -1) || llvm::any_of(parts, elsewhere))
      continue;
    const Term unit = cofactor(polynomial, part);
    return unit.constant() || monomials(unit).back().coefficient > 0 ? unit : -unit;
  }
  return {};
}

} // namespace

const llvm::SmallVector<Factoring, 2>& Products::of(Term polynomial) {
  const auto [entry, isNew] = known_.try_emplace(polynomial);
  if (!isNew) return entry->second;
  const auto add = [&found = entry->second](Term unit, Term count) {
    if (unit && !unit.constant() && !llvm::is_contained(found, Factoring{unit, count}))
      found.push_back({unit, count});
  };
  TermList seen;
  llvm::SmallVector<Factoring> simple;
  for (const Monomial& monomial : monomials(polynomial))
    for (const Term factor : monomial.part.is(Kind::Product) ? factors(monomial.part) : TermList()) {
      if (llvm::is_contained(seen, factor)) continue;
      seen.push_back(factor);
      const Term multiple = cofactor(polynomial, factor);
      const Term own = primitive(multiple);
      // A unit may be a product too: the plane of a three-dimensional array.
      Term count = own;
      for (const Term atom : factors(monomials(count).front().part))
        if (const Term rest = cofactor(count, atom); !rest.constant() && rest * atom == count)
          count = primitive(rest);
      const Term unit = unitOf(polynomial, count);
      add(unit, count);
      if (!unit || count == own) simple.push_back({factor * stride(multiple), own});
    }
  for (const auto& [unit, count] : simple) add(unit, count);
  return entry->second;
}

std::vector<Factoring> Products::miscomputed(llvm::ArrayRef<Premise> literals, Point valueOf) {
  std::vector<Factoring> all;
  for (const bool equations : {true, false})
    for (const auto& [literal, reasons] : literals)
      if (literal.is(Kind::Eq) == equations)
        for (const Factoring& product : of(literal[0]))
          if (!llvm::is_contained(all, product)) all.push_back(product);
  const auto isRight = [&](const Factoring& product) {
    return saturatedProduct(valueOf(product.unit), valueOf(product.count)) ==
           valueOf(product.unit * product.count);
  };
  // Differences explain the most: of two instances in one constraint, or of one unit's multiples in two.
  std::vector<Factoring> wrong;
  const auto add = [&](const Factoring& product) {
    if (!isRight(product) && !llvm::is_contained(wrong, product)) wrong.push_back(product);
  };
  for (const Factoring& product : all)
    if (product.count.is(Kind::Sum)) add(product);
  const auto compared = llvm::ArrayRef(all).take_front(4 * mostCompared);
  for (const auto [index, a] : llvm::enumerate(compared))
    for (const Factoring& b : compared.take_front(index))
      if (a.unit == b.unit && wrong.size() < mostCompared) add({a.unit, primitive(a.count - b.count)});
  llvm::for_each(all, add);
  for (const auto& [literal, reasons] : literals)
    for (const Monomial& monomial : monomials(literal[0]))
      if (monomial.part.is(Kind::Product)) llvm::for_each(of(monomial.part), add);
  return wrong;
}

TermList stepCases(const Factoring& product, Products::Point valueOf) {
  const auto [unit, count] = product;
  const Term whole = unit * count;
  const Int step = valueOf(unit);
  if (step < 0) return {};
  for (const Int least : {0, 1, -1, 2}) {
    const Int nearest = valueOf(count) >= least ? least : least - 1;
    if (valueOf(count) >= least ? valueOf(whole) < nearest * step : valueOf(whole) > nearest * step)
      return {le(count, least - 1) & le(whole, unit * (least - 1)),
              ge(count, least) & ge(whole, unit * least), le(unit, -1)};
  }
  return {};
}

TermList signCases(const Factoring& product, Products::Point valueOf) {
  const auto [a, b] = product;
  const Int x = valueOf(a);
  const Int y = valueOf(b);
  const Int value = valueOf(a * b);
  if (x != 0 && y != 0 && ((x < 0) == (y < 0) ? value : -value) >= std::max(x, -x) + std::max(y, -y) - 1)
    return {};
  TermList cases{eq(b, 0) & eq(a * b, 0), eq(a, 0) & eq(a * b, 0)};
  for (const Term left : {a, -a})
    for (const Term right : {b, -b})
      cases.push_back(ge(left, 1) & ge(right, 1) & ge((left - 1) * (right - 1), 0));
  return cases;
}

} // namespace parcheck::solve
