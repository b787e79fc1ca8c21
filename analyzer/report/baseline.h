// The stored list of the findings that a project has accepted for now.
#pragma once

#include "report/identity.h"

#include <llvm/Support/Error.h>
#include <llvm/Support/raw_ostream.h>

namespace parcheck::report {

using Baseline = std::vector<Identity>;

llvm::Expected<Baseline> readBaseline(const std::string& file);
void writeBaseline(std::span<const model::Finding> findings, Sources& sources, llvm::raw_ostream& out);

/// Removes the findings that the baseline holds, each entry serving once, and gives their number. An entry's
/// path need only end the finding's, so that a run may start in any folder.
unsigned removeKnown(const Baseline& baseline, std::vector<model::Finding>& findings, Sources& sources);

} // namespace parcheck::report
