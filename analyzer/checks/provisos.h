// Conditions on a function's inputs that would rule a conflict out, and that nothing suggests are met.
#pragma once

#include "checks/region_check.h"

namespace parcheck::checks {

struct Proviso {
  std::string safeWhen;
  std::string unsafeWhen;
};

/// A condition on the `inputs` that rules the conflict out while both accesses still happen.
std::optional<Proviso> provisoFor(RegionCheck& check, const Question& conflict, const Question& bothHappen,
                                  llvm::ArrayRef<Term> inputs);

} // namespace parcheck::checks
