#include "ir/unit.h"

namespace parcheck::ir {

std::string serialize(const Unit& unit) { return unit.files.front(); }

std::optional<Unit> deserialize(std::string_view bytes) { return Unit{{std::string(bytes)}}; }

std::string print(const Unit& unit) { return unit.files.front() + "\n"; }

} // namespace parcheck::ir
