#include "support/scratch.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>

#include <fstream>

namespace parcheck::test {

std::string readFile(const std::filesystem::path& file) {
  const auto buffer = llvm::MemoryBuffer::getFile(file.string());
  return buffer ? (*buffer)->getBuffer().str() : "";
}

Scratch::Scratch() {
  llvm::SmallString<128> folder;
  llvm::cantFail(llvm::errorCodeToError(llvm::sys::fs::createUniqueDirectory("parcheck-test", folder)));
  folder_ = std::filesystem::canonical(folder.str().str());
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

std::string Scratch::path(const std::string& name) const { return name.empty() ? folder_ : folder_ / name; }

std::string Scratch::write(const std::string& name, const std::string& bytes) {
  const std::filesystem::path file = folder_ / name;
  std::filesystem::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << bytes;
  return file;
}

} // namespace parcheck::test
