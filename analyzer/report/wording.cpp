#include "report/wording.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <algorithm>
#include <array>

namespace parcheck::report {
namespace {

std::string describe(const model::Confirmation& confirmation) {
  constexpr std::array phrases{"confirmed", "not reproduced", "not run"};
  std::string text = phrases.at(static_cast<std::size_t>(confirmation.outcome));
  if (confirmation.outcome != model::Confirmation::Outcome::NotRun && !confirmation.device.empty())
    text += " on the " + llvm::StringRef(confirmation.device).upper();
  return confirmation.evidence.empty() ? text : text + ": " + confirmation.evidence;
}

std::string describe(const model::Remedy& remedy) {
  switch (remedy.kind) {
  case model::Remedy::Kind::Clause: return "give the directive '" + remedy.text + "'";
  case model::Remedy::Kind::Atomic: return "make this update atomic";
  case model::Remedy::Kind::Guard: return remedy.text.empty() ? "" : "guard with 'if (" + remedy.text + ")'";
  case model::Remedy::Kind::CeilGrid: return "round this division up";
  case model::Remedy::Kind::AccessMode: return "make the accessor '" + remedy.text + "'";
  case model::Remedy::Kind::Barrier:
    return "put " + (remedy.text.empty() ? "a barrier" : "'" + remedy.text + "'") +
           " between the two accesses";
  }
  return "";
}

} // namespace

llvm::StringRef name(model::Severity severity) {
  return std::array{"remark", "warning", "error"}.at(static_cast<std::size_t>(severity));
}

llvm::StringRef name(model::Verdict verdict) {
  return std::array{"safe", "safe-if", "unknown", "unsafe"}.at(static_cast<std::size_t>(verdict));
}

llvm::StringRef name(model::Confirmation::Outcome outcome) {
  return std::array{"confirmed", "not-reproduced", "not-run"}.at(static_cast<std::size_t>(outcome));
}

std::string counted(std::size_t count, llvm::StringRef noun) {
  const char* plural = noun.ends_with("x") ? "es" : "s";
  return llvm::formatv("{0} {1}{2}", count, noun, count == 1 ? "" : plural);
}

std::vector<model::Note> notes(const model::Finding& finding) {
  std::vector<model::Note> all = finding.related;
  if (!finding.fixes.empty())
    std::erase_if(all, [](const model::Note& note) { return note.message.starts_with("fix: "); });
  const auto stated = [&](llvm::StringRef words) {
    return std::ranges::any_of(finding.related, [&](const model::Note& note) {
      return llvm::StringRef(note.message).contains(words);
    });
  };
  if (!finding.safeWhen.empty() && !stated(finding.safeWhen))
    all.push_back({finding.location, "safe when " + finding.safeWhen});
  if (finding.fixes.empty() && !finding.remedies.empty() && !stated("fix: "))
    if (const std::string advice = describe(finding.remedies.front()); !advice.empty())
      all.push_back({finding.remedies.front().at, "possible fix: " + advice});
  for (const model::Fix& fix : finding.fixes)
    all.push_back({finding.location, "verified fix: " + fix.description});
  if (finding.confirmation) all.push_back({finding.location, describe(*finding.confirmation)});
  for (model::Note& note : all)
    if (note.location.file.empty()) note.location = finding.location;
  return all;
}

std::string withNotes(const model::Finding& finding, const Sources& sources, llvm::StringRef separator) {
  std::string text = printable(finding.message);
  for (const model::Note& note : notes(finding)) {
    text += separator;
    if (note.location != finding.location) text += printable(sources.position(note.location)) + ": ";
    text += printable(note.message);
  }
  return text;
}

std::string summary(const Report& report) {
  using model::Severity;
  using model::Verdict;
  const model::Results& results = report.results;
  std::vector<std::string> parts;
  for (const Severity severity : {Severity::Error, Severity::Warning, Severity::Remark})
    if (const auto count = std::ranges::count(results.findings, severity, &model::Finding::severity))
      parts.push_back(counted(count, name(severity)));
  if (parts.empty()) parts.emplace_back("No findings");
  const auto confirmed = std::ranges::count_if(results.findings, [](const model::Finding& finding) {
    return finding.confirmation && finding.confirmation->outcome == model::Confirmation::Outcome::Confirmed;
  });
  const auto add = [&](std::size_t count, llvm::StringRef what) {
    if (count != 0) parts.push_back(llvm::formatv("{0} {1}", count, what));
  };
  add(confirmed, "confirmed by a run");
  add(report.fixed, "fixed");
  add(report.suppressed, "suppressed by NOLINT");
  add(report.baselined, "in the baseline");
  if (report.excludedFiles != 0) parts.push_back(counted(report.excludedFiles, "file") + " excluded");
  if (const std::size_t failed = failedFiles(results).size())
    parts.push_back(counted(failed, "file") + " not checked");
  const auto regions = [&](Verdict verdict) {
    return std::ranges::count(results.regions, verdict, &model::RegionVerdict::verdict);
  };
  return llvm::formatv("{0}. {1}: {2} safe, {3} safe under assumptions, {4} unsafe, {5} unknown.",
                       llvm::join(parts, ", "), counted(results.regions.size(), "region"),
                       regions(Verdict::Safe), regions(Verdict::SafeIf), regions(Verdict::Unsafe),
                       regions(Verdict::Unknown));
}

} // namespace parcheck::report
