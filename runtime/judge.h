// Decides what observations mean for findings and regions. It alone gives the outcome `confirmed`.
#pragma once

#include "model/finding.h"
#include "runtime/observation.h"

#include <llvm/ADT/ArrayRef.h>

#include <set>
#include <string>
#include <vector>

namespace parcheck::runtime {

bool isConfirmed(const model::Finding& finding);
inline bool isProved(const model::RegionVerdict& region) { return region.verdict < model::Verdict::Unknown; }
bool covers(const model::RegionVerdict& region, const Frame& frame);

/// Whether the observation is a fault of the finding's kind at the finding's place.
bool bearsOut(const Observation& observation, const model::Finding& finding,
              llvm::ArrayRef<model::RegionVerdict> regions);

/// The lines of the finding itself and of its witness's accesses.
std::vector<Frame> accessLines(const model::Finding& finding);

/// The finding that an observation makes in a region that has none. `files` are the user's own.
std::optional<model::Finding> discover(const Observation& observation,
                                       llvm::ArrayRef<model::RegionVerdict> regions,
                                       const std::set<std::string>& files);

} // namespace parcheck::runtime
