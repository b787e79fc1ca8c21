#include "checks/conventions.h"

#include "checks/witness.h"

#include <llvm/ADT/STLExtras.h>

namespace parcheck::checks {

using namespace model;

namespace {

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

/// The offset as the code spells it, without what unsigned arithmetic would do to it below zero.
Term indexOf(const Access& access) { return unwrap(access.offset, 32); }

bool sameArray(Term a, Term b) { return a->value == b->value && a[0] == b[0] && a[2] == b[2]; }

/// Whether a condition compares the size with something that moves `index`.
bool bounds(const RegionCheck& check, Term guard, Term size, Term index) {
  const TermList moving = symbolsSince(index, check.region.age);
  return (index.has(Approximate) && mentions(factsOf(index), size)) ||
         llvm::any_of(conjuncts(guard), [&](Term condition) {
           return !condition.has(Floating) && mentions(condition, size) &&
                  llvm::any_of(symbolsSince(condition, check.region.age),
                               [&](Term symbol) { return llvm::is_contained(moving, symbol); });
         });
}

void addLeadingDimensions(const RegionCheck& check, const Pair& pair, Term a, Term b, bool hulls,
                          std::vector<Premise>& premises) {
  // The outermost dimension's factor is also the first to divide what varies.
  for (const Monomial& monomial : monomials(a))
    for (const Term factor : monomial.part.is(Kind::Product) ? factors(monomial.part) : TermList()) {
      if (check.varies(factor) || factor.is(Role::Counter) || isLaunchSize(check, factor)) continue;
      const Term rowA = cofactor(a, factor);
      const Term rowB = cofactor(b, factor);
      if (!check.varies(rowA)) continue;
      const Term columnA = a - rowA * factor;
      const Term columnB = b - rowB * factor;
      const std::string name = factor.is(Kind::Symbol) || factor.is(Kind::Apply)
                                   ? "'" + check.nameOf(factor) + "'"
                                   : "the distance between rows";
      const std::string detail =
          words("{0} is at least the length of a row of '{1}'", name, bufferName(check, pair.a));
      // A size that bounds one of the loops is an extent, and no free leading dimension. It is the length of
      // a row if it bounds only the columns of one access, and the other's must then fit too.
      const Term guardA = pair.a.guard;
      const Term guardB = pair.second(pair.b.guard);
      const bool boundA = bounds(check, guardA, factor, a);
      const bool boundB = bounds(check, guardB, factor, b);
      if (boundA != boundB && !bounds(check, boundA ? guardA : guardB, factor, boundA ? rowA : rowB) &&
          !hulls) {
        const Term column = boundA ? columnB : columnA;
        const Term end = column + (boundA ? pair.second(pair.b.size) : pair.a.size);
        if (!mentions(end, factor) && !check.inputs({boundA ? guardB : guardA, end}).empty())
          premises.push_back(
              {Convention::LeadingDimension, detail, ge(column, 0) & le(end, factor * scaleOf(rowA))});
      }
      if (boundA || boundB) continue;
      // Fixed offsets from a free stride, one read and one written, are a sweep rather than a record.
      if (!check.varies(columnA - columnB) && (columnA != columnB || hulls) && pair.a.size.constant() &&
          (pair.a.reads() || pair.b.reads()))
        continue;
      premises.push_back({Convention::LeadingDimension, detail,
                          eq(rowA, rowB) & ge(factor, 1) &
                              (pair.a.size.constant() ? lt(columnA - columnB, pair.second(pair.b.size)) &
                                                            lt(columnB - columnA, pair.a.size)
                                                      : a.of(1))});
      if (!check.varies(columnA) && !check.varies(columnB)) return;
      return addLeadingDimensions(check, pair, columnA, columnB, hulls, premises);
    }
}

/// Whether it is up to values that are out of view to make a bound hold on every trip of the loops.
bool isLeftToCaller(const RegionCheck& check, Term bound, Term guard) {
  if (!bound.is(Kind::Ge)) return false;
  Term slack = bound[0];
  llvm::DenseSet<Term> done;
  // Each counter is moved to the end of its loop at which the bound is tightest, from the innermost out.
  for (;;) {
    TermList counters = leaves(slack);
    llvm::erase_if(counters, [&](Term leaf) { return !leaf.is(Role::Counter) || done.contains(leaf); });
    if (counters.empty()) break;
    const Term counter = counters.back();
    done.insert(counter);
    const Int rate = cofactor(slack, counter).constant().value_or(0);
    for (const Term test : rate < 0 ? conjuncts(guard) : TermList())
      if (const Int own = test.is(Kind::Ge) ? cofactor(test[0], counter).constant().value_or(0) : 0;
          own < 0) {
        slack = slack * -own + test[0] * rate;
        break;
      }
  }
  return llvm::any_of(leaves(slack), [&](Term leaf) {
    return !leaf.is(Role::Counter) && !leaf.is(Role::Instance) && !isLaunchSize(check, leaf);
  });
}

/// That each subscript stays in its row: as the array's type gives the rows, or else as constant strides do.
TermList rowBounds(const RegionCheck& check, const Access& access) {
  TermList bounds = access.inRows ? conjuncts(access.inRows) : TermList();
  for (const Monomial& row : monomials(access.offset)) {
    const Int length = row.coefficient;
    if (length <= access.size->range.high || !check.varies(row.part)) continue;
    MonomialList parts(monomials(access.offset));
    llvm::erase_if(parts, [&](const Monomial& part) { return part.coefficient % length == 0; });
    const auto walks = [&](const Monomial& part) {
      return part.part.is(Role::Counter) && check.varies(part.part);
    };
    if (llvm::any_of(parts, walks))
      bounds.push_back(le(
          sum(check.terms, floorMod(constantPart(access.offset) + length / 2, length) - length / 2, parts) +
              access.size,
          length));
  }
  llvm::erase_if(bounds, [&](Term bound) { return !isLeftToCaller(check, bound, access.guard); });
  return bounds;
}

void addFixedRows(const RegionCheck& check, const Pair& pair, std::vector<Premise>& premises) {
  const Term fits =
      all(check.terms, rowBounds(check, pair.a)) & pair.second(all(check.terms, rowBounds(check, pair.b)));
  if (!fits.isTrue())
    premises.push_back(
        {Convention::LeadingDimension,
         words("the loops over a row of '{0}' stay within its length", bufferName(check, pair.a)), fits});
}

void addDefaultSchedule(const RegionCheck& check, const Pair& pair, std::vector<Premise>& premises) {
  const auto usual = [&](const Access& access) {
    Term owner = check.terms.truth(true);
    for (const Scope* scope : scopesBetween(access.scope, pair.level))
      if (scope->usualOwner) owner &= scope->usualOwner;
    return owner;
  };
  // Within one execution of one loop, any schedule is as good as another.
  const Scope* loop = dividedLoop(pair);
  const bool once = loop && llvm::none_of(scopesBetween(loop, pair.level), [](const Scope* scope) {
                      return scope->kind == ScopeKind::Loop && !scope->divided;
                    });
  if (const Term alike = usual(pair.a) & pair.second(usual(pair.b));
      !alike.isTrue() && !pair.amongTasks && !once)
    premises.push_back(
        {Convention::DefaultSchedule, "loops with no 'schedule' clause are scheduled statically", alike});
}

} // namespace

std::vector<Premise> conventionsFor(const RegionCheck& check, const Pair& pair, bool hulls) {
  std::vector<Premise> premises;
  addDefaultSchedule(check, pair, premises);
  addLeadingDimensions(check, pair, indexOf(pair.a), pair.second(indexOf(pair.b)), hulls, premises);
  addFixedRows(check, pair, premises);
  if (hulls) return premises;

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
      else if (plainStore && llvm::is_contained(placing, first) && !check.run.repeating.contains(first[0]) &&
               first->range.high > UINT8_MAX)
        premises.push_back({Convention::Permutation, arrayName(check, first) + " holds no index twice",
                            implies(eq(first, second), eq(first[1], second[1]))});
    }
  return premises;
}

