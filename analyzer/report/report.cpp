#include "report/report.h"

namespace parcheck::report {

std::vector<model::FileStatus> failedFiles(const model::Results& results) {
  std::vector<model::FileStatus> failed = results.files;
  std::erase_if(failed, [](const model::FileStatus& file) { return file.error.empty(); });
  return failed;
}

} // namespace parcheck::report
