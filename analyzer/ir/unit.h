// A lowered translation unit: all that the analysis knows of one source file.
#pragma once

#include "ir/node.h"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace parcheck::ir {

struct Unit {
  std::vector<std::string> files; ///< Real paths; the first is the main file.
};

/// The bytes that carry a unit between processes and into the cache. They suit this build alone.
std::string serialize(const Unit& unit);
/// Gives nothing for damaged bytes.
std::optional<Unit> deserialize(std::string_view bytes);
/// The form that `--dump=ir` prints.
std::string print(const Unit& unit);

} // namespace parcheck::ir
