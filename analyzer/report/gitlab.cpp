// The report as a GitLab Code Quality artifact.
#include "report/identity.h"
#include "report/json_writer.h"
#include "report/report.h"
#include "report/wording.h"

#include <array>

namespace parcheck::report {

void writeGitlab(const Report& report, Sources& sources, llvm::raw_ostream& out) {
  const std::vector<model::Finding> findings = findingsAndFailures(report.results);
  JsonWriter json(out, 2);
  json.array([&] {
    for (const auto& [finding, fingerprint] : llvm::zip(findings, fingerprints(findings, sources)))
      json.object([&] {
        json.text("description", withNotes(finding, sources, "; "));
        json.text("check_name", finding.rule);
        json.text("fingerprint", fingerprint);
        json.text("severity",
                  std::array{"info", "major", "critical"}.at(static_cast<std::size_t>(finding.severity)));
        json.attributeObject("location", [&] {
          json.text("path", sources.path(finding.location.file));
          json.attributeObject("lines", [&] { json.attribute("begin", finding.location.line); });
        });
      });
  });
  out << '\n';
}

} // namespace parcheck::report
