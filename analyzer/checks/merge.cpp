#include "checks/merge.h"

#include <llvm/ADT/STLExtras.h>

namespace parcheck::checks {

using namespace model;

namespace {

template <class T> void unite(std::vector<T>& into, const std::vector<T>& items) {
  for (const T& item : items)
    if (!llvm::is_contained(into, item)) into.push_back(item);
}

bool isFault(const Finding& finding) { return finding.severity != Severity::Remark; }

bool sameMistake(const Finding& a, const Finding& b) {
  // Advice neither hides a fault nor stands for one.
  if (a.rule != b.rule && (a.rule.starts_with("perf-") || b.rule.starts_with("perf-"))) return false;
  const bool sameFamily =
      a.rule == b.rule || (a.rule.ends_with("bounds-check") || a.rule.ends_with("of-bounds")) ==
                              (b.rule.ends_with("bounds-check") || b.rule.ends_with("of-bounds"));
  return (a.location == b.location && sameFamily) ||
         (a.rule == b.rule && !a.subject.empty() && a.subject == b.subject);
}

} // namespace

void Merger::add(const Outcome& outcome) {
  const auto [entry, isNew] = regions_.try_emplace(outcome.verdict.location, outcome.verdict);
  unite(entry->second.assumptions, outcome.verdict.assumptions);
  unite(entry->second.reasons, outcome.verdict.reasons);
  unite(entry->second.details, outcome.verdict.details);
  if (outcome.roundSize) lucky_.emplace(outcome.verdict.location, outcome.launcher);
  if (outcome.launcher) launched_.insert(outcome.verdict.location);
  const bool guessed = !outcome.launcher && outcome.routine && outcome.routine->function->kernel &&
                       outcome.routine->addressTaken;
  for (const Finding& finding : llvm::concat<const Finding>(outcome.findings, outcome.advice))
    if (guessed && finding.severity == Severity::Warning)
      guesses_.push_back(finding);
    else
      addFinding(finding);
}

void Merger::settleGuesses() {
  for (const Finding& finding : guesses_)
    if (launched_.contains(finding.region))
      unite(regions_.at(finding.region).reasons,
            {{finding.location, "the kernel's address may reach a launch that is not in view, and for some "
                                "launches: " +
                                    finding.message}});
    else
      addFinding(finding);
}

void Merger::addFinding(const Finding& finding) {
  std::vector<Finding>& known = findings_[finding.region];
  const auto twin = llvm::find_if(known, [&](const Finding& other) { return sameMistake(finding, other); });
  if (twin == known.end())
    known.push_back(finding);
  else if (finding.severity > twin->severity)
    *twin = finding;
}

void Merger::addGeneral(const Outcome& outcome) {
  std::vector<Finding>& known = findings_[outcome.verdict.location];
  for (const Finding& general : outcome.findings) {
    const bool ofTail = general.rule.ends_with("missing-bounds-check") ||
                        general.rule.ends_with("incomplete-coverage") ||
                        general.rule.ends_with("barrier-divergence");
    if (ofTail && lucky_.contains({general.region, outcome.launcher}) && llvm::none_of(known, isFault))
      known.push_back(general);
    if (general.safeWhen.empty()) continue;
    // The caller's constants made a dependence of what is, in the function itself, a condition on a
    // parameter.
    for (Finding& finding : known) {
      if (finding.subject != general.subject || !finding.rule.ends_with("loop-carried-dependence")) continue;
      finding.rule = general.rule;
      finding.message = general.message + ", as it is in a call here";
      finding.safeWhen = general.safeWhen;
      finding.related.insert(finding.related.begin() + 1, general.related[1]);
    }
  }
}

void Merger::addUnreached(RegionVerdict verdict) {
  verdict.reasons.push_back({verdict.location, "no path that was followed reaches this region"});
  regions_.try_emplace(verdict.location, std::move(verdict));
}

void Merger::dropProof(const Location& region) {
  if (const auto known = regions_.find(region);
      known != regions_.end() && known->second.reasons.empty() && llvm::none_of(findings_[region], isFault))
    regions_.erase(known);
}

Results Merger::results() {
  settleGuesses();
  Results results;
  for (auto& [location, region] : regions_) {
    std::vector<Finding>& findings = findings_[location];
    // A guard that lets one thread too many through also seems to want one more than the grid has.
    if (llvm::any_of(findings,
                     [](const Finding& finding) { return finding.rule.ends_with("missing-bounds-check"); }))
      llvm::erase_if(findings, [](const Finding& finding) {
        return finding.rule.ends_with("incomplete-coverage") && finding.severity != Severity::Error;
      });
    region.verdict = llvm::any_of(findings, isFault) ? Verdict::Unsafe
                     : !region.reasons.empty()       ? Verdict::Unknown
                     : region.assumptions.empty()    ? Verdict::Safe
                                                     : Verdict::SafeIf;
    if (region.verdict != Verdict::SafeIf) region.assumptions.clear();
    llvm::sort(region.assumptions);
    results.regions.push_back(std::move(region));
    llvm::append_range(results.findings, findings);
  }
  for (Finding& finding : results.findings) finding.rule = publicName(finding.rule);
  // One access that several regions race on is one mistake, whatever each calls it.
  const auto key = [](const Finding& finding) {
    const llvm::StringRef name = llvm::StringRef(finding.rule).split('-').second;
    return std::tuple<const Location&, llvm::StringRef>(
        finding.location,
        llvm::is_contained(raceRules, std::string_view(name)) ? llvm::StringRef() : finding.rule);
  };
  llvm::sort(results.findings, [&](const Finding& a, const Finding& b) {
    return std::tuple(key(a), b.severity, a.rule, a.region) <
           std::tuple(key(b), a.severity, b.rule, b.region);
  });
  results.findings.erase(
      llvm::unique(results.findings, [&](const Finding& a, const Finding& b) { return key(a) == key(b); }),
      results.findings.end());
  return results;
}

} // namespace parcheck::checks
