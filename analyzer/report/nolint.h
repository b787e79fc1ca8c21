// The NOLINT comments of one file, read as clang-tidy reads them.
#pragma once

#include "model/finding.h"
#include "report/rule_globs.h"
#include "report/sources.h"

#include <vector>

namespace parcheck::report {

struct Nolint {
  model::Location location; ///< The comment's keyword and list.
  RuleGlobs rules;
  unsigned firstLine = 0;
  unsigned lastLine = 0;
  /// False for a block that is never closed, which suppresses nothing.
  bool closed = true;

  [[nodiscard]] bool reaches(const model::Finding& finding) const;
};

/// In the order in which they stand.
std::vector<Nolint> findNolints(const std::string& file, const SourceText& text);

} // namespace parcheck::report
