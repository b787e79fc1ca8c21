// Executes one entry point, and runs every check on the regions that it reaches.
#pragma once

#include "checks/region_check.h"

namespace parcheck::checks {

struct Findings {
  std::vector<Outcome> outcomes;
  std::vector<const ir::Routine*> skipped; ///< Reach regions, but were not followed.
  std::vector<const ir::Node*> entered;    ///< Regions that were met inside another.
  bool launchesBlindly = false;
  long effort = 0;
};

/// Says which of the regions that an execution reaches are to be checked.
using Wanted = llvm::function_ref<bool(const model::Region&)>;

Findings checkRoot(const ir::Program& program, const ir::Routine& root, const Options& options,
                   Wanted wanted);

} // namespace parcheck::checks
