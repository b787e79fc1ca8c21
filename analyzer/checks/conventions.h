// Conditions that would make a pair of accesses safe: those that callers conventionally meet, and the others.
#pragma once

#include "checks/concurrency.h"

namespace parcheck::checks {

struct Premise {
  Convention convention;
  std::string detail;
  Term holds;
};

/// What a caller would meet as a matter of course, as far as it bears on this pair.
std::vector<Premise> conventionsFor(const RegionCheck& check, const Pair& pair);

/// That values taken from one counter, which only moves one way, are different.
Term distinctTickets(const RegionCheck& check, const Pair& pair);

struct Proviso {
  std::string safeWhen;
  std::string unsafeWhen;
};

/// A condition on the `inputs` that rules the conflict out while both accesses still happen.
std::optional<Proviso> provisoFor(RegionCheck& check, const Question& conflict, const Question& bothHappen,
                                  llvm::ArrayRef<Term> inputs);

/// Whether the conflict is there for values of `unknowns` that have nothing special about them.
bool holdsInGeneral(RegionCheck& check, const Question& conflict, llvm::ArrayRef<Term> unknowns);

} // namespace parcheck::checks
