#include "solve/theory.h"

#include "model/substitution.h"
#include "solve/ranges.h"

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
      !std::ranges::equal(monomials(a), monomials(b), {}, &Monomial::coefficient, &Monomial::coefficient))
    return a.of(0);
  if (const Term found = known.lookup({a, b})) return found;
  TermList parts;
  for (const auto [x, y] : llvm::zip(a->args, b->args)) parts.push_back(sameValue(x, y, known));
  return known[{a, b}] = all(*a->pool, parts);
}

using Divisions = llvm::SmallSetVector<std::pair<Term, Term>, 8>;

/// The numbers that instances take apart by unknown bases, each with its base.
Divisions divisionsIn(llvm::ArrayRef<Term> terms) {
  Divisions divisions;
  visit(terms, [&](Term term) {
    if (term.is(Kind::Mod) && !term[1].constant() && term[0]->newest > term[1]->newest)
      divisions.insert({term[0], term[1]});
    return term->sort != Sort::Real;
  });
  return divisions;
}

/// The sums that serve as bases: those that numbers are divided by, and those that bound a loop or an id and
/// also multiply one.
TermList basesIn(llvm::ArrayRef<Term> conditions, const Divisions& divisions) {
  llvm::SmallDenseSet<Term, 16> multiplied;
  visit(conditions, [&](Term term) {
    if (term.is(Kind::Product)) multiplied.insert_range(term->args);
    return term->sort != Sort::Real;
  });
  llvm::SmallSetVector<Term, 8> bases;
  bases.insert_range(llvm::make_second_range(divisions));
  for (const Term condition : conditions)
    for (const Term literal : conjuncts(condition))
      for (const auto& [coefficient, index] : literal.is(Kind::Ge) ? monomials(literal[0]) : Monomials())
        if (const Term count = literal[0] + 1;
            coefficient == -1 && index.is(Role::Counter) && count->args.size() > 1)
          if (const Term base = count + index;
              base->newest < index->newest &&
              llvm::all_of(
                  monomials(base), [&](const Monomial& one) { return multiplied.contains(one.part); }))
            bases.insert(base);
  bases.remove_if([](Term base) { return !base.is(Kind::Sum); });
  return {bases.begin(), bases.end()};
}

/// Changes variables so that a base such as `n - k + 1` is one atom, and its products are single monomials.
TermList withPlainBases(llvm::ArrayRef<Term> conditions, llvm::ArrayRef<Term> bases) {
  Substitution plain;
  TermList ties;
  for (const Term base : bases) {
    const auto* const own = llvm::find_if(monomials(base), [&](const Monomial& one) {
      return one.coefficient == 1 && !one.part.is(Kind::Product) &&
             llvm::count_if(bases, [&](Term other) { return mentions(other, one.part); }) == 1 &&
             !mentions(base - one.part, one.part);
    });
    if (own == monomials(base).end()) continue;
    Terms& pool = *base->pool;
    const Term name = pool.apply(pool.function({.name = "base"}), base);
    plain.add(own->part, name - (base - own->part));
    ties.push_back(eq(name, base));
  }
  TermList changed = plain(conditions);
  changed.append(ties);
  return changed;
}

} // namespace

