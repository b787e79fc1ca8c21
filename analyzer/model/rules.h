// The names of the rules. Each has a page under docs/rules/.
#pragma once

#include <span>
#include <string_view>

namespace parcheck::model {

std::span<const std::string_view> ruleNames();

} // namespace parcheck::model
