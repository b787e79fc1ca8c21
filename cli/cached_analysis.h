// The analysis, remembered for units and options that have not changed.
#pragma once

#include "checks/analyze.h"

#include <span>

namespace parcheck::cli {

model::Results analyzeCached(std::span<const ir::Unit> units, const checks::Options& options);

} // namespace parcheck::cli