std::vector<Premise> sizesFor(const RegionCheck& check, const Pair& pair, Term meet,
                              const solve::Solution& conflict) {
  const solve::Valuation& values = conflict.values;
  std::vector<Premise> premises;
  for (const Term input : check.inputs(meet)) {
    if (conflict.possible() ? values(input) < 0 : input->range.low < 0)
      premises.push_back({Convention::SizesFit, sizesFitDetail, ge(input, 0)});
    if (!conflict.possible() || isLaunchSize(check, input)) continue;
    // Rows that all start at one place are no array, and some loop of the region would be empty.
    if (values(input) == 0 && check.varies(cofactor(indexOf(pair.a), input)) &&
        llvm::any_of(check.region.accesses,
                     [&](const Access& other) { return bounds(check, other.guard, input, other.offset); }))
      premises.push_back(
          {Convention::LeadingDimension, words("'{0}' is not zero", check.nameOf(input)), ge(input, 1)});
    if (!check.region.launch) continue;
    const Term width = check.region.launch->block[0];
    const Term row = cofactor(indexOf(pair.a), input);
    if (check.varies(row) && mentions(indexOf(pair.a) - row * input, check.region.launch->threadIndex[0]) &&
        width.constant() && values(input) < values(width))
      premises.push_back({Convention::LeadingDimension,
                          words("a row of '{0}' is no shorter than a block", bufferName(check, pair.a)),
                          ge(input, width)});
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
            // A barrier may put the write before both steps, or after both.
            const auto since = [&](const Access& bump) {
              return (clocksAt(bump, pair.level).phase - clocksAt(write, pair.level).phase)
                  .constant()
                  .value_or(0);
            };
            return since(first) * since(second) > 0 || (stepOf(write) && direction(write) == sign);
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

} // namespace parcheck::checks
