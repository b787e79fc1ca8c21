#include "frontend/resources.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace parcheck::frontend {

std::string programPath() { return llvm::sys::fs::getMainExecutable("parcheck", nullptr); }

std::string resourceFolder() {
  using llvm::sys::path::parent_path;
  return parent_path(parent_path(programPath())).str() + "/share/parcheck";
}

} // namespace parcheck::frontend
