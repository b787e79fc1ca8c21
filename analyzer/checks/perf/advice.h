// Why a region is slow: the `perf-*` remarks, and the figures that `--verdicts` lists.
#pragma once

#include "checks/region_check.h"

namespace parcheck::checks::perf {

/// Adds to an outcome's advice and details, and to nothing else. It makes terms, which could reorder the
/// solver's work, so it comes after every check of the run.
void advise(model::Run& run, const model::Region& region, const Options& options, Outcome& outcome);

} // namespace parcheck::checks::perf
