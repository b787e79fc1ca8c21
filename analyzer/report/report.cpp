#include "report/report.h"

namespace parcheck::report {

std::vector<model::FileStatus> failedFiles(const model::Results& results) {
  std::vector<model::FileStatus> failed = results.files;
  std::erase_if(failed, [](const model::FileStatus& file) { return file.error.empty(); });
  return failed;
}

std::vector<model::Finding> findingsAndFailures(const model::Results& results) {
  std::vector<model::Finding> all = results.findings;
  for (const model::FileStatus& file : failedFiles(results))
    all.push_back({.rule = "not-checked",
                   .severity = model::Severity::Error,
                   .message = "this file was not checked: " + file.error,
                   .location = {.file = file.file, .line = 1}});
  return all;
}

} // namespace parcheck::report
