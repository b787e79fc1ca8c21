// When two accesses may happen at once, and when they touch the same bytes.
#pragma once

#include "checks/region_check.h"

namespace parcheck::checks {

/// Two accesses by instances that differ at `level`: two instances of a fork, or two tasks of one creator.
/// The terms of `b` are to be renamed by `second`.
struct Pair {
  const Access& a;
  const Access& b;
  const Scope* level;
  bool amongTasks;
  model::Substitution& second;
};

/// The levels at which the two accesses may belong to different instances, innermost first.
llvm::SmallVector<std::pair<const Scope*, bool>, 4> levelsOf(const RegionCheck& check, const Access& a,
                                                             const Access& b);
/// The pair of `a` and `b` at one of those levels.
Pair pairAt(RegionCheck& check, const Access& a, const Access& b, std::pair<const Scope*, bool> level);
/// That the instances are different, and nothing orders the accesses.
Term concurrent(RegionCheck& check, const Pair& pair);
/// That `a` is in a task that is still running, unordered, when `b` happens.
Term stillRunning(RegionCheck& check, const Pair& pair);
/// Whether, under these values, a chain of dependences through other tasks or iterations may order the two.
bool mayBeChained(RegionCheck& check, const Pair& pair, const solve::Valuation& values);
/// That one of two iterations of a doacross loop names the other as a sink.
Term waitsDirectly(const Pair& pair);
bool waitsThroughOthers(const Pair& pair, const solve::Valuation& values);
/// That both hold one lock.
Term excluded(const RegionCheck& check, const Pair& pair);
/// That an object of `a`'s and one of `b`'s, not yet renamed, are the same.
Term sameObject(const RegionCheck& check, const Pair& pair, Term ofA, Term ofB);
Term overlap(const Pair& pair);

/// Whether nothing is known of where an access's pointer leads.
bool isUntracked(const RegionCheck& check, const Access& access);
/// Whether the object's allocation is not known, so that it may be another one too.
bool isOutOfView(const RegionCheck& check, Term object);
bool isLaunchSize(const RegionCheck& check, Term term);
/// The clocks of an event as `level` counts them.
const model::Clocks& clocksAt(const Access& access, const Scope* level);
/// The innermost loop, divided at or under `level`, that holds both accesses.
const Scope* dividedLoop(const Pair& pair);

} // namespace parcheck::checks
