// The report as GitHub Actions workflow commands, which become annotations on a pull request.
#include "report/report.h"
#include "report/wording.h"

#include <llvm/ADT/StringExtras.h>

#include <array>

namespace parcheck::report {
namespace {

std::string escape(llvm::StringRef text, llvm::StringRef special) {
  std::string escaped;
  for (const char byte : validUtf8(text))
    escaped += special.contains(byte) ? "%" + llvm::utohexstr(byte, false, 2) : std::string(1, byte);
  return escaped;
}

} // namespace

void writeGithub(const Report& report, Sources& sources, llvm::raw_ostream& out) {
  for (const model::Finding& finding : findingsAndFailures(report.results)) {
    const model::Location& at = finding.location;
    out << "::" << std::array{"notice", "warning", "error"}.at(static_cast<std::size_t>(finding.severity))
        << " file=" << escape(sources.path(at.file), "%\r\n:,") << ",line=" << at.line
        << ",col=" << sources.text(at.file).charactersBefore(at.line, at.column) + 1
        << ",title=" << finding.rule << "::" << escape(withNotes(finding, sources, "\n"), "%\r\n") << '\n';
  }
  out << summary(report) << '\n';
}

} // namespace parcheck::report
