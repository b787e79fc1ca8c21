// What stays the same about a finding when lines move, the code is indented anew or the checkout is
// elsewhere.
#pragma once

#include "model/finding.h"
#include "report/sources.h"

#include <span>
#include <string>
#include <vector>

namespace parcheck::report {

/// Baselines store these, so a change to how one is made needs a new baseline version.
struct Identity {
  std::string file; ///< From the root, less any leading "../".
  std::string rule;
  std::string function;
  std::string subject;
  std::string code; ///< The finding's line, without white space and comments.

  auto operator<=>(const Identity&) const = default;
};

Identity identify(const model::Finding& finding, Sources& sources);

/// A hash of each finding's identity. Findings with one identity are told apart by their order.
std::vector<std::string> fingerprints(std::span<const model::Finding> findings, Sources& sources);

} // namespace parcheck::report
