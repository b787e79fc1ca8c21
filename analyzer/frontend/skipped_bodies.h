// Guards the shortcut of not parsing function bodies in system headers.
#pragma once

#include <llvm/ADT/ArrayRef.h>

namespace clang {
class FunctionDecl;
}

namespace parcheck::frontend {

/// A skipped body instantiates nothing. Tells whether one of these instantiations was skipped although it
/// could instantiate a user's template that leads to parallel code, as `std::for_each` does with a generic
/// lambda.
bool mayHideParallelCode(llvm::ArrayRef<const clang::FunctionDecl*> instantiations);

} // namespace parcheck::frontend
