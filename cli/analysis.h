// Runs the analysis in a worker process under limits, and keeps its results in the cache.
#pragma once

#include "checks/analyze.h"
#include "cli/units.h"
#include "model/focus.h"

#include <llvm/Support/Error.h>

namespace parcheck::cli {

/// What the results of an analysis depend on, as a key for the cache.
std::vector<std::string> keyOf(const Units& units, const checks::Options& options);

/// It forks, so use it while no other thread runs.
class Analysis {
public:
  explicit Analysis(bool useCache) : useCache_(useCache) {}
  virtual ~Analysis() = default;

  /// Fails where the analysis crashes or passes a limit.
  llvm::Expected<model::Results> run(Units& units, const checks::Options& options,
                                     const model::Focus& focus = {}) const;
  /// Where that fails, the units that make it fail alone are dropped, with their errors left in `files`, and
  /// the rest are analysed again.
  model::Results runOnWhatCanBe(Units& units, const checks::Options& options,
                                std::span<model::FileStatus> files) const;

protected:
  /// What a worker does.
  [[nodiscard]] virtual model::Results
  analyze(std::span<const ir::Unit> units, const checks::Options& options, const model::Focus& focus) const;

private:
  struct Alone {
    model::Results results;
    std::string error;
  };

  /// Analyses each unit as a program of its own.
  std::vector<Alone> runOnEach(const Units& units, checks::Options options) const;

  bool useCache_;
};

} // namespace parcheck::cli
