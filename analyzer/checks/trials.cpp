#include "checks/trials.h"

#include "checks/launch.h"

#include <llvm/ADT/STLExtras.h>

namespace parcheck::checks {

using namespace model;

Term valuesOf(const RegionCheck& check, llvm::ArrayRef<Term> sizes, Trial trial) {
  constexpr std::size_t distinctValues = 8;
  Term fixed = check.terms.truth(true);
  for (const auto [index, size] : llvm::enumerate(sizes))
    fixed &= eq(size, std::min(trial.first + trial.step * Int(index % distinctValues), size->range.high));
  return fixed;
}

bool holdsInGeneral(RegionCheck& check, const Question& fault, llvm::ArrayRef<Term> unknowns) {
  return unknowns.empty() ||
         llvm::all_of(std::array<Trial, 4>{{{1009, 101}, {1009, -101}, {1009, 0}, roundSizes}},
                      [&](Trial trial) {
                        return check.glance(fault.with(valuesOf(check, unknowns, trial))).possible();
                      });
}

Term keepTheirValues(const RegionCheck& check, llvm::ArrayRef<Term> terms) {
  llvm::DenseMap<std::pair<Term, Term>, Term> first;
  Term kept = check.terms.truth(true);
  for (const Term input : check.inputs(terms))
    if (input.is(Meaning::Load) && input[1].constant())
      kept &= eq(input, first.try_emplace({input[0], input[1]}, input).first->second);
  return kept;
}

bool fitsPowersOfTwo(RegionCheck& check, const Question& fault) {
  const Launch& launch = *check.region.launch;
  const Term threads = launch.block[0];
  if (threads.constant() || (launch.askedBlock[0] && check.inputs(launch.askedBlock[0]).empty()))
    return false;
  // A block as long as the data is as odd as that may be.
  TermList lengths = launch.arguments;
  for (const Access& access : check.region.accesses)
    if (const Object* buffer = check.run.find(access.object);
        buffer && buffer->extent && isGlobal(check, access))
      lengths.push_back(buffer->extent);
  if (launch.askedBlock[0] && llvm::any_of(lengths, [&](Term length) {
        return (unwrap(length, 32) - unwrap(launch.askedBlock[0], 32) * scaleOf(length)).isFalse();
      }))
    return false;
  Term round = check.terms.truth(false);
  for (Int size = 1; size <= threads->range.high; size *= 2) round |= eq(threads, size);
  // Only a kernel that halves or doubles its way through the block implies it.
  const bool halves = llvm::any_of(check.region.accesses, [&](const Access& access) {
    const Scope* loop = access.scope;
    return loop->kind == ScopeKind::Loop && loop->ids.front().constant() > 1 &&
           mentions(access.guard, threads);
  });
  if (!halves || !check.glance({{round}}).possible() || !check.ask(fault.with(round)).impossible())
    return false;
  check.addFact(round);
  check.assume(Convention::LaunchFits, "blockDim.x is a power of two");
  return true;
}

bool dependsOnShape(RegionCheck& check, const Question& fault) {
  const Launch& launch = *check.region.launch;
  const auto isFree = [](Term seen, Term asked) {
    return !seen.constant() && (!asked || asked.has(Approximate | Data));
  };
  // A zero leaves the axis as it may be.
  static constexpr std::array<Int, 3> usual[] = {{0, 1, 1},   {256, 1, 1}, {32, 8, 1},
                                                 {32, 16, 1}, {16, 16, 1}, {8, 8, 1}};
  return llvm::any_of(usual, [&](const std::array<Int, 3>& block) {
    if (block[1] > 1 && launch.block[1].isTrue()) return false;
    Term shape = check.terms.truth(true);
    for (int axis = 0; axis < 3; ++axis) {
      if (!launch.block[axis].constant() && block[axis] != 0) shape &= eq(launch.block[axis], block[axis]);
      if (isFree(launch.grid[axis], launch.askedGrid[axis]) && block[axis] == 1)
        shape &= eq(launch.grid[axis], 1);
    }
    return !shape.isTrue() && check.glance(fault.with(shape)).impossible() &&
           check.glance({{shape}}).possible();
  });
}

} // namespace parcheck::checks
