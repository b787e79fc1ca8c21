#include "cli/fixes.h"

#include "cli/analysis.h"
#include "frontend/cache.h"
#include "frontend/database.h"
#include "model/finding_fields.h"
#include "rewrite/diff.h"
#include "rewrite/fixer.h"
#include "rewrite/replace_file.h"

namespace parcheck::cli {
namespace {

/// Every fault's rule: a fix must not bring in a fault that the user's own choice of rules would miss.
checks::Options optionsForFixes(const Project& project) {
  report::RuleGlobs rules = report::RuleGlobs::defaults();
  rules.append(report::RuleGlobs("perf-accessor-mode")); // The one piece of advice that has a fix.
  return project.analysisFor({.checks = rules});
}

auto recheckOf(Project& project) {
  return [&project](const report::Texts& texts, const model::Focus& focus) -> std::optional<model::Results> {
    auto patched = project.unitsWith(texts);
    if (!patched) return std::nullopt;
    project.swapIn(*patched);
    project.units.decoded(); // Here they are kept for the next patch, which in the worker they would not be.
    auto results = Analysis(project.usesCache()).run(project.units, optionsForFixes(project), focus);
    project.swapIn(*patched);
    return llvm::expectedToOptional(std::move(results));
  };
}

/// Whether a patch compiles depends on more of the text than the units keep.
std::vector<std::string> keyOfFixes(const Project& project, std::span<const model::Finding> findings,
                                    report::Sources& sources) {
  std::vector<std::string> key = keyOf(project.units, optionsForFixes(project));
  key.insert(key.end(), {"fixes", ir::archive(findings), frontend::print(project.units.commands())});
  for (const std::string& file : project.units.files(project.units.size()))
    key.push_back(frontend::digest(sources.text(file).bytes()));
  return key;
}

rewrite::Mended mendAll(Project& project, report::Sources& sources) {
  const auto reported = [&](const model::Results& results, const report::Texts& texts) {
    report::Sources patched(project.root, texts);
    // Settings that cannot be read leave nothing to fix, and end the run when it comes to report.
    return llvm::expectedToOptional(project.triage(results, patched))
        .value_or(report::Report{})
        .results.findings;
  };
  return rewrite::mendAll(recheckOf(project), reported, sources);
}

} // namespace

void attachFixes(Project& project, std::span<model::Finding> findings, report::Sources& sources) {
  if (llvm::all_of(findings, [](const model::Finding& finding) { return finding.remedies.empty(); })) return;
  if (!project.usesCache()) return rewrite::attachFixes(findings, recheckOf(project), sources);
  const frontend::Cache cache;
  const std::vector<std::string> key = keyOfFixes(project, findings, sources);
  std::vector<model::Finding> known;
  if (const auto entry = cache.read(key); entry && ir::restore(entry->payload, known)) {
    llvm::copy(known, findings.begin());
    return;
  }
  rewrite::attachFixes(findings, recheckOf(project), sources);
  cache.write(key, ir::archive(findings), "");
}

void printFixes(Project& project, report::Sources& sources) {
  for (const auto& [file, text] : mendAll(project, sources).texts)
    llvm::outs() << rewrite::unifiedDiff(sources.path(file), sources.text(file).bytes(), text);
  llvm::outs().flush();
}

Applied applyFixes(Project& project, report::Sources& sources) {
  Applied applied;
  rewrite::Mended mended = mendAll(project, sources);
  report::Texts written;
  for (const auto& [file, text] : mended.texts) {
    if (llvm::Error error = rewrite::replaceFile(file, sources.text(file).bytes(), text)) {
      fail("cannot fix " + sources.path(file) + ": " + llvm::toString(std::move(error)));
      applied.failed = true;
      continue;
    }
    written[file] = text;
    for (const model::Note& fix : mended.fixes) {
      if (fix.location.file != file) continue;
      llvm::errs() << report::printable(sources.position(fix.location) + ": fixed: " + fix.message) + "\n";
      ++applied.fixes;
    }
  }
  if (auto patched = project.unitsWith(written)) project.swapIn(*patched);
  return applied;
}

} // namespace parcheck::cli
