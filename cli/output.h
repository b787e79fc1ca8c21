// What a run writes: its report, and a baseline.
#pragma once

#include "cli/check_options.h"
#include "frontend/command.h"
#include "report/report.h"

namespace parcheck::cli {

/// A plain file is replaced at once, so no reader sees half of it; links, devices and pipes are written
/// through. "-" is the standard output.
llvm::Error writeFile(const std::string& file, llvm::function_ref<void(llvm::raw_ostream&)> write);

/// Catches an output that names a file which is not ours, as when an option's value was left out.
llvm::Error refuseToOverwrite(const CheckOptions& options, std::span<const frontend::Command> commands);

/// Whether the report is to carry verified fixes.
bool showsFixes(const CheckOptions& options);

llvm::Error writeReport(const report::Report& report, report::Sources& sources, const CheckOptions& options);

/// Moves the report's findings into a new baseline.
llvm::Error storeBaseline(report::Report& report, const std::string& file, report::Sources& sources);

} // namespace parcheck::cli
