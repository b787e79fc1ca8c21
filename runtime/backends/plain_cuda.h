// Rewrites a CUDA file into the C++ that the emulator in runtime/support takes.
#pragma once

#include "runtime/plan.h"

namespace parcheck::runtime {

/// `Program::source` for a CUDA unit.
std::string plainCudaSource(const Program& program, const Outline& unit, const std::string& prelude,
                            std::vector<Splice> splices);

} // namespace parcheck::runtime
