// Which other files of a project the chosen ones need: those that define what their parallel code calls, and
// those that launch their kernels. The text decides, so that no other file is parsed; a wrong guess costs
// only time.
#pragma once

#include "ir/unit.h"

#include <set>
#include <span>
#include <string>

namespace parcheck::cli {

struct Wants {
  std::set<std::pair<std::string, std::string>> definitions; ///< A name, and its class or namespace.
  std::set<std::string> launches;

  [[nodiscard]] bool empty() const { return definitions.empty() && launches.empty(); }
  [[nodiscard]] bool areMetIn(const std::string& file) const;
};

/// What the parallel code of the first `chosen` units lacks, with all the units in view.
Wants wantsOf(std::span<const ir::Unit> units, std::size_t chosen);

} // namespace parcheck::cli
