#include "cli/project.h"

#include "cli/analysis.h"
#include "cli/neighbours.h"
#include "frontend/paths.h"
#include "frontend/scan.h"
#include "model/rules.h"
#include "report/baseline.h"
#include "report/triage.h"

#include <llvm/ADT/STLExtras.h>

namespace parcheck::cli {

llvm::Expected<Project> Project::open(const CommandLine& line, const CheckOptions& options) {
  auto settings = options.settings();
  if (!settings) return settings.takeError();
  auto analysis = options.analysis();
  if (!analysis) return analysis.takeError();
  auto shard = options.chosenShard();
  if (!shard) return shard.takeError();

  Project project(std::move(*settings));
  project.root = frontend::realPath(options.root);
  project.analysis = std::move(*analysis);
  project.loading_ = {
      .jobs = options.jobCount(), .useCache = !options.noCache, .fullParse = options.fullParse};
  frontend::Inputs& inputs = project.inputs_;
  inputs = {{options.paths.begin(), options.paths.end()}, options.database, line.rest()};
  llvm::append_range(inputs.flags, options.extraFlags);
  project.hasNeighbours_ = shard->count > 1 || (!inputs.database.empty() && !inputs.paths.empty());
  auto found = frontend::findCommands(inputs);
  if (!found) return found.takeError();
  if (llvm::Error error = project.choose(std::move(*found), *shard)) return error;
  return project;
}

llvm::Error Project::choose(std::vector<frontend::Command> found, Shard shard) {
  std::set<unsigned> architectures;
  std::set<std::string> baselines{""};
  unsigned position = 0;
  for (frontend::Command& command : found) {
    auto own = settings.find(command.file);
    if (!own) return own.takeError();
    if (own->excluded(command.file)) {
      ++excluded_;
      continue;
    }
    // A baseline that cannot be read is better told now than after a long run.
    if (own->baseline && baselines.insert(*own->baseline).second)
      if (llvm::Error error = report::readBaseline(*own->baseline).takeError()) return error;
    frontend::addFlags(command, own->flags, own->folder);
    if (command.language == frontend::Language::Cuda) architectures.insert(command.gpuArch);
    if (position++ % shard.count != shard.number - 1) continue;
    if (commands.empty()) analysis = analysisFor(*own);
    commands.push_back(std::move(command));
  }
  if (analysis.gpuArch == 0 && architectures.size() == 1) analysis.gpuArch = *architectures.begin();
  return llvm::Error::success();
}

void Project::load(const Progress& progress) {
  const report::Sources sources(root);
  frontend::LoadOptions options = loading_;
  options.progress = [&](std::size_t finished, const frontend::Command& command) {
    progress.show(finished, sources.path(command.file));
  };
  for (auto [command, loaded] : llvm::zip(commands, frontend::load(commands, options))) {
    files.push_back({command.file, loaded.error});
    if (loaded.unit) units.add(command, std::move(*loaded.unit), /*isChosen=*/true);
  }
  if (hasNeighbours_) loadNeighbours();
}

std::vector<frontend::Command> Project::findNeighbours() {
  frontend::Inputs inputs = inputs_;
  if (!inputs.database.empty()) inputs.paths.clear();
  std::set<std::string> chosen;
  for (const model::FileStatus& file : files) chosen.insert(file.file);
  std::vector<frontend::Command> neighbours;
  if (auto all = llvm::expectedToOptional(frontend::findCommands(inputs)))
    for (frontend::Command& command : *all) {
      auto own = settings.find(command.file);
      if (llvm::errorToBool(own.takeError()) || own->excluded(command.file) || !command.error.empty() ||
          chosen.contains(command.file))
        continue;
      frontend::addFlags(command, own->flags, own->folder);
      neighbours.push_back(std::move(command));
    }
  return neighbours;
}

void Project::loadNeighbours() {
  std::optional<std::vector<frontend::Command>> rest;
  for (Wants wants; !(wants = wantsOf(units.decoded(), units.chosen())).empty();) {
    if (!rest) rest = findNeighbours();
    std::vector<frontend::Command> needed;
    std::erase_if(*rest, [&](const frontend::Command& command) {
      return wants.areMetIn(command.file) && (needed.push_back(command), true);
    });
    if (needed.empty()) break;
    // One that does not parse stays out of view, and is reported by the run that chooses it.
    for (auto [command, loaded] : llvm::zip(needed, frontend::load(needed, loading_)))
      if (loaded.unit) units.add(command, std::move(*loaded.unit), /*isChosen=*/false);
  }
}

std::optional<Project::Patched> Project::unitsWith(const report::Texts& replacements) const {
  Patched patched;
  std::vector<frontend::Command> stale;
  for (const auto& [index, unit] : llvm::enumerate(units.stored()))
    if (llvm::any_of(unit.files, [&](const std::string& file) { return replacements.contains(file); })) {
      stale.push_back(units.commands()[index]);
      patched.try_emplace(index);
    }
  frontend::LoadOptions options = loading_;
  for (const auto& [file, text] : replacements)
    options.replacements[file] = frontend::withChevronsJoined(text).value_or(text);
  for (auto [place, loaded] : llvm::zip(patched, frontend::load(stale, options))) {
    if (!loaded.unit) return std::nullopt;
    place.second = std::move(*loaded.unit);
  }
  return patched;
}

void Project::swapIn(Patched& patched) {
  for (auto& [index, unit] : patched) units.exchange(index, unit);
}

checks::Options Project::analysisFor(const report::Settings& own) const {
  checks::Options options = analysis;
  options.multiprocessor = own.multiprocessor;
  options.rules.clear();
  for (const std::string_view rule : model::ruleNames())
    if (own.checks.contains(rule)) options.rules.emplace(rule);
  return options;
}

llvm::Expected<model::Results> Project::analyze() {
  const auto run = [&](const checks::Options& options) {
    return Analysis(usesCache()).runOnWhatCanBe(units, options, files);
  };
  // Nearly always there is one set of rules, and so one analysis.
  std::map<std::pair<decltype(analysis.rules), model::Multiprocessor>, model::Results> byRules;
  const model::Results& first = byRules[{analysis.rules, analysis.multiprocessor}] = run(analysis);
  std::set<std::string> seen;
  for (const model::Finding& finding : first.findings) seen.insert(finding.location.file);
  for (const model::RegionVerdict& region : first.regions) seen.insert(region.location.file);
  seen.merge(ownFiles());

  model::Results all;
  for (const std::string& file : seen) {
    auto own = settings.find(file);
    if (!own) return own.takeError();
    const checks::Options options = analysisFor(*own);
    const auto [results, fresh] = byRules.try_emplace({options.rules, options.multiprocessor});
    if (fresh) results->second = run(options);
    const auto inFile = [&](const auto& each) { return each.location.file == file; };
    llvm::append_range(all.findings, llvm::make_filter_range(results->second.findings, inFile));
    llvm::append_range(all.regions, llvm::make_filter_range(results->second.regions, inFile));
  }
  return all;
}

std::set<std::string> Project::ownFiles() const {
  const report::Sources sources(root);
  std::set<std::string> own;
  for (const auto& [command, unit] : llvm::zip(units.commands().first(units.chosen()), units.stored()))
    for (const std::string& file : unit.files)
      if (file == command.file || sources.path(file) != file) own.insert(file);
  return own;
}

llvm::Expected<report::Report> Project::triage(model::Results results, report::Sources& sources) {
  results.files = files;
  if (units.chosen() < units.size()) { // A neighbour has a run of its own.
    const std::set<std::string> read = units.files(units.chosen());
    std::erase_if(results.regions, [&](const auto& region) { return !read.contains(region.location.file); });
    std::erase_if(results.findings, [&](const model::Finding& finding) {
      return !read.contains(finding.location.file) && !read.contains(finding.region.file);
    });
  }
  auto report = report::triage(std::move(results), ownFiles(), settings, sources);
  if (!report) return report;
  if (llvm::Error error = report::applyBaselines(*report, settings, sources)) return error;
  report->excludedFiles = excluded_;
  return report;
}

} // namespace parcheck::cli
