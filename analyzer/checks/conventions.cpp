#include "checks/conventions.h"

#include "checks/witness.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace parcheck::checks {

using namespace model;

namespace {

constexpr Int largestStrideTried = 64;
constexpr std::size_t maxInputsTried = 4;

std::string arrayName(const RegionCheck& check, Term load) {
  const auto spelled =
      llvm::find_if(check.region.accesses, [&](const Access& access) { return access.object == load[0]; });
  return spelled == check.region.accesses.end() ? "an index array" : "'" + bufferName(check, *spelled) + "'";
}

/// Loads, at places that differ between instances, from arrays that the region leaves alone.
TermList indexLoads(const RegionCheck& check, llvm::ArrayRef<Term> sources) {
  TermList loads;
  visit(sources, [&](Term term) {
    if (term.is(Meaning::Load) && term->sort == Sort::Integer && check.varies(term[1]) &&
        !check.varies(term[2]))
      loads.push_back(term);
    return check.varies(term) && term->sort != Sort::Real;
  });
  return loads;
}

bool sameArray(Term a, Term b) { return a->value == b->value && a[0] == b[0] && a[2] == b[2]; }

void addLeadingDimensions(const RegionCheck& check, const Pair& pair, Term a, Term b,
                          std::vector<Premise>& premises) {
  // The outermost dimension's factor is also the first to divide what varies.
  for (const Monomial& monomial : monomials(a))
    for (const Term factor : monomial.part.is(Kind::Product) ? factors(monomial.part) : TermList()) {
      // A size that bounds one of the loops is an extent, and no free leading dimension.
      const auto isBound = [&](const Access* access) {
        return llvm::any_of(conjuncts(access->guard),
                            [&](Term condition) { return mentions(condition, factor); });
      };
      if (check.varies(factor) || factor.is(Role::Counter) || isBound(&pair.a) || isBound(&pair.b)) continue;
      const Term rowA = cofactor(a, factor);
      const Term rowB = cofactor(b, factor);
      if (!check.varies(rowA) ||
          (check.region.launch && llvm::is_contained(check.region.launch->block, factor)))
        continue;
      const Term columnA = a - rowA * factor;
      const Term columnB = b - rowB * factor;
      // Fixed offsets from a free stride, one read and one written, are a sweep rather than a record.
      if (!check.varies(columnA - columnB) && columnA != columnB && pair.a.size.constant() &&
          (pair.a.reads() || pair.b.reads()))
        continue;
      const std::string name = factor.is(Kind::Symbol) || factor.is(Kind::Apply)
                                   ? "'" + check.nameOf(factor) + "'"
                                   : "the distance between rows";
      premises.push_back(
          {Convention::LeadingDimension,
           words("{0} is at least the length of a row of '{1}'", name, bufferName(check, pair.a)),
           eq(rowA, rowB) & ge(factor, 1) &
               (pair.a.size.constant()
                    ? lt(columnA - columnB, pair.second(pair.b.size)) & lt(columnB - columnA, pair.a.size)
                    : a.of(1))});
      if (!check.varies(columnA) && !check.varies(columnB)) return;
      return addLeadingDimensions(check, pair, columnA, columnB, premises);
    }
}

/// Rows of a constant length, whose columns a loop walks up to a bound that is out of view.
void addFixedRows(const RegionCheck& check, const Pair& pair, std::vector<Premise>& premises) {
  for (const Access* access : {&pair.a, &pair.b})
    for (const Monomial& row : monomials(access->offset)) {
      const Int length = row.coefficient;
      if (length <= access->size->range.high || !check.varies(row.part)) continue;
      Monomials parts = monomials(access->offset);
      llvm::erase_if(parts, [&](const Monomial& part) { return part.coefficient % length == 0; });
      const Term column =
          sum(check.terms, floorMod(constantPart(access->offset) + length / 2, length) - length / 2, parts);
      const TermList counters = symbolsSince(column, check.region.age);
      const auto boundsFreely = [&](Term condition) {
        return !check.inputs(condition).empty() && llvm::any_of(counters, [&](Term counter) {
          return counter.is(Role::Counter) && mentions(condition, counter);
        });
      };
      if (llvm::none_of(conjuncts(access->guard), boundsFreely)) continue;
      const Term fits = le(column + access->size, length);
      premises.push_back(
          {Convention::LeadingDimension,
           words("the loops over a row of '{0}' stay within its length", bufferName(check, *access)),
           access == &pair.a ? fits : pair.second(fits)});
      if (&pair.a == &pair.b) premises.back().holds &= pair.second(fits);
    }
}

} // namespace

