#include "report/triage.h"

#include "report/baseline.h"
#include "report/nolint.h"
#include "report/rule_pages.h"

#include <llvm/ADT/STLExtras.h>

namespace parcheck::report {
namespace {

struct FileResults {
  std::vector<model::Finding> findings;
  std::vector<model::RegionVerdict> regions;
};

/// By location, and otherwise in the order given.
template <typename Item> void sortByPlace(std::vector<Item>& items) {
  std::multimap<std::tuple<std::string, unsigned, unsigned>, Item> sorted;
  for (const Item& item : items)
    sorted.emplace(std::tuple(item.location.file, item.location.line, item.location.column), item);
  items.clear();
  llvm::append_range(items, llvm::make_second_range(sorted));
}

model::Finding unknownRegion(const model::RegionVerdict& region) {
  return {.rule = unknownRegionRule.str(),
          .message = "this " + region.kind + " was proved neither safe nor unsafe",
          .location = region.location,
          .related = region.reasons,
          .region = region.location,
          .function = region.function};
}

/// What is wrong with a comment that suppressed nothing. Empty where it may be meant for another tool, or for
/// a rule that did not run.
std::string whyUnused(const Nolint& comment, const Settings& settings) {
  const std::vector<llvm::StringRef> rules = allRules();
  for (const auto& [pattern, positive] : comment.rules.globs()) {
    if (!positive || pattern.starts_with('*')) continue;
    const RuleGlobs glob(pattern);
    const auto named = [&](llvm::StringRef rule) { return glob.contains(rule); };
    const auto ran = [&](llvm::StringRef rule) {
      return named(rule) && (rule == unknownRegionRule ? settings.strict : settings.checks.contains(rule));
    };
    const auto near = [&](llvm::StringRef rule) { return rule.edit_distance(pattern) <= 2; };
    if (llvm::any_of(rules, ran)) return "this comment suppresses no finding of '" + pattern + "'";
    if (llvm::none_of(rules, named) && llvm::any_of(rules, near))
      return "this comment names no rule with '" + pattern + "'" + didYouMean(pattern, rules);
  }
  return "";
}

unsigned suppress(std::vector<model::Finding>& findings, const std::vector<Nolint>& comments,
                  const Settings& settings) {
  std::set<const Nolint*> used;
  std::vector<model::Finding> kept;
  for (model::Finding& finding : findings) {
    bool suppressed = false;
    for (const Nolint& comment : comments) {
      if (!comment.reaches(finding)) continue;
      used.insert(&comment);
      suppressed |= comment.closed;
      if (!comment.closed)
        finding.related.push_back(
            {comment.location, "this block has no effect: nothing ends it with the same list"});
    }
    if (!suppressed) kept.push_back(std::move(finding));
  }
  const unsigned count = findings.size() - kept.size();
  for (const Nolint& comment : comments)
    if (settings.reportUnusedNolint && !used.contains(&comment))
      if (std::string why = whyUnused(comment, settings); !why.empty())
        kept.push_back(
            {.rule = unusedNolintRule.str(), .message = std::move(why), .location = comment.location});
  findings = std::move(kept);
  return count;
}

} // namespace

llvm::Expected<Report> triage(model::Results results, const std::set<std::string>& checkedFiles,
                              SettingsFinder& settings, Sources& sources) {
  std::map<std::string, FileResults> byFile;
  for (const std::string& file : checkedFiles) byFile.try_emplace(file);
  for (const model::Finding& finding : results.findings)
    byFile[finding.location.file].findings.push_back(finding);
  for (model::RegionVerdict& region : results.regions) {
    // An unsafe region's doubts matter only to the verification of its fixes.
    if (region.verdict != model::Verdict::Unknown) region.reasons.clear();
    byFile[region.location.file].regions.push_back(region);
  }

  Report report{.results = {.files = std::move(results.files)}};
  for (auto& [file, found] : byFile) {
    auto own = settings.find(file);
    if (!own) return own.takeError();
    if (own->excluded(file)) continue;
    std::erase_if(found.findings,
                  [&](const model::Finding& each) { return !own->checks.contains(each.rule); });
    for (const model::RegionVerdict& region : found.regions)
      if (own->strict && region.verdict == model::Verdict::Unknown)
        found.findings.push_back(unknownRegion(region));
    if (!found.findings.empty() || own->reportUnusedNolint)
      report.suppressed += suppress(found.findings, findNolints(file, sources.text(file)), *own);
    for (model::Finding& finding : found.findings)
      for (const auto& [rules, severity] : own->severities)
        if (rules.contains(finding.rule)) finding.severity = severity;
    llvm::append_range(report.results.findings, found.findings);
    llvm::append_range(report.results.regions, found.regions);
  }
  sortByPlace(report.results.findings);
  return report;
}

llvm::Error applyBaselines(Report& report, SettingsFinder& settings, Sources& sources) {
  std::map<std::string, std::vector<model::Finding>> byBaseline;
  for (model::Finding& finding : std::exchange(report.results.findings, {})) {
    auto own = settings.find(finding.location.file);
    if (!own) return own.takeError();
    byBaseline[own->baseline.value_or("")].push_back(std::move(finding));
  }
  for (auto& [file, findings] : byBaseline) {
    auto baseline = file.empty() ? Baseline{} : readBaseline(file);
    if (!baseline) return baseline.takeError();
    report.baselined += removeKnown(*baseline, findings, sources);
    llvm::append_range(report.results.findings, findings);
  }
  sortByPlace(report.results.findings);
  return llvm::Error::success();
}

} // namespace parcheck::report
