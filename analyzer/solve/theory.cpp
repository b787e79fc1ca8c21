#include "solve/theory.h"

#include "model/substitution.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>

namespace parcheck::solve {

using namespace model;

namespace {

/// A condition under which two terms are equal. It keeps floating-point values away from the solver.
Term sameValue(Term a, Term b, llvm::DenseMap<std::pair<Term, Term>, Term>& known) {
  if (a == b) return a.of(1);
  if (a->sort != Sort::Real && b->sort != Sort::Real && !(a.is(Role::Object) && b.is(Role::Object)))
    return eq(a, b);
  if (a->kind != b->kind || a->value != b->value || a->args.size() != b->args.size() ||
      a->coefficients != b->coefficients)
    return a.of(0);
  if (const Term found = known.lookup({a, b})) return found;
  TermList parts;
  for (const auto [x, y] : llvm::zip(a->args, b->args)) parts.push_back(sameValue(x, y, known));
  return known[{a, b}] = all(*a->pool, parts);
}

/// By the signs of two factors, a bound on their product that is exact where either is 0, 1 or -1.
Term signLemma(Term a, Term b) {
  const Term product = a * b;
  TermList cases{eq(b, 0) & eq(product, 0), eq(a, 0) & eq(product, 0)};
  for (const Term x : {a, -a})
    for (const Term y : {b, -b}) cases.push_back(ge(x, 1) & ge(y, 1) & ge((x - 1) * (y - 1), 0));
  return any(*a->pool, cases);
}

bool breaksSignLemma(Int a, Int b, Int product) {
  if (a == 0 || b == 0) return product != 0;
  return ((a < 0) == (b < 0) ? product : -product) < std::max(a, -a) + std::max(b, -b) - 1;
}

} // namespace

Term definition(Term atom) {
  switch (atom->kind) {
  case Kind::Div: {
    const Term rest = atom[0] - atom * atom[1];
    return implies(ge(atom[1], 1), ge(rest, 0) & lt(rest, atom[1]));
  }
  case Kind::Mod: return implies(ge(atom[1], 1), eq(atom, atom[0] - div(atom[0], atom[1]) * atom[1]));
  case Kind::Wrap: return eq(atom, expandWrap(atom));
  case Kind::Ite: {
    const Term choice = (atom[0] & eq(atom, atom[1])) | ((~atom[0]) & eq(atom, atom[2]));
    // A minimum is below both its operands whichever it equals, and most proofs need no more than that.
    for (const int sign : {1, -1})
      if (const Term lead = (atom[2] - atom[1]) * sign; atom[0].is(Kind::Ge) &&
                                                        assuming(ge(lead, 0), atom[0]).isTrue() &&
                                                        assuming(le(lead, 0), ~atom[0]).isTrue())
        return choice & ge((atom[1] - atom) * sign, 0) & ge((atom[2] - atom) * sign, 0);
    return choice;
  }
  case Kind::Apply:
    if (atom.is(Meaning::BitAnd))
      return implies(ge(atom[0], 0), ge(atom, 0) & le(atom, atom[0])) &
             implies(ge(atom[1], 0), ge(atom, 0) & le(atom, atom[1]));
    if (atom.is(Meaning::BitOr))
      return eq(atom, atom[0] + atom[1] - bitwise(Meaning::BitAnd, atom[0], atom[1]));
    if (atom.is(Meaning::BitXor))
      return eq(atom, atom[0] + atom[1] - bitwise(Meaning::BitAnd, atom[0], atom[1]) * 2);
    return atom.of(1);
  default:
    if (!atom.isCondition()) return atom.of(1);
    // `eq` would fold a test of the condition's value back into the condition.
    const auto literal = [&](Term term) { return atom->pool->intern(Kind::Ge, 0, term, {}, {0, 1}); };
    return (atom & literal(atom - 1)) | ((~atom) & literal(-atom));
  }
}

TermList congruences(llvm::ArrayRef<Term> terms) {
  llvm::MapVector<unsigned, TermList> applications;
  llvm::DenseMap<std::pair<Term, Term>, Term> known;
  visit(terms, [&](Term term) {
    if (term->sort == Sort::Real) return false;
    if (term.is(Kind::Apply) && !term.is(Meaning::Table))
      applications[static_cast<unsigned>(term->value)].push_back(term);
    return true;
  });
  TermList lemmas;
  for (const auto& [function, uses] : applications)
    for (const auto [index, a] : llvm::enumerate(uses))
      for (const Term b : llvm::ArrayRef(uses).take_front(index)) {
        if (a->args.size() != b->args.size()) continue;
        const bool monotone = a.is(Meaning::Monotone);
        Term same = a.of(1);
        for (std::size_t arg = monotone ? 1 : 0; arg < a->args.size() && !same.isFalse(); ++arg)
          same &= sameValue(a[arg], b[arg], known);
        if (same.isFalse()) continue;
        if (monotone)
          lemmas.append({implies(same & le(a[0], b[0]), le(a, b)), implies(same & le(b[0], a[0]), le(b, a))});
        else
          lemmas.push_back(implies(same, eq(a, b)));
      }
  return lemmas;
}

Term brokenProductLemma(llvm::ArrayRef<Term> literals, llvm::function_ref<Int(Term)> valueOf) {
  // For each factor, what it multiplies in a whole constraint and in one monomial.
  llvm::SetVector<std::pair<Term, Term>> whole;
  llvm::SetVector<std::pair<Term, Term>> single;
  for (const Term literal : literals) {
    for (const Monomial& monomial : monomials(literal[0])) {
      if (!monomial.part.is(Kind::Product)) continue;
      for (const Term factor : monomial.part->args) {
        whole.insert({factor, cofactor(literal[0], factor)});
        single.insert({factor, cofactor(monomial.part, factor)});
      }
    }
  }

  const auto broken = [&](Term factor, Term other) -> Term {
    if (other.constant()) return {};
    other = div(other, other.of(stride(other)));
    return breaksSignLemma(valueOf(factor), valueOf(other), valueOf(factor * other))
               ? signLemma(factor, other)
               : Term();
  };
  // A cofactor with more monomials explains more of its constraint.
  auto ranked = whole.takeVector();
  llvm::sort(ranked, [](const auto& a, const auto& b) {
    return std::tuple(monomials(a.second).size(), a.second->id, b.first->id) >
           std::tuple(monomials(b.second).size(), b.second->id, a.first->id);
  });
  for (const auto& [factor, other] : ranked)
    if (monomials(other).size() > 1)
      if (const Term lemma = broken(factor, other)) return lemma;
  for (const auto& [factor, other] : llvm::concat<const std::pair<Term, Term>>(ranked, single))
    if (const Term lemma = broken(factor, other)) return lemma;

  // Two constraints that bound one value by different multiples of a factor.
  constexpr std::size_t mostCompared = 40;
  ranked.resize(std::min(ranked.size(), mostCompared));
  const auto normal = [](Term other) {
    other = div(other, other.of(std::max<Int>(stride(other), 1)));
    return !other.constant() && monomials(other).front().coefficient < 0 ? -other : other;
  };
  for (const auto [index, a] : llvm::enumerate(ranked))
    for (const auto& b : llvm::ArrayRef(ranked).take_front(index))
      if (a.first == b.first)
        if (const Term lemma = broken(a.first, normal(a.second) - normal(b.second))) return lemma;
  return {};
}

} // namespace parcheck::solve
