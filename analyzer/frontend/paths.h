// Path arithmetic that the readers of commands share.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace parcheck::frontend {

/// Keeps `..`, which a symbolic link may send elsewhere than the text suggests.
std::string absolutePath(llvm::StringRef path, llvm::StringRef directory);
/// Follows every link; a path that leads nowhere stays as it is.
std::string realPath(const std::string& path);
/// Whether `path` is `folder` or lies under it.
bool isUnder(llvm::StringRef path, llvm::StringRef folder);

} // namespace parcheck::frontend
