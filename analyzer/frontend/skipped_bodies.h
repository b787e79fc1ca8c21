// Guards the shortcut of not parsing function bodies in system headers.
#pragma once

#include <llvm/ADT/ArrayRef.h>

namespace clang {
class Decl;
class FunctionDecl;
class Sema;
} // namespace clang

namespace parcheck::frontend {

/// Clang never skips the body of a constexpr function, and instantiates it at its first use. Since C++20 all
/// of a container's members are such; this skips them after the fact, in and below a declaration of the
/// library.
void skipBodiesOfContainers(clang::Decl& declaration);

/// Gives an instance of a class or function template its definition, as a skipped body would have.
void instantiate(clang::Sema& sema, clang::Decl& instance);

/// A skipped body instantiates nothing. Tells whether one of these instantiations was skipped although it
/// could instantiate a user's template that leads to parallel code, as `std::for_each` does with a generic
/// lambda.
bool mayHideParallelCode(llvm::ArrayRef<const clang::FunctionDecl*> instantiations);

} // namespace parcheck::frontend
