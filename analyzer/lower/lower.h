// Turns Clang's AST of a translation unit into a Clang-free unit.
#pragma once

#include "ir/unit.h"

namespace clang {
class ASTContext;
}

namespace parcheck::lower {

/// Reads no function body in a system header, so a parser may skip those.
ir::Unit lowerUnit(clang::ASTContext& context);

} // namespace parcheck::lower
