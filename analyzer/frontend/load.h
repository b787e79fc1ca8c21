// Parses and lowers files in worker processes, so that a crash or a runaway parse costs one file.
#pragma once

#include "frontend/command.h"
#include "ir/archive.h"
#include "ir/unit.h"

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace parcheck::frontend {

struct LoadOptions {
  unsigned jobs = 1;
  bool useCache = true;
  /// Takes no shortcut: no cache, every library body, and the toolkit's headers before the built-in ones.
  bool fullParse = false;
  /// Text that stands in for the file at each real path, headers too. Nothing on disk changes.
  std::map<std::string, std::string> replacements;
  /// Called in the caller's process as each file finishes, with the number finished so far.
  std::function<void(std::size_t finished, const Command&)> progress;
};

/// A unit as it travels and is cached. Decoding it costs more than all else in a run where nothing changed.
struct StoredUnit {
  std::vector<std::string> files; ///< The unit's.
  std::string bytes;

  [[nodiscard]] ir::Unit decode() const { return ir::deserialize(bytes).value(); }
};

void fields(ir::Is<StoredUnit> auto& unit, auto& io) { io(unit.files, unit.bytes); }

struct Loaded {
  std::optional<StoredUnit> unit;
  std::string error; ///< Why there is no unit: the cause, then any lines of Clang's diagnostics.
};

/// Gives one result for each command, in their order. It forks, so call it while no other thread runs.
std::vector<Loaded> load(std::span<const Command> commands, const LoadOptions& options);

} // namespace parcheck::frontend
