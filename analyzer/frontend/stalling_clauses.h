// Keeps Clang's OpenMP parser from the clauses on which it never ends.
#pragma once

namespace clang {
class Preprocessor;
} // namespace clang

namespace parcheck::frontend {

/// Makes each such clause an error. It takes the preprocessor's token watcher.
void refuseStallingClauses(clang::Preprocessor& preprocessor);

} // namespace parcheck::frontend
