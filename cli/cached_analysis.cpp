#include "cli/cached_analysis.h"

#include "frontend/cache.h"
#include "model/finding_fields.h"

namespace parcheck::cli {

model::Results analyzeCached(std::span<const ir::Unit> units, const checks::Options& options) {
  // Binding every option keeps a new one from being left out of the key. The number of jobs changes nothing.
  const auto& [rules, grid, block, gpuArch, multiprocessor, jobs] = options;
  const auto& [threads, blocks, sharedBytes] = multiprocessor;
  std::vector<std::string> key{"results",
                               ir::archive(rules, grid, block, gpuArch, threads, blocks, sharedBytes)};
  for (const ir::Unit& unit : units) key.push_back(frontend::digest(ir::serialize(unit)));
  const frontend::Cache cache;
  model::Results results;
  if (const auto entry = cache.read(key); entry && ir::restore(entry->payload, results)) return results;
  results = checks::analyze(units, options);
  cache.write(key, ir::archive(results), "");
  cache.prune();
  return results;
}

} // namespace parcheck::cli
