// The functions that an edit touches, so that checking it need not cost the whole program.
#pragma once

#include <set>
#include <string>
#include <utility>

namespace parcheck::model {

/// Each function's file and name, which an edit leaves as they are. Empty for the whole program.
using Focus = std::set<std::pair<std::string, std::string>>;

} // namespace parcheck::model
