#include "cli/check.h"

#include "frontend/load.h"
#include "model/rules.h"
#include "report/report.h"
#include "report/rule_globs.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Process.h>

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

bool useColour(const CheckOptions& options) {
  if (options.colour != Colour::Auto) return options.colour == Colour::Always;
  return options.output == "-" && llvm::sys::Process::GetEnv("NO_COLOR").value_or("").empty() &&
         llvm::sys::Process::StandardOutHasColors();
}

} // namespace

Exit runCheck(const CommandLine& line, const CheckOptions& options, AfterCheck afterCheck) {
  if (options.paths.empty() && options.database.empty())
    return fail(
        "no files to check; name files or folders, or a build folder with -p (see 'parcheck --help')");
  auto analysis = options.analysis();
  if (!analysis) return fail(analysis.takeError());
  report::RuleGlobs asked;
  report::RuleGlobs enabled("*,-perf-*");
  for (const std::string& list : options.checks) {
    asked.append(list);
    enabled.append(list);
  }
  if (llvm::Error error = asked.validate()) return fail(std::move(error));
  for (const std::string_view rule : model::ruleNames())
    if (enabled.contains(rule)) analysis->rules.emplace(rule);

  auto found =
      frontend::findCommands({{options.paths.begin(), options.paths.end()}, options.database, line.rest()});
  if (!found) return fail(found.takeError());
  if (options.dump == Dump::Commands) {
    llvm::outs() << frontend::print(*found);
    return Exit::Clean;
  }
  llvm::SmallString<128> root;
  if (const std::error_code error = llvm::sys::fs::real_path(".", root))
    return fail("cannot find the working directory: " + error.message());
  report::Sources sources(root.str().str());

  std::vector<frontend::Command> commands;
  std::vector<ir::Unit> units;
  std::vector<model::FileStatus> files;
  auto loaded = frontend::load(
      *found, {.jobs = analysis->jobs, .useCache = !options.noCache, .fullParse = options.fullParse});
  for (auto [command, each] : llvm::zip(*found, loaded)) {
    files.push_back({command.file, each.error});
    if (!each.unit) {
      fail(sources.path(command.file) + ": " + each.error);
      continue;
    }
    commands.push_back(command);
    units.push_back(std::move(*each.unit));
  }
  bool trouble = units.size() != files.size();
  if (options.dump != Dump::None) {
    if (options.dump == Dump::Model) llvm::outs() << checks::printModel(units, *analysis);
    if (options.dump == Dump::Ir)
      for (const ir::Unit& unit : units) llvm::outs() << ir::print(unit);
    return trouble ? Exit::Trouble : Exit::Clean;
  }

  report::Report report{.results = checks::analyze(units, *analysis)};
  report.results.files = std::move(files);
  if (afterCheck)
    if (llvm::Error error = afterCheck({report.results, commands, units, *analysis})) {
      fail(std::move(error));
      trouble = true;
    }
  if (llvm::Error error = llvm::writeToOutput(options.output, [&](llvm::raw_ostream& out) {
        if (options.format == Format::Json)
          report::writeJson(report, sources, out);
        else
          report::writeText(report, sources, {options.verdicts, useColour(options)}, out);
        return llvm::Error::success();
      }))
    return fail(std::move(error));
  if (trouble) return Exit::Trouble;
  const bool faults = std::ranges::any_of(report.results.findings, [](const auto& finding) {
    return finding.severity != model::Severity::Remark;
  });
  const bool unknown = llvm::is_contained(
      llvm::map_range(report.results.regions, [](const auto& region) { return region.verdict; }),
      model::Verdict::Unknown);
  return faults || (options.strict && unknown) ? Exit::Findings : Exit::Clean;
}

Exit checkCommand(const CommandLine& line) {
  CheckOptions options;
  return line.parse(overview) ? runCheck(line, options) : Exit::Trouble;
}

} // namespace parcheck::cli
