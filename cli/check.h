// `parcheck PATH...`: finds, loads and checks the files, and reports.
#pragma once

#include "cli/check_options.h"
#include "cli/command_line.h"
#include "frontend/command.h"
#include "model/finding.h"

#include <llvm/ADT/STLFunctionalExtras.h>

#include <span>

namespace parcheck::cli {

/// A run between checking and reporting.
struct Checked {
  model::Results& results; ///< Without the findings that are suppressed or in the baseline.
  std::span<const frontend::Command> commands; ///< Of the files that were loaded.
  /// Whether the settings and NOLINT comments let a further finding be reported.
  llvm::function_ref<bool(const model::Finding&)> admits;
};

/// May add to the results. After an error they are still reported, and the run ends with status 2.
using AfterCheck = llvm::function_ref<llvm::Error(const Checked&)>;

/// Does all that the parsed options ask for.
Exit runCheck(const CommandLine& line, const CheckOptions& options, AfterCheck afterCheck = {});

Exit checkCommand(const CommandLine& line);

} // namespace parcheck::cli
