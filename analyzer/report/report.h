// What a run has to say, and the formats in which it can say it.
#pragma once

#include "model/finding.h"
#include "report/sources.h"

#include <llvm/Support/raw_ostream.h>

#include <vector>

namespace parcheck::report {

struct Report {
  model::Results results;
  /// Findings that `results` no longer holds.
  unsigned suppressed = 0;
  unsigned baselined = 0;
  unsigned fixed = 0;
  unsigned excludedFiles = 0;
};

std::vector<model::FileStatus> failedFiles(const model::Results& results);

/// The findings and, as errors of the rule "not-checked", the files that failed: for formats with one list.
std::vector<model::Finding> findingsAndFailures(const model::Results& results);

struct TextStyle {
  bool verdicts = false; ///< List every region.
  bool colour = false;
};

void writeText(const Report& report, Sources& sources, TextStyle style, llvm::raw_ostream& out);
void writeJson(const Report& report, Sources& sources, llvm::raw_ostream& out);
void writeSarif(const Report& report, Sources& sources, llvm::raw_ostream& out);
void writeGithub(const Report& report, Sources& sources, llvm::raw_ostream& out);
void writeGitlab(const Report& report, Sources& sources, llvm::raw_ostream& out);
void writeHtml(const Report& report, Sources& sources, llvm::raw_ostream& out);

} // namespace parcheck::report
