#include "report/embedded.h"

namespace parcheck::report {

llvm::StringRef embeddedFile(llvm::StringRef name) {
  struct File {
    llvm::StringLiteral name;
    llvm::StringLiteral text;
  };
  static constexpr File files[] = {
#include "embedded_files.inc"
  };
  for (const File& file : files)
    if (file.name == name) return file.text;
  return "";
}

} // namespace parcheck::report
