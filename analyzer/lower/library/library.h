// What library functions do, known by name and signature. Their bodies are never read.
#pragma once

#include "lower/function_lowering.h"

namespace parcheck::lower::library {

/// Gives nothing for a function of the user's whose definition is out of view.
std::optional<Node> call(FunctionLowering& function, const CallSite& site);
/// What the end of a library object's life does, if that matters.
std::optional<Node> destroy(FunctionLowering& function, clang::QualType type, const Node& object,
                            const clang::Stmt* where);
Node atomicExpression(FunctionLowering& function, const clang::AtomicExpr* expression);

} // namespace parcheck::lower::library
