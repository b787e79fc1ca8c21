#include "solve/ranges.h"

#include "model/substitution.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>

namespace parcheck::solve {

using namespace model;

namespace {

constexpr int stepsForLiteral = 160;
constexpr std::size_t maxMonomials = 32;
constexpr std::size_t maxWays = 6;
constexpr std::size_t maxPartsOfDefinition = 3;
constexpr std::size_t maxChoices = 16;
constexpr std::size_t maxDividends = 4;

/// The Q in `term = divisor * Q`, for a divisor that is a positive constant or a monomial.
Term dividedBy(Term term, Term divisor) {
  if (const auto value = divisor.constant()) return scaleOf(term) % *value == 0 ? div(term, divisor) : Term();
  return term == divisor ? term.of(1) : exactQuotient(term, divisor);
}

} // namespace

Ranges::Ranges(llvm::ArrayRef<Premise> literals) {
  for (const bool last : {false, true})
    for (const auto& [literal, reasons] : literals)
      for (const Term side :
           literal.is(Kind::Eq) ? TermList{literal[0], -literal[0]} : TermList{literal[0]}) {
        narrow(side, reasons);
        // An equation between two indices would only lead a proof from one instance to the other.
        if (last && (literal.is(Kind::Ge) || side->args.size() <= maxPartsOfDefinition)) add(side, reasons);
      }
}

void Ranges::raise(Term atom, Int low, Reasons reasons) {
  Interval& known = intervals_.try_emplace(atom, Interval{atom->range}).first->second;
  if (low > known.range.low) known = {{low, known.range.high}, known.reasons | reasons};
}

/// Finds the constant bounds that a fact gives: `n >= 1` from `i < n`.
void Ranges::narrow(Term nonNegative, Reasons reasons) {
  const Monomials parts = monomials(nonNegative);
  // Only a monomial that is not outweighed by another without a bound can get one.
  const Reasons outer = std::exchange(reasons_, reasons);
  llvm::SmallVector<Int, 8> highs;
  Int total = constantPart(nonNegative);
  for (const Monomial& one : parts) total += highs.emplace_back(intervalOf(one).high);
  const auto open = llvm::count_if(highs, [](Int high) { return high >= largestUsefulBound; });
  for (const auto [one, own] : llvm::zip(parts, highs)) {
    const auto [coefficient, part] = one;
    if (open > (own >= largestUsefulBound ? 1 : 0)) continue;
    const Int most = total - own;
    if (most < largestUsefulBound && coefficient < 0 && !part.is(Kind::Product)) {
      Interval& known = intervals_.try_emplace(part, Interval{part->range}).first->second;
      if (const Int high = floorDiv(most, -coefficient); high < known.range.high)
        known = {{known.range.low, high}, known.reasons | reasons_};
    } else if (most < largestUsefulBound && coefficient > 0 && !part.is(Kind::Product)) {
      raise(part, -floorDiv(most, coefficient), reasons_);
    } else if (most < 0 && coefficient > 0 &&
               llvm::count_if(part->args, [&](Term atom) { return intervalOf(atom).low < 0; }) <= 1) {
      for (const Term atom : part->args) raise(atom, 1, reasons_);
    }
  }
  reasons_ = outer;
}

Range Ranges::intervalOf(const Monomial& monomial) {
  Range product{1, 1};
  for (const Term atom :
       monomial.part.is(Kind::Product) ? monomial.part->args : llvm::ArrayRef(monomial.part)) {
    const auto known = intervals_.find(atom);
    if (known != intervals_.end()) reasons_ |= known->second.reasons;
    const Range& range = known != intervals_.end() ? known->second.range : atom->range;
    product = product.low == 1 && product.high == 1 ? range : product * range;
  }
  const Int low = saturatedProduct(monomial.coefficient, product.low);
  const Int high = saturatedProduct(monomial.coefficient, product.high);
  return monomial.coefficient > 0 ? Range{low, high} : Range{high, low};
}

Range Ranges::intervalOf(Term polynomial) {
  Range total{constantPart(polynomial), constantPart(polynomial)};
  for (const Monomial& monomial : monomials(polynomial)) {
    const Range product = intervalOf(monomial);
    total = {product.low == -unbounded || total.low <= -unbounded ? -unbounded : total.low + product.low,
             product.high == unbounded || total.high >= unbounded ? unbounded : total.high + product.high};
  }
  return total;
}

/// How far inside the program a value arises. Both instances' copies of a symbol have one level.
std::uint32_t Ranges::levelOf(Term term) {
  if (term->newest == 0) return 0;
  if (term.is(Kind::Symbol)) {
    const Term model = term->pool->symbolInfo(term).model;
    return (model ? model : term)->newest;
  }
  if (const auto known = levels_.find(term); known != levels_.end()) return known->second;
  std::uint32_t level = 0;
  for (const Term arg : term->args) level = std::max(level, levelOf(arg));
  return levels_[term] = level;
}

Term Ranges::innermost(Term polynomial) {
  const auto order = [&](Term atom) { return std::tuple(levelOf(atom), atom->depth, atom->id); };
  Term found;
  for (const Monomial& monomial : monomials(polynomial))
    for (const Term atom : factors(monomial.part))
      if (!found || order(atom) > order(found)) found = atom;
  return found;
}

void Ranges::add(Term nonNegative, Reasons reasons) {
  const Term atom = innermost(nonNegative);
  if (!atom || nonNegative->args.size() > maxMonomials ||
      (monomials(nonNegative).size() == 1 && !monomials(nonNegative)[0].part.is(Kind::Product)))
    return;
  bounds_[atom].push_back({nonNegative, cofactor(nonNegative, atom), reasons});
}

void Ranges::addQuotientBounds(Term quotient, llvm::SmallVectorImpl<Bound>& bounds) {
  const Term dividend = quotient[0];
  const Term divisor = quotient[1];
  // A whole number of rows bounds the row better than the fraction does.
  if (const Term inner = innermost(dividend); inner && cofactor(dividend, inner).isTrue())
    for (const Bound& limit : boundsOf(inner))
      if (const Term rows =
              limit.factor.constant() == -1 ? dividedBy(limit.whole + dividend + 1, divisor) : Term())
        bounds.push_back({rows - 1 - quotient, quotient.of(-1), limit.reasons});
  if (proves(dividend)) bounds.push_back({quotient, quotient.of(1)});
  const Term rest = dividend - quotient * divisor;
  bounds.append({{rest, -divisor}, {divisor - 1 - rest, divisor}});
}

llvm::SmallVector<Ranges::Bound, 4> Ranges::boundsOf(Term atom) {
  llvm::SmallVector<Bound, 4> bounds(llvm::reverse(bounds_.lookup(atom)));
  if (atom.is(Kind::Div) && proves(atom[1] - 1)) addQuotientBounds(atom, bounds);
  if (atom.is(Kind::Mod) && proves(atom[1] - 1)) bounds.push_back({atom[1] - 1 - atom, atom.of(-1)});
  const auto [range, reasons] = intervals_.lookup_or(atom, Interval{atom->range});
  if (range.low > -largestUsefulBound) bounds.push_back({atom - range.low, atom.of(1), reasons});
  if (range.high < largestUsefulBound) bounds.push_back({-atom + range.high, atom.of(-1), reasons});
  return bounds;
}

bool Ranges::holds(Term condition) {
  if (condition.is(Kind::And)) return llvm::all_of(condition->args, [&](Term part) { return holds(part); });
  return condition.is(Kind::Ge) ? proves(condition[0]) : condition.isTrue();
}

bool Ranges::proves(Term nonNegative) {
  const Range range = intervalOf(nonNegative);
  if (range.low >= 0 || range.high < 0) return range.low >= 0;
  if (const auto [known, isNew] = proved_.try_emplace(nonNegative, false); !isNew) return known->second;
  if (--steps_ < 0 || nonNegative->args.size() > maxMonomials) return proved_.erase(nonNegative), false;
  const Term atom = innermost(nonNegative);
  const bool proved = provesBy(nonNegative, atom) || provesEither(nonNegative, atom);
  // A failure for want of steps says nothing to the next question.
  if (!proved && steps_ < 0) return proved_.erase(nonNegative), false;
  return proved_[nonNegative] = proved;
}

/// Takes a multiple of one of the atom's bounds away, so that the atom cancels.
bool Ranges::provesBy(Term nonNegative, Term atom) {
  const Term slope = cofactor(nonNegative, atom);
  const int sign = proves(slope) ? 1 : proves(-slope) ? -1 : 0;
  for (const Bound& bound : sign == 0 ? llvm::SmallVector<Bound, 4>() : boundsOf(atom)) {
    const Term scale = bound.factor * sign;
    if (!proves(scale - 1)) continue;
    const Term multiple = dividedBy(slope * sign, scale);
    // An integer is at least zero if it is above -1.
    if (proves(multiple ? nonNegative - bound.whole * multiple
                        : (nonNegative + 1) * scale - 1 - bound.whole * slope * sign))
      return reasons_ |= bound.reasons, true;
  }
  return false;
}

bool Ranges::provesEither(Term nonNegative, Term atom) {
  const auto known = choiceOf(atom);
  if (!known) return false;
  const std::array<Term, 3>& choice = *known;
  const Term slope = cofactor(nonNegative, atom);
  const auto provesWith = [&](Term value) { return proves(nonNegative + slope * (value - atom)); };
  for (const int side : {1, 2})
    if (holds(side == 1 ? choice[0] : ~choice[0])) return provesWith(choice[side]);
  // A minimum is below both its operands, and a maximum above.
  for (const int sign : {1, -1})
    if (choice[0] == ge((choice[2] - choice[1]) * sign, 0) ||
        choice[0] == ge((choice[2] - choice[1]) * sign, 1))
      if (proves(slope * -sign)) return provesWith(choice[1]) || provesWith(choice[2]);
  return provesWith(choice[1]) && provesWith(choice[2]);
}

/// `unit * rows + column` is zero only if both are, where the column is shorter than the unit.
Term Ranges::split(Term zero, Products& products) {
  llvm::SmallVector<Factoring, 8> ways;
  const auto offer = [&](Term unit, Term rows) {
    if (!llvm::is_contained(ways, Factoring{unit, rows})) ways.push_back({unit, rows});
  };
  for (const auto& [coefficient, part] : monomials(zero)) {
    for (const Term factor : part.is(Kind::Product) ? part->args : llvm::ArrayRef<Term>()) {
      if (factor == innermost(part)) continue;
      const Term multiple = cofactor(zero, factor);
      offer(factor * scaleOf(multiple), div(multiple, zero.of(scaleOf(multiple))));
    }
    if (const Term step = zero.of(std::max(coefficient, -coefficient)); !step.isTrue()) {
      MonomialList rows(monomials(zero));
      llvm::erase_if(rows, [&](const Monomial& row) { return row.coefficient % coefficient != 0; });
      if (rows.size() < zero->args.size()) offer(step, div(sum(*zero->pool, 0, rows), step));
    }
  }
  for (const auto& [unit, count] : products.of(zero))
    if (unit.is(Kind::Sum)) {
      const Term lead = innermost(unit);
      const Term shift = dividedBy(cofactor(zero - unit * count, lead),
                                   zero.of(std::max<Int>(scaleOf(cofactor(unit, lead)), 1)));
      offer(unit, shift && shift.constant() ? count + shift : count);
    }
  // The shortest column is the likeliest to fit, and the cheapest to try.
  const auto taken = [&](const Factoring& way) {
    return monomials(way.count).size() * monomials(way.unit).size();
  };
  llvm::sort(ways, [&](const Factoring& a, const Factoring& b) {
    return std::tuple(taken(b), a.unit->id, a.count->id) < std::tuple(taken(a), b.unit->id, b.count->id);
  });
  for (const auto& [unit, rows] : llvm::ArrayRef(ways).take_front(maxWays)) {
    steps_ = stepsForLiteral / 2;
    if (const Term column = zero - unit * rows; proves(unit - 1 - column) && proves(unit - 1 + column))
      return eq(rows, 0) & eq(column, 0);
  }
  return zero.of(1);
}

Term Ranges::consequence(Term literal, Products& products) {
  steps_ = stepsForLiteral;
  const Term value = literal[0];
  if (literal.is(Kind::Eq))
    if (const Term parts = split(value, products); !parts.isTrue()) return parts;
  return literal.of(proves(-value - 1) || (literal.is(Kind::Eq) && proves(value - 1)) ? 0 : 1);
}

bool Ranges::implies(Term condition) {
  steps_ = stepsForLiteral / 4;
  return holds(condition);
}

TermList prepared(llvm::ArrayRef<Term> conditions, Products& products) {
  TermList choices;
  llvm::SmallSetVector<Term, 4> dividends;
  bool nonlinear = false;
  visit(conditions, [&](Term term) {
    nonlinear |= term.is(Kind::Product);
    if ((term.is(Kind::Div) || term.is(Kind::Mod)) && term[0].has(Instance) && hasProduct(term[0]))
      dividends.insert(term[0]);
    if (term.is(Kind::Wrap) || (term.is(Kind::Ite) && term[0].is(Kind::Ge))) choices.push_back(term);
    return term->sort != Sort::Real && !term.is(Kind::Apply);
  });
  TermList result(conditions.begin(), conditions.end());
  // A loop that runs until `i != n` has `i <= n` beside it, and only the two together keep it in its row.
  for (const Term condition : nonlinear ? conditions : llvm::ArrayRef<Term>())
    for (const Term test : conjuncts(condition))
      for (const int sign : {1, -1})
        if (test.is(Kind::Ne) && llvm::is_contained(conjuncts(condition), ge(test[0] * sign, 0)))
          result.push_back(ge(test[0] * sign, 1));
  if (choices.size() > maxChoices) choices.clear();
  if (dividends.size() > maxDividends) dividends.clear();
  if (!nonlinear || (choices.empty() && dividends.size() < 2)) return result;
  llvm::SmallVector<Premise, 32> literals;
  for (const Term condition : result)
    for (const Term literal : conjuncts(condition))
      if (literal.is(Kind::Ge) || literal.is(Kind::Eq)) literals.emplace_back(literal, 0);
  Ranges ranges(literals);
  // Digits often show that two numbers are equal, which then says that the ids in them are.
  for (const auto [index, number] : llvm::enumerate(dividends))
    for (const Term other : dividends.getArrayRef().take_front(index))
      if (const Term same = eq(number, other); same.is(Kind::Eq) && hasProduct(same[0]))
        result.push_back(model::implies(same, ranges.consequence(same, products)));
  llvm::sort(choices, earlier);
  llvm::SmallVector<std::pair<Term, Term>> settled;
  const auto replaced = [&](llvm::ArrayRef<Term> terms) {
    Substitution substitution;
    for (const auto& [atom, value] : settled) substitution.add(atom, value);
    return substitution(terms);
  };
  for (const Term atom : choices) {
    const std::array<Term, 3> choice = *choiceOf(atom);
    const int side = ranges.implies(choice[0]) ? 1 : ranges.implies(~choice[0]) ? 2 : 0;
    if (side == 0 || choice[side] == atom) continue;
    // The test joins the conditions, since it may have followed from a literal that is about to change.
    result.push_back(side == 1 ? choice[0] : ~choice[0]);
    settled.emplace_back(atom, replaced(choice[side]).front());
  }
  return settled.empty() ? result : replaced(result);
}

} // namespace parcheck::solve
