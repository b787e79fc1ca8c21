// The ways of running a program. Each takes an experiment as far as it can, and returns what stopped it.
#pragma once

#include "runtime/experiment.h"

namespace parcheck::runtime {

llvm::Error runOpenMp(Experiment& experiment);
llvm::Error runEmulated(Experiment& experiment);
llvm::Error runOnGpu(Experiment& experiment);
llvm::Error runMpi(Experiment& experiment);
llvm::Error runSycl(Experiment& experiment);

/// Empty for a finding that some run could confirm.
std::string whyNoRunShows(const model::Finding& finding);

/// Whether there are both a device and nvcc.
bool hasGpu();

} // namespace parcheck::runtime