Term definition(Term atom, bool asDigits) {
  switch (atom->kind) {
  case Kind::Div: {
    if (asDigits && !atom[1].constant())
      return implies(ge(atom[1], 1) & ge(atom[0], 0), ge(atom, 0) & le(atom, atom[0]));
    const Term rest = atom[0] - atom * atom[1];
    return implies(ge(atom[1], 1), ge(rest, 0) & lt(rest, atom[1]));
  }
  case Kind::Mod:
    return implies(ge(atom[1], 1), asDigits && !atom[1].constant()
                                       ? lt(atom, atom[1])
                                       : eq(atom, atom[0] - div(atom[0], atom[1]) * atom[1]));
  case Kind::Product: {
    // A product of sizes is a size. Nothing that simple is worth saying of an index.
    TermList positive;
    for (const Term factor : atom->args)
      positive.push_back(factor.has(Input | Data) && !factor.has(Instance) ? ge(factor, 1) : atom.of(0));
    return implies(all(*atom->pool, positive), ge(atom, atom[0]) & ge(atom, atom->args.back()));
  }
  case Kind::Wrap: return eq(atom, expandWrap(atom));
  case Kind::Ite: {
    if (atom[1].constant() && atom[2].constant()) {
      const auto is = [&](Term value) { return unfolded(atom - value) & unfolded(value - atom); };
      return (atom[0] & is(atom[1])) | ((~atom[0]) & is(atom[2]));
    }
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
    return (atom & unfolded(atom - 1)) | ((~atom) & unfolded(-atom));
  }
}

TermList congruences(llvm::ArrayRef<Term> terms) {
  constexpr std::size_t maxShares = 6;
  TermList shares; // Where each part of a range starts, as in `part * n / parts`.
  llvm::MapVector<unsigned, TermList> applications;
  llvm::DenseMap<std::pair<Term, Term>, Term> known;
  visit(terms, [&](Term term) {
    if (term->sort == Sort::Real) return false;
    if (term.is(Kind::Div) && term[0]->newest > term[1]->newest && hasProduct(term[0]) &&
        !term[0].has(Instance))
      shares.push_back(term);
    if (term.is(Kind::Apply) && !term.is(Meaning::Table))
      applications[static_cast<unsigned>(term->value)].push_back(term);
    return true;
  });
  TermList lemmas;
  if (shares.size() <= maxShares)
    for (const Term a : shares)
      for (const Term b : shares)
        if (a != b && a[1] == b[1]) lemmas.push_back(implies(le(a[0], b[0]), le(a, b)));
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

TermList inDigits(llvm::ArrayRef<Term> conditions) {
  constexpr std::size_t maxDivisions = 48;
  Divisions divisions = divisionsIn(conditions);
  const TermList bases = basesIn(conditions, divisions);
  if ((divisions.empty() && bases.empty()) || divisions.size() > maxDivisions) return {};
  TermList lemmas = withPlainBases(conditions, bases);
  divisions = divisionsIn(lemmas);
  const Term condition = all(*conditions.front()->pool, lemmas);
  for (const auto [index, division] : llvm::enumerate(divisions)) {
    const auto [number, base] = division;
    const Term positive = ge(base, 1);
    for (const auto& [other, same] : divisions.getArrayRef().take_front(index))
      if (same == base) {
        const Term alike = eq(mod(number, base), mod(other, base)) & eq(div(number, base), div(other, base));
        lemmas.push_back(implies(positive & alike, eq(number, other)));
      }
    // The last digit is bounded by what bounds the whole number.
    const bool nested = number.is(Kind::Div);
    const Term whole = nested ? number[0] : number;
    for (const Term limit : conjuncts(condition))
      if (const Term count = limit.is(Kind::Ge)
                                 ? exactQuotient(limit[0] + whole + 1, nested ? base * number[1] : base)
                                 : Term())
        lemmas.push_back(
            implies(nested ? positive & ge(number[1], 1) : positive, lt(div(number, base), count)));
  }
  return lemmas;
}

Term recombined(Term literal) {
  const auto products = [](Term term) {
    return llvm::count_if(monomials(term),
                          [](const Monomial& monomial) { return monomial.part.is(Kind::Product); });
  };
  const auto isDigit = [](Term atom) { return atom.is(Kind::Mod) && !atom[1].constant(); };
  Term divisible = literal.of(1);
  Term whole = literal[0];
  for (const Monomial& monomial :
       literal.is(Kind::Eq) && products(whole) > 0 ? monomials(whole) : Monomials()) {
    const TermList atoms = factors(monomial.part);
    const auto* const digit = llvm::find_if(atoms, isDigit);
    if (digit == atoms.end()) continue;
    const Term dividend = (*digit)[0];
    const Term divisor = (*digit)[1];
    divisible &= ge(divisor, 1);
    whole = whole + cofactor(monomial.part, *digit) * (dividend - div(dividend, divisor) * divisor - *digit) *
                        monomial.coefficient;
  }
  return products(whole) < products(literal[0]) ? implies(divisible, eq(whole, 0)) : literal.of(1);
}

} // namespace parcheck::solve
