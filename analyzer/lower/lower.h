// Turns Clang's AST of a translation unit into a Clang-free unit.
#pragma once

#include "ir/unit.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace clang {
class ASTContext;
class Decl;
} // namespace clang

namespace parcheck::lower {

/// Gives an instance of a class or function template its definition.
using Instantiate = llvm::function_ref<void(clang::Decl&)>;

/// Reads no function body in a system header, so a parser may skip those. What those bodies would have
/// instantiated of the user's templates is asked for.
ir::Unit lowerUnit(clang::ASTContext& context, Instantiate instantiate);

} // namespace parcheck::lower
