// Rewrites OpenMP directives to bring out a race. Each change picks among what the specification leaves open,
// so a correct program stays correct.
#pragma once

#include "model/finding.h"
#include "runtime/splice.h"

#include <llvm/ADT/ArrayRef.h>

namespace parcheck::runtime {

using outline::Directive;

/// Whether the directive is a simd loop, in a region that is not proved, whose lanes become threads.
bool getsLanes(const Outline& unit, const Directive& directive, llvm::ArrayRef<model::RegionVerdict> regions);

/// Loops take their schedule from OMP_SCHEDULE, and constructs whose order is free start with a seeded pause.
std::vector<Splice> steer(const Outline& unit, llvm::ArrayRef<model::RegionVerdict> regions);

/// Removes the directives of the construct around `region`, and leaves the rest of the program parallel.
std::vector<Splice> serialize(const Outline& unit, const model::Location& region);
/// Makes OpenACC's directives move data as they would to a device.
std::vector<Splice> offload(const Outline& unit);

} // namespace parcheck::runtime
