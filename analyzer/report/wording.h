// The words that every format shares: names of severities and verdicts, a finding's notes, the summary.
#pragma once

#include "model/finding.h"
#include "report/report.h"

#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace parcheck::report {

llvm::StringRef name(model::Severity severity);
llvm::StringRef name(model::Verdict verdict);
llvm::StringRef name(model::Confirmation::Outcome outcome);

/// "1 region", "2 regions".
std::string counted(std::size_t count, llvm::StringRef noun);

/// The finding's own notes, followed by its safe condition, its fix and the outcome of its run.
std::vector<model::Note> notes(const model::Finding& finding);

/// The message and the notes as one text, for formats that have no place for notes.
std::string withNotes(const model::Finding& finding, const Sources& sources, llvm::StringRef separator);

/// The last line of a report. It always gives the four counts of verdicts.
std::string summary(const Report& report);

} // namespace parcheck::report
