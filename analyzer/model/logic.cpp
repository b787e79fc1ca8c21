// Conditions in negation normal form, and choices between values.
#include "model/algebra.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace parcheck::model {
namespace {

Term interned(Kind kind, llvm::ArrayRef<Term> args) {
  return args.front()->pool->intern(kind, 0, args, {0, 1});
}

/// A comparison of a two-valued term is a test of what chooses the value.
Term throughChoice(Term difference, llvm::function_ref<bool(Int)> holds) {
  const Monomials parts = monomials(difference);
  if (parts.size() != 1) return {};
  const auto [factor, part] = parts.front();
  const auto at = [&](Int value) {
    return difference.of(holds(constantPart(difference) + factor * value) ? 1 : 0);
  };
  if (part.isCondition()) return ite(part, at(1), at(0));
  if (part.is(Kind::Ite) && part[1].constant() && part[2].constant())
    return ite(part[0], at(*part[1].constant()), at(*part[2].constant()));
  return {};
}

bool contains(llvm::ArrayRef<Term> sorted, Term term) {
  return std::binary_search(sorted.begin(), sorted.end(), term, earlier);
}

Term junction(Terms& pool, Kind kind, llvm::ArrayRef<Term> conditions) {
  const bool absorbing = kind == Kind::Or;
  llvm::SmallVector<Term, 24> args;
  for (const Term term : conditions) {
    if (const auto value = term.constant()) {
      if ((*value != 0) == absorbing) return term;
    } else if (term.is(kind)) {
      llvm::append_range(args, term->args);
    } else {
      args.push_back(term);
    }
  }
  llvm::sort(args, earlier);
  args.erase(llvm::unique(args), args.end());
  if (args.size() < 2) return args.empty() ? pool.truth(!absorbing) : args.front();
  for (const Term term : args) {
    const Term opposite = term->negation;
    if (!opposite) continue;
    if (opposite.is(kind) ? llvm::all_of(opposite->args, [&](Term part) { return contains(args, part); })
                          : contains(args, opposite))
      return pool.truth(absorbing);
  }
  return interned(kind, args);
}

/// Whether two polynomials have the same monomials, those of `b` taken with `sign`.
bool parallel(Term a, Term b, int sign) {
  const auto same = [&](const Monomial& x, const Monomial& y) {
    return x.part == y.part && x.coefficient == sign * y.coefficient;
  };
  return a->newest == b->newest && std::ranges::equal(monomials(a), monomials(b), same);
}

bool isTruthValue(Term term) { return term.isCondition() || term.isTrue() || term.isFalse(); }

/// The value where a test holds, without the summands that ask it again.
Term settled(Term value, Term holds, Term fails) {
  if (value == holds || value == fails) return value.of(value == holds ? 1 : 0);
  if (value.is(Kind::Ite) && (value[0] == holds || value[0] == fails))
    return value[value[0] == holds ? 1 : 2];
  Term result = value;
  if (value.is(Kind::Sum))
    for (const auto& [coefficient, part] : monomials(value))
      if (const Term known = settled(part, holds, fails); known != part)
        result = result + (known - part) * coefficient;
  return result;
}

/// The range of `value` where the condition holds.
Range rangeWhere(Term value, Term condition) {
  Range range = value->range;
  if (!condition.is(Kind::Ge)) return range;
  range.low = std::max(range.low, (value - condition[0])->range.low);
  range.high = std::min(range.high, (value + condition[0])->range.high);
  return range;
}

} // namespace

Term ge(Term a, Term b) {
  const Term difference = a - b;
  if (difference->range.low >= 0 || difference->range.high < 0)
    return a.of(difference->range.low >= 0 ? 1 : 0);
  if (const Term test = throughChoice(difference, [](Int value) { return value >= 0; })) return test;
  const Int divisor = stride(difference);
  return interned(Kind::Ge, divisor == 1 ? difference : div(difference, a.of(divisor)));
}

Term eq(Term a, Term b) {
  Term difference = a - b;
  if (const auto value = difference.constant()) return a.of(*value == 0 ? 1 : 0);
  const Int divisor = stride(difference);
  if (difference->range.low > 0 || difference->range.high < 0 || constantPart(difference) % divisor != 0)
    return a.of(0);
  if (const Term test = throughChoice(difference, [](Int value) { return value == 0; })) return test;
  if (divisor != 1) difference = div(difference, a.of(divisor));
  if (difference->range.low == 0) return le(difference, 0);
  if (difference->range.high == 0) return ge(difference, 0);
  return interned(Kind::Eq, monomials(difference).front().coefficient < 0 ? -difference : difference);
}

