// `--fix`, `--diff` and the fixes in reports: connects the fixer to the front end and the analysis.
#pragma once

#include "cli/project.h"

namespace parcheck::cli {

void attachFixes(Project& project, std::span<model::Finding> findings, report::Sources& sources);

/// Prints one patch with every fix.
void printFixes(Project& project, report::Sources& sources);

struct Applied {
  unsigned fixes = 0;
  bool failed = false;
};

/// Changes the files and the project's units to match. Says what it did, or could not do, on standard error.
Applied applyFixes(Project& project, report::Sources& sources);

} // namespace parcheck::cli
