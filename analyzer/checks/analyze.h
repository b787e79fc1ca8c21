// The analysis as a whole: lowered units in, findings and verdicts out.
#pragma once

#include "ir/unit.h"
#include "model/finding.h"
#include "model/multiprocessor.h"

#include <array>
#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <string>

namespace parcheck::checks {

struct Options {
  std::set<std::string, std::less<>> rules; ///< The enabled rules, by full name.
  /// The launch of kernels that have none in view.
  std::optional<std::array<std::int64_t, 3>> grid;
  std::optional<std::array<std::int64_t, 3>> block;
  unsigned gpuArch = 0; ///< 90 for sm_90; 0 allows what any current device does.
  model::Multiprocessor multiprocessor;
  unsigned jobs = 1;
};

/// Checks the units as one program: each sees the functions that the others define. Findings and regions
/// come once each, ordered by location; `files` is left to the caller.
model::Results analyze(std::span<const ir::Unit> units, const Options& options);

/// The form that `--dump=model` prints: every region's events.
std::string printModel(std::span<const ir::Unit> units, const Options& options);

} // namespace parcheck::checks
