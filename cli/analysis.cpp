#include "cli/analysis.h"

#include "checks/focus.h"
#include "checks/memo.h"
#include "frontend/cache.h"
#include "frontend/workers.h"
#include "model/finding_fields.h"

#include <llvm/ADT/STLExtras.h>

#include <map>

namespace parcheck::cli {
namespace {

constexpr unsigned secondsForEachFile = 10;
constexpr const char* damaged = "the output of the analysis is damaged";

/// A last resort: the analysis has budgets of its own, which end in `unknown` long before.
frontend::Limits limitsFor(std::size_t units, unsigned jobs) {
  frontend::Limits limits{.worker = "the analysis"};
  limits.mebibytes *= jobs;
  limits.cpuSeconds += secondsForEachFile * units;
  limits.wallSeconds = 0; // It waits for nothing.
  return limits;
}

std::string keyOf(const checks::Options& options) {
  // Binding every option keeps a new one from being left out of the key. The number of jobs changes nothing.
  const auto& [rules, grid, block, gpuArch, multiprocessor, jobs] = options;
  const auto& [threads, blocks, sharedBytes] = multiprocessor;
  return ir::archive(rules, grid, block, gpuArch, threads, blocks, sharedBytes);
}

/// Several units reach a region in a header. It keeps its worst verdict.
model::Results merged(auto parts) {
  std::map<model::Location, model::RegionVerdict> regions;
  std::map<std::pair<model::Location, std::string>, model::Finding> findings;
  for (const model::Results& part : parts) {
    for (const model::RegionVerdict& region : part.regions)
      if (auto& known = regions.try_emplace(region.location, region).first->second;
          known.verdict < region.verdict)
        known = region;
    for (const model::Finding& finding : part.findings)
      findings.try_emplace({finding.location, finding.rule}, finding);
  }
  model::Results all;
  llvm::append_range(all.regions, llvm::make_second_range(regions));
  llvm::append_range(all.findings, llvm::make_second_range(findings));
  return all;
}

} // namespace

std::vector<std::string> keyOf(const Units& units, const checks::Options& options) {
  std::vector<std::string> key{"results", keyOf(options)};
  for (const frontend::StoredUnit& unit : units.stored()) key.push_back(frontend::digest(unit.bytes));
  return key;
}

model::Results Analysis::analyze(std::span<const ir::Unit> units, const checks::Options& options,
                                 const model::Focus& focus) const {
  if (!useCache_ || !focus.empty()) return checks::analyze(units, options, focus);
  const frontend::Cache cache;
  const auto fullKey = [chosen = keyOf(options)](const std::string& key) {
    return std::vector<std::string>{"entry point", chosen, key};
  };
  const auto find = [&](const std::string& key) {
    const auto entry = cache.read(fullKey(key));
    return entry ? std::optional(entry->payload.str()) : std::nullopt;
  };
  const auto store = [&](const std::string& key, const std::string& bytes) {
    cache.write(fullKey(key), bytes, "");
  };
  return checks::analyze(units, options, checks::Memo{find, store});
}

llvm::Expected<model::Results> Analysis::run(Units& units, const checks::Options& options,
                                             const model::Focus& focus) const {
  model::Results results;
  std::optional<frontend::Cache> cache;
  std::vector<std::string> key;
  if (useCache_ && focus.empty()) {
    key = keyOf(units, options);
    if (const auto entry = cache.emplace().read(key); entry && ir::restore(entry->payload, results))
      return results;
  }
  std::optional<llvm::Expected<std::string>> bytes;
  frontend::runInWorkers(
      1, 1, limitsFor(units.size(), options.jobs),
      [&](std::size_t) { return ir::archive(analyze(units.decoded(), options, focus)); },
      [&](std::size_t, llvm::Expected<std::string> output) { bytes.emplace(std::move(output)); });
  if (!*bytes) return bytes->takeError();
  if (!ir::restore(**bytes, results)) return llvm::createStringError(damaged);
  if (cache) {
    cache->write(key, **bytes, "");
    cache->prune();
  }
  return results;
}

std::vector<Analysis::Alone> Analysis::runOnEach(const Units& units, checks::Options options) const {
  const unsigned jobs = std::exchange(options.jobs, 1);
  std::vector<Alone> parts(units.size());
  frontend::runInWorkers(
      units.size(), jobs, limitsFor(1, 1),
      [&](std::size_t index) {
        const ir::Unit unit = units.stored()[index].decode();
        return ir::archive(analyze({&unit, 1}, options, {}));
      },
      [&](std::size_t index, llvm::Expected<std::string> output) {
        if (!output)
          parts[index].error = llvm::toString(output.takeError());
        else if (!ir::restore(*output, parts[index].results))
          parts[index].error = damaged;
      });
  return parts;
}

model::Results Analysis::runOnWhatCanBe(Units& units, const checks::Options& options,
                                        std::span<model::FileStatus> files) const {
  auto results = run(units, options);
  if (results) return std::move(*results);
  const std::string cause = llvm::toString(results.takeError());
  const std::vector<Alone> parts =
      units.size() == 1 ? std::vector{Alone{.error = cause}} : runOnEach(units, options);
  for (std::size_t index = parts.size(); index-- > 0;) {
    if (parts[index].error.empty()) continue;
    if (index < units.chosen())
      std::ranges::find(files, units.commands()[index].file, &model::FileStatus::file)->error =
          parts[index].error;
    units.erase(index);
  }
  if (units.size() < parts.size())
    if (auto rest = llvm::expectedToOptional(run(units, options))) return std::move(*rest);
  llvm::errs() << "parcheck: warning: " + cause + " on the files together, so each was checked alone\n";
  return merged(llvm::map_range(parts, std::mem_fn(&Alone::results)));
}

} // namespace parcheck::cli
