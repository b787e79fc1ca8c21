// Runs the analysis in a worker process under limits, and keeps its results in the cache.
#pragma once

#include "checks/analyze.h"
#include "model/focus.h"

#include <llvm/Support/Error.h>

namespace parcheck::cli {

/// Fails where the analysis crashes or passes a limit. It forks, so call it while no other thread runs.
llvm::Expected<model::Results> analyzeApart(std::span<const ir::Unit> units, const checks::Options& options,
                                            bool useCache, const model::Focus& focus = {});

/// What the results of an analysis depend on, as a key for the cache.
std::vector<std::string> keyOf(std::span<const ir::Unit> units, const checks::Options& options);

struct Separately {
  model::Results results;            ///< Of the units whose analysis ended.
  std::vector<std::string> failures; ///< For each unit, why its analysis did not; or empty.
};

/// Analyses each unit as a program of its own.
Separately analyzeSeparately(std::span<const ir::Unit> units, checks::Options options);

} // namespace parcheck::cli
