#include "cli/check.h"

#include "cli/fixes.h"
#include "cli/output.h"
#include "cli/project.h"
#include "frontend/database.h"

#include <algorithm>

namespace parcheck::cli {
namespace {

constexpr llvm::StringLiteral overview = R"(proves parallel C and C++ safe, or shows a witness of the fault

  parcheck [options] PATH... [-- flags]          check files or folders; never runs the code
  parcheck -p BUILD_DIR [PATH...]                the same, from compile_commands.json
  parcheck confirm [options] PATH... [-- flags]  check, then build and run to test each finding
  parcheck scale [options] -- PROGRAM [ARGS...]  measure speed-up and fit Amdahl's law
  parcheck explain [RULE]                        a rule's page, or the list of rules

Exit status: 0 nothing to report; 1 an error or a warning; 2 wrong usage, or a file that was not checked.
)";

/// Loads the project, and analyses it unless only a dump is wanted.
llvm::Expected<model::Results> examine(Project& project, const CheckOptions& options) {
  if (options.dump == Dump::Commands) return model::Results{};
  const Progress progress(project.commands.size());
  progress.show(0, "");
  project.load(progress);
  if (options.dump != Dump::None) return model::Results{};
  progress.show(project.files.size(), "analysing");
  return project.analyze();
}

void dump(Project& project, Dump stage, llvm::raw_ostream& out) {
  if (stage == Dump::Commands) out << frontend::print(project.commands);
  if (stage == Dump::Model) out << checks::printModel(project.units.decoded(), project.analysis);
  if (stage == Dump::Ir)
    for (const ir::Unit& unit : project.units.decoded()) out << ir::print(unit);
}

llvm::Expected<Exit> check(const CommandLine& line, const CheckOptions& options, AfterCheck afterCheck) {
  auto project = Project::open(line, options);
  if (!project) return project.takeError();
  if (llvm::Error error = refuseToOverwrite(options, project->commands)) return error;
  auto results = examine(*project, options);
  if (!results) return results.takeError();
  report::Sources sources(project->root);
  Exit status = Exit::Clean;
  for (const model::FileStatus& file : project->files)
    if (!file.error.empty()) status = fail(sources.path(file.file) + ": " + file.error);
  if (options.dump != Dump::None) {
    if (llvm::Error error =
            writeFile(options.output, [&](llvm::raw_ostream& out) { dump(*project, options.dump, out); }))
      return error;
    return status;
  }

  if (options.diff) printFixes(*project, sources);
  const Applied applied = options.fix ? applyFixes(*project, sources) : Applied{};
  if (applied.failed) status = Exit::Trouble;
  if (applied.fixes != 0) {
    sources = report::Sources(project->root);
    results = project->analyze();
    if (!results) return results.takeError();
  }
  auto report = project->triage(std::move(*results), sources);
  if (!report) return report.takeError();
  if (!options.writeBaseline.empty())
    if (llvm::Error error = storeBaseline(*report, options.writeBaseline, sources)) return error;
  report->fixed = applied.fixes;
  if (showsFixes(options)) attachFixes(*project, report->results.findings, sources);
  const auto admits = [&](const model::Finding& finding) {
    const auto kept = llvm::expectedToOptional(project->triage({.findings = {finding}}, sources));
    return !kept || std::ranges::count(kept->results.findings, finding.rule, &model::Finding::rule) != 0;
  };
  if (afterCheck)
    if (llvm::Error error =
            afterCheck({report->results, project->units.commands().first(project->units.chosen()), admits}))
      status = fail(std::move(error));
  if (llvm::Error error = writeReport(*report, sources, options)) return error;
  const auto fails = [](const model::Finding& finding) {
    return finding.severity != model::Severity::Remark;
  };
  return std::max(status,
                  std::ranges::any_of(report->results.findings, fails) ? Exit::Findings : Exit::Clean);
}

} // namespace

Exit runCheck(const CommandLine& line, const CheckOptions& options, AfterCheck afterCheck) {
  if (llvm::Error error = options.validate()) return fail(std::move(error));
  llvm::Expected<Exit> status = check(line, options, afterCheck);
  return status ? *status : fail(status.takeError());
}

Exit checkCommand(const CommandLine& line) {
  CheckOptions options;
  return line.parse(overview) ? runCheck(line, options) : Exit::Trouble;
}

} // namespace parcheck::cli
