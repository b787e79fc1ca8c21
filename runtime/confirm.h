// `parcheck confirm`: builds and runs the checked code, and gives each finding an outcome.
#pragma once

#include "frontend/command.h"
#include "model/finding.h"
#include "runtime/options.h"

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Support/Error.h>

#include <span>

namespace parcheck::runtime {

/// Called from one thread at a time, as each program's runs end. `total` grows when drivers turn out to be
/// needed.
using Progress = llvm::function_ref<void(std::size_t finished, std::size_t total, llvm::StringRef file)>;

/// Also adds a finding for a fault that only a run showed, and tells in each region's details how it was run.
/// The error is for a reproducer that could not be written.
llvm::Error confirm(model::Results& results, std::span<const frontend::Command> commands,
                    const Options& options, Progress progress = {});

/// Whether `confirm` ran a program that has the region.
bool wasRun(const model::RegionVerdict& region);

} // namespace parcheck::runtime
