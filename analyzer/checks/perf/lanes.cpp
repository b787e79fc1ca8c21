#include "checks/perf/lanes.h"

namespace parcheck::checks::perf {

using namespace model;

constexpr Int typicalQuotient = 64;

const Values& Lanes::operator()(Term term) {
  if (const Values* found = known_.lookup(term)) return *found;
  const bool opaque = term.is(Kind::Symbol) ||
                      (term.is(Kind::Apply) && check_.terms.functionInfo(term).meaning < Meaning::Table);
  Values values = opaque ? leaf(term) : composite(term);
  if (values.known() && llvm::all_equal(values.lanes)) values.lanes.resize(1);
  bind(term, std::move(values));
  return stored_.back();
}

Values Lanes::leaf(Term term) {
  if (term.is(Role::Counter)) return {{trip_}};
  if (term.is(Role::Object)) return {{0}};
  const bool varies = check_.varies(term);
  if (varies) {
    // The last argument of a load is the version of the memory.
    const auto arguments = llvm::ArrayRef(term->args).drop_back(term.is(Meaning::Load) ? 1 : 0);
    if (term.is(Kind::Symbol) || !llvm::all_of(arguments, [&](Term part) { return (*this)(part).uniform(); }))
      return {};
  }
  if (term->sort == Sort::Pointer) return {{0}};
  const Int typical = !lengths_ || lengths_->contains(term) ? typicalSize : 1;
  return {{std::clamp(typical, term->range.low, term->range.high)}, !varies, varies};
}

Values Lanes::composite(Term term) {
  Values result;
  bool known = true;
  bool uniform = true;
  for (int lane = 0; lane < (uniform ? 1 : laneCount); ++lane) {
    const auto value = compute(term, [&](Term part) -> Int {
      const Values& values = (*this)(part);
      known &= values.known();
      uniform &= values.uniform();
      result.guessed |= values.guessed;
      result.loaded |= values.loaded;
      return values.known() ? values[lane] : 0;
    });
    if (!known || !value) return {};
    result.lanes.push_back(*value);
  }
  // One size over another, as in `width / heads`, is a size too, and not the 1 that equal guesses give.
  if (term.is(Kind::Div) && !lengths_ && !check_.varies(term) && (*this)(term[1]).guessed)
    result.lanes = {std::max(result[0], typicalQuotient)};
  return result;
}

std::uint32_t Lanes::passing(Term guard) {
  std::uint32_t mask = UINT32_MAX;
  for (const Term condition : conjuncts(guard)) {
    const Values& holds = (*this)(condition);
    if (!holds.known() || holds.loaded || (holds.guessed && !check_.varies(condition))) continue;
    for (int lane = 0; lane < laneCount; ++lane)
      if (holds[lane] == 0) mask &= ~(1U << lane);
  }
  return mask;
}

llvm::DenseSet<Term> lengthsIn(const RegionCheck& check) {
  llvm::DenseSet<Term> bounds;
  for (const Access& access : check.region.accesses)
    for (const Term condition : conjuncts(access.guard))
      if (condition.is(Kind::Ge) && check.varies(condition))
        for (const auto& [coefficient, part] : monomials(condition[0]))
          if (coefficient > 0 && !check.varies(part)) bounds.insert(part);
  llvm::DenseSet<Term> lengths;
  for (const Term bound : bounds) lengths.insert_range(leaves(bound));
  return lengths;
}

} // namespace parcheck::checks::perf
