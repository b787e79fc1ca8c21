// Keeps what the check of each entry point found, so that an edit costs only the entry points that reach it.
#pragma once

#include "checks/analyze.h"

#include <functional>

namespace parcheck::checks {

/// Both functions may be called from several threads at once. A key covers all the code that an entry point
/// can reach, but neither the options nor the build of the program.
struct Memo {
  std::function<std::optional<std::string>(const std::string& key)> find;
  std::function<void(const std::string& key, const std::string& bytes)> store;
};

/// Gives what `analyze` would without the memo.
model::Results analyze(std::span<const ir::Unit> units, const Options& options, const Memo& memo);

} // namespace parcheck::checks
