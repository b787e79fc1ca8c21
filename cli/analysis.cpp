#include "cli/analysis.h"

#include "frontend/cache.h"
#include "frontend/workers.h"
#include "model/finding_fields.h"

namespace parcheck::cli {
namespace {

constexpr unsigned secondsForEachFile = 10;

/// A last resort: the analysis has budgets of its own, which end in `unknown` long before.
frontend::Limits limitsFor(std::size_t units, unsigned jobs) {
  frontend::Limits limits{.worker = "the analysis"};
  limits.mebibytes *= jobs;
  limits.cpuSeconds += secondsForEachFile * units;
  limits.wallSeconds = 0; // It waits for nothing.
  return limits;
}

std::vector<std::string> keyOf(std::span<const ir::Unit> units, const checks::Options& options) {
  // Binding every option keeps a new one from being left out of the key. The number of jobs changes nothing.
  const auto& [rules, grid, block, gpuArch, multiprocessor, jobs] = options;
  const auto& [threads, blocks, sharedBytes] = multiprocessor;
  std::vector<std::string> key{"results",
                               ir::archive(rules, grid, block, gpuArch, threads, blocks, sharedBytes)};
  for (const ir::Unit& unit : units) key.push_back(frontend::digest(ir::serialize(unit)));
  return key;
}

} // namespace

llvm::Expected<model::Results> analyzeApart(std::span<const ir::Unit> units, const checks::Options& options,
                                            bool useCache) {
  model::Results results;
  std::optional<frontend::Cache> cache;
  std::vector<std::string> key;
  if (useCache) {
    key = keyOf(units, options);
    if (const auto entry = cache.emplace().read(key); entry && ir::restore(entry->payload, results))
      return results;
  }
  std::optional<llvm::Expected<std::string>> bytes;
  frontend::runInWorkers(
      1, 1, limitsFor(units.size(), options.jobs),
      [&](std::size_t) { return ir::archive(checks::analyze(units, options)); },
      [&](std::size_t, llvm::Expected<std::string> output) { bytes.emplace(std::move(output)); });
  if (!*bytes) return bytes->takeError();
  if (!ir::restore(**bytes, results)) return llvm::createStringError("the analysis gave damaged output");
  if (cache) {
    cache->write(key, **bytes, "");
    cache->prune();
  }
  return results;
}

std::vector<std::string> failuresAlone(std::span<const ir::Unit> units, checks::Options options) {
  const unsigned jobs = std::exchange(options.jobs, 1);
  std::vector<std::string> failures(units.size());
  frontend::runInWorkers(
      units.size(), jobs, limitsFor(1, 1),
      [&](std::size_t index) { return ir::archive(checks::analyze(units.subspan(index, 1), options)); },
      [&](std::size_t index, llvm::Expected<std::string> output) {
        if (!output) failures[index] = llvm::toString(output.takeError());
      });
  return failures;
}

} // namespace parcheck::cli
