// Decides which of the analysis' results a run reports: settings first, then NOLINT comments, then baselines.
#pragma once

#include "report/report.h"
#include "report/settings.h"

#include <set>

namespace parcheck::report {

/// Applies exclusions, rule lists, severities and NOLINT comments, and adds the findings that `strict` and
/// `reportUnusedNolint` ask for. Unused comments are sought in `checkedFiles`.
llvm::Expected<Report> triage(model::Results results, const std::set<std::string>& checkedFiles,
                              SettingsFinder& settings, Sources& sources);

/// Removes the findings that are in the baseline which their settings name.
llvm::Error applyBaselines(Report& report, SettingsFinder& settings, Sources& sources);

} // namespace parcheck::report
