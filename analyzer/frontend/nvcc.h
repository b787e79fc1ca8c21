// Rewrites nvcc's options as Clang's.
#pragma once

#include <llvm/ADT/ArrayRef.h>

#include <string>
#include <vector>

namespace parcheck::frontend {

/// Options that are not nvcc's own pass through, and an options file becomes `@file`. nvcc takes `-I a,b` and
/// `-DA,B` for lists where other compilers do not, so `commaLists` says whether the line was written for it.
std::vector<std::string> translateNvcc(llvm::ArrayRef<std::string> arguments, bool commaLists);

} // namespace parcheck::frontend