Term operator~(Term condition) {
  if (const auto value = condition.constant()) return condition.of(*value == 0 ? 1 : 0);
  if (!condition.isCondition()) return eq(condition, 0);
  if (condition->negation) return condition->negation;
  Term opposite;
  if (condition.is(Kind::Ge)) {
    opposite = interned(Kind::Ge, -condition[0] - 1);
  } else if (condition.is(Kind::Eq) || condition.is(Kind::Ne)) {
    opposite = interned(condition.is(Kind::Eq) ? Kind::Ne : Kind::Eq, condition[0]);
  } else {
    TermList args;
    for (const Term arg : condition->args) args.push_back(~arg);
    llvm::sort(args, earlier);
    opposite = interned(condition.is(Kind::And) ? Kind::Or : Kind::And, args);
  }
  opposite->negation = condition;
  return condition->negation = opposite;
}

Term all(Terms& pool, llvm::ArrayRef<Term> conditions) { return junction(pool, Kind::And, conditions); }
Term any(Terms& pool, llvm::ArrayRef<Term> conditions) { return junction(pool, Kind::Or, conditions); }

Term allEqual(Terms& pool, llvm::ArrayRef<Term> a, llvm::ArrayRef<Term> b) {
  TermList equalities;
  for (const auto [x, y] : llvm::zip(a, b)) equalities.push_back(eq(x, y));
  return all(pool, equalities);
}

Term ite(Term condition, Term a, Term b) {
  if (const auto value = condition.constant()) return *value != 0 ? a : b;
  const Term opposite = ~condition;
  a = settled(a, condition, opposite);
  b = settled(b, opposite, condition);
  if (a == b) return a;
  if (isTruthValue(a) && isTruthValue(b)) {
    if (a.constant()) return a.isTrue() ? condition | b : opposite & b;
    if (b.constant()) return b.isTrue() ? opposite | a : condition & a;
    return (condition & a) | (opposite & b);
  }

  // What both sides share stays outside, so that a pointer keeps its object and a counter its base.
  Terms& pool = *condition->pool;
  MonomialList shared(monomials(a));
  llvm::erase_if(shared, [&](const Monomial& one) { return !llvm::is_contained(monomials(b), one); });
  if (!shared.empty()) {
    const Term common = sum(pool, 0, shared);
    return common + ite(condition, a - common, b - common);
  }
  if (const Int unit = gcd(scaleOf(a), scaleOf(b)); unit > 1)
    return ite(condition, div(a, a.of(unit)), div(b, a.of(unit))) * unit;

  const Range first = rangeWhere(a, condition);
  const Range second = rangeWhere(b, opposite);
  return pool.intern(Kind::Ite, 0, {condition, a, b},
                     {std::min(first.low, second.low), std::max(first.high, second.high)},
                     std::max(a->sort, b->sort));
}

TermList conjuncts(Term condition) {
  if (condition.isTrue()) return {};
  return condition.is(Kind::And) ? TermList(condition->args.begin(), condition->args.end())
                                 : TermList{condition};
}

Term without(Term condition, Term known) {
  const TermList dropped = conjuncts(known);
  TermList kept = conjuncts(condition);
  llvm::erase_if(kept, [&](Term conjunct) { return contains(dropped, conjunct); });
  return all(*condition->pool, kept);
}

Term assuming(Term condition, Term known) {
  if (condition.constant() || known.isTrue()) return condition;
  const Term opposite = ~condition;
  for (const Term fact : conjuncts(known)) {
    if (fact == condition || fact == opposite) return condition.of(fact == condition ? 1 : 0);
    if (!fact.is(Kind::Ge) || !condition.is(Kind::Ge)) continue;
    if (constantPart(condition[0]) >= constantPart(fact[0]) && parallel(condition[0], fact[0], 1))
      return condition.of(1);
    if (constantPart(condition[0]) + constantPart(fact[0]) < 0 && parallel(condition[0], fact[0], -1))
      return condition.of(0);
  }
  return condition;
}

Term resolvedBy(Term facts, Term known) {
  TermList kept = conjuncts(facts);
  for (Term& fact : kept) {
    if (!fact.is(Kind::Or)) continue;
    TermList open(fact->args);
    for (Term& alternative : open) alternative = assuming(alternative, known);
    if (!llvm::equal(open, fact->args)) fact = resolvedBy(any(*fact->pool, open), known);
  }
  return all(*facts->pool, kept);
}

} // namespace parcheck::model