std::vector<Premise> conventionsFor(const RegionCheck& check, const Pair& pair) {
  std::vector<Premise> premises;
  const Term other = pair.second(pair.b.offset);
  addLeadingDimensions(check, pair, pair.a.offset, other, premises);
  addFixedRows(check, pair, premises);

  // An array of which neighbouring entries bound a range holds offsets.
  const TermList ofA = indexLoads(check, {pair.a.offset, pair.a.guard, pair.a.size, pair.a.object});
  const TermList ofB =
      indexLoads(check, pair.second({pair.b.offset, pair.b.guard, pair.b.size, pair.b.object}));
  TermList loads = ofA;
  loads.append(ofB);
  const auto holdsOffsets = [&](Term load) {
    return llvm::any_of(loads, [&](Term next) {
      return sameArray(load, next) && next != load && (next[1] - load[1]).constant();
    });
  };
  const TermList placing = indexLoads(check, {pair.a.offset, pair.a.object});
  const bool plainStore = llvm::none_of(check.region.accesses, [&](const Access& access) {
    return access.object == pair.a.object && access.reads() &&
           (access.offset == pair.a.offset || access.offset == pair.b.offset);
  });
  for (const Term first : ofA)
    for (const Term second : ofB) {
      if (!sameArray(first, second)) continue;
      if (holdsOffsets(first) && llvm::any_of(placing, [&](Term load) { return sameArray(load, first); }))
        premises.push_back({Convention::AscendingOffsets,
                            "the entries of " + arrayName(check, first) + " ascend",
                            implies(le(first[1], second[1]), le(first, second)) &
                                implies(le(second[1], first[1]), le(second, first))});
      else if (plainStore && llvm::is_contained(placing, first))
        premises.push_back({Convention::Permutation, arrayName(check, first) + " holds no index twice",
                            implies(eq(first, second), eq(first[1], second[1]))});
    }
  return premises;
}

Term distinctTickets(const RegionCheck& check, const Pair& pair) {
  Term distinct = check.terms.truth(true);
  if (!pair.a.offset.has(Synchronized) || !pair.b.offset.has(Synchronized) || pair.amongTasks)
    return distinct;
  const auto& accesses = check.region.accesses;
  const auto stepOf = [](const Access& bump) -> Term {
    if (!bump.stored || !bump.previous || !bump.previous.is(Role::Synchronized) ||
        bump.stored->sort == Sort::Real)
      return {};
    const Term step = unwrap(bump.stored, 32) - bump.previous;
    return mentions(step, bump.previous) ? Term() : step;
  };
  const auto takes = [&](const Access& user) {
    return llvm::make_filter_range(
        accesses, [&](const Access& bump) { return stepOf(bump) && mentions(user.offset, bump.previous); });
  };
  for (const Access& first : takes(pair.a))
    for (const Access& second : takes(pair.b)) {
      // A step that is a count of items is never negative, though its range does not say so.
      const auto direction = [&](const Access& bump) {
        return stepOf(bump)->range.high < 0                             ? -1
               : stepOf(bump)->range.low >= 0 || stepOf(bump).has(Open) ? 1
                                                                        : 0;
      };
      const int sign = direction(first);
      const bool oneWay =
          sign != 0 && llvm::all_of(accesses, [&](const Access& write) {
            if (!write.writes() || write.object != first.object ||
                (write.offset - first.offset).constant().value_or(0) != 0)
              return true;
            const auto earlier =
                (clocksAt(first, pair.level).phase - clocksAt(write, pair.level).phase).constant();
            return earlier > 0 || (stepOf(write) && direction(write) == sign);
          });
      if (!oneWay || !first.object || !second.object) continue;
      const Term gap = (pair.second(second.previous) - first.previous) * sign;
      const Term sameCounter =
          sameObject(check, pair, first.object, second.object) & eq(first.offset, pair.second(second.offset));
      distinct &=
          implies(sameCounter, ge(gap, stepOf(first) * sign) | ge(-gap, pair.second(stepOf(second)) * sign));
    }
  return distinct;
}

std::optional<Proviso> provisoFor(RegionCheck& check, const Question& conflict, const Question& bothHappen,
                                  llvm::ArrayRef<Term> inputs) {
  const auto suffices = [&](Term condition) {
    return check.ask(conflict.with(condition)).impossible() &&
           check.ask(bothHappen.with(condition)).possible();
  };
  const TermList everything = check.inputs(conflict.conditions);
  for (const Term input : inputs.take_front(maxInputsTried)) {
    const std::string name = check.nameOf(input);
    if (suffices(ge(input, largestStrideTried))) {
      Int least = largestStrideTried;
      for (Int step = least / 2; step > 0; step /= 2)
        if (check.ask(conflict.with(ge(input, least - step))).impossible()) least -= step;
      std::vector<std::string> values;
      for (Int value = 0; value < least && least <= 8; ++value)
        if (check.ask(conflict.with(eq(input, value))).possible()) values.push_back(toString(value));
      return Proviso{words("{0} >= {1}", name, toString(least)),
                     values.empty() ? words("'{0}' is below {1}", name, toString(least))
                                    : words("'{0}' is {1}", name, listed(values, "or"))};
    }
    std::vector<std::string> ways;
    if (suffices(eq(input, 0))) ways.push_back(name + " == 0");
    for (const Term other : llvm::ArrayRef(everything).take_front(maxInputsTried))
      if (other != input && suffices(ge(input, other) & ge(other, 1)))
        ways.push_back(name + " >= " + check.nameOf(other));
    if (!ways.empty()) return Proviso{llvm::join(ways, " || "), ""};
  }
  return std::nullopt;
}

bool holdsInGeneral(RegionCheck& check, const Question& conflict, llvm::ArrayRef<Term> unknowns) {
  return unknowns.empty() || llvm::all_of(std::array{1, -1}, [&](int order) {
           Term fixed = check.terms.truth(true);
           for (const auto [index, unknown] : llvm::enumerate(unknowns))
             fixed &= eq(unknown, std::min<Int>(1009 + order * 101 * Int(index % 9), unknown->range.high));
           return check.ask(conflict.with(fixed)).possible();
         });
}

} // namespace parcheck::checks
