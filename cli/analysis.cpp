#include "cli/analysis.h"

#include "checks/focus.h"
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

} // namespace

std::vector<std::string> keyOf(std::span<const ir::Unit> units, const checks::Options& options) {
  // Binding every option keeps a new one from being left out of the key. The number of jobs changes nothing.
  const auto& [rules, grid, block, gpuArch, multiprocessor, jobs] = options;
  const auto& [threads, blocks, sharedBytes] = multiprocessor;
  std::vector<std::string> key{"results",
                               ir::archive(rules, grid, block, gpuArch, threads, blocks, sharedBytes)};
  for (const ir::Unit& unit : units) key.push_back(frontend::digest(ir::serialize(unit)));
  return key;
}

llvm::Expected<model::Results> analyzeApart(std::span<const ir::Unit> units, const checks::Options& options,
                                            bool useCache, const model::Focus& focus) {
  model::Results results;
  std::optional<frontend::Cache> cache;
  std::vector<std::string> key;
  if (useCache && focus.empty()) {
    key = keyOf(units, options);
    if (const auto entry = cache.emplace().read(key); entry && ir::restore(entry->payload, results))
      return results;
  }
  std::optional<llvm::Expected<std::string>> bytes;
  frontend::runInWorkers(
      1, 1, limitsFor(units.size(), options.jobs),
      [&](std::size_t) { return ir::archive(checks::analyze(units, options, focus)); },
      [&](std::size_t, llvm::Expected<std::string> output) { bytes.emplace(std::move(output)); });
  if (!*bytes) return bytes->takeError();
  if (!ir::restore(**bytes, results)) return llvm::createStringError(damaged);
  if (cache) {
    cache->write(key, **bytes, "");
    cache->prune();
  }
  return results;
}

Separately analyzeSeparately(std::span<const ir::Unit> units, checks::Options options) {
  const unsigned jobs = std::exchange(options.jobs, 1);
  Separately all{.failures = std::vector<std::string>(units.size())};
  std::vector<model::Results> parts(units.size());
  frontend::runInWorkers(
      units.size(), jobs, limitsFor(1, 1),
      [&](std::size_t index) { return ir::archive(checks::analyze(units.subspan(index, 1), options)); },
      [&](std::size_t index, llvm::Expected<std::string> output) {
        if (!output)
          all.failures[index] = llvm::toString(output.takeError());
        else if (!ir::restore(*output, parts[index]))
          all.failures[index] = damaged;
      });
  // Several units reach a region in a header. It keeps its worst verdict.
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
  llvm::append_range(all.results.regions, llvm::make_second_range(regions));
  llvm::append_range(all.results.findings, llvm::make_second_range(findings));
  return all;
}

} // namespace parcheck::cli
