// The files of a run that were loaded, each with its command. A run that finds its results in the cache needs
// only their bytes, so a unit is decoded when it is first asked for.
#pragma once

#include "frontend/load.h"

#include <set>

namespace parcheck::cli {

class Units {
public:
  /// Those that the user chose come before their neighbours.
  void add(frontend::Command command, frontend::StoredUnit unit, bool isChosen);
  void erase(std::size_t index);
  void exchange(std::size_t index, frontend::StoredUnit& unit);

  [[nodiscard]] std::size_t size() const { return stored_.size(); }
  [[nodiscard]] std::size_t chosen() const { return chosen_; }
  [[nodiscard]] std::span<const frontend::Command> commands() const { return commands_; }
  [[nodiscard]] std::span<const frontend::StoredUnit> stored() const { return stored_; }
  std::span<const ir::Unit> decoded();
  /// The sources and headers of the first `count` units.
  [[nodiscard]] std::set<std::string> files(std::size_t count) const;

private:
  std::vector<frontend::Command> commands_;
  std::vector<frontend::StoredUnit> stored_;
  std::vector<ir::Unit> decoded_; ///< One without files is still to be decoded.
  std::size_t chosen_ = 0;
};

} // namespace parcheck::cli
