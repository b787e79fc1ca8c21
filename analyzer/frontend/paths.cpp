#include "frontend/paths.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace parcheck::frontend {

std::string absolutePath(llvm::StringRef path, llvm::StringRef directory) {
  llvm::SmallString<256> result(path);
  llvm::sys::path::make_absolute(directory, result);
  llvm::sys::path::remove_dots(result);
  return result.str().str();
}

std::string realPath(const std::string& path) {
  llvm::SmallString<256> result;
  return llvm::sys::fs::real_path(path, result) ? path : result.str().str();
}

bool isUnder(llvm::StringRef path, llvm::StringRef folder) {
  return path.consume_front(folder.rtrim('/')) && (path.empty() || path.front() == '/');
}

} // namespace parcheck::frontend
