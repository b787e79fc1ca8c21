// Executes a function symbolically, and gives the model of every region that it reaches.
#pragma once

#include "model/region.h"

#include <memory>

namespace parcheck::exec {

/// Past this many executions of one region, its function is also checked for any arguments.
inline constexpr unsigned maxContexts = 8;

struct Options {
  /// The launch of a kernel that is executed on its own.
  std::optional<std::array<std::int64_t, 3>> grid;
  std::optional<std::array<std::int64_t, 3>> block;
};

std::unique_ptr<model::Run> run(const ir::Program& program, const ir::Routine& root, const Options& options);

} // namespace parcheck::exec
