#include "cli/fixes.h"

#include "cli/analysis.h"
#include "rewrite/diff.h"
#include "rewrite/fixer.h"
#include "rewrite/replace_file.h"

namespace parcheck::cli {
namespace {

/// Runs every fault's rule: a fix must not bring in a fault that the user's own choice of rules would miss.
auto recheckOf(const Project& project) {
  return [&project](const report::Texts& texts) -> std::optional<model::Results> {
    const auto units = project.unitsWith(texts);
    if (!units) return std::nullopt;
    const checks::Options options = project.analysisFor({.checks = report::RuleGlobs::defaults()});
    return llvm::expectedToOptional(analyzeApart(*units, options, project.usesCache()));
  };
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

void attachFixes(const Project& project, std::span<model::Finding> findings, report::Sources& sources) {
  if (llvm::any_of(findings, [](const model::Finding& finding) { return !finding.remedies.empty(); }))
    rewrite::attachFixes(findings, recheckOf(project), sources);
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
  if (auto units = project.unitsWith(written)) project.units = std::move(*units);
  return applied;
}

} // namespace parcheck::cli
