// The number of items for which a launch makes blocks, and how its kernel can come to know it.
#pragma once

#include "rewrite/editor.h"

#include <optional>
#include <string>

namespace parcheck::rewrite {

/// Gives the count as the kernel can spell it. Where no argument of the launch carries it, `editor` gets a
/// new parameter and its argument. `launch` is the first token of the launch, and `body` that of the kernel's
/// body.
std::optional<std::string> countInKernel(const Tokens& tokens, unsigned launch, unsigned body,
                                         Editor& editor);

} // namespace parcheck::rewrite
