// An open file whose contents are in memory already.
#pragma once

#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/VirtualFileSystem.h>

namespace parcheck::frontend {

class MemoryFile : public llvm::vfs::File {
public:
  MemoryFile(llvm::vfs::Status state, std::string realName, std::unique_ptr<llvm::MemoryBuffer> contents)
      : state(std::move(state)), realName(std::move(realName)), contents(std::move(contents)) {}

  llvm::ErrorOr<llvm::vfs::Status> status() override { return state; }
  llvm::ErrorOr<std::string> getName() override { return realName; }
  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> getBuffer(const llvm::Twine& /*name*/,
                                                               std::int64_t /*size*/, bool /*terminated*/,
                                                               bool /*isVolatile*/) override {
    if (!contents) return std::make_error_code(std::errc::bad_file_descriptor);
    return std::move(contents);
  }
  std::error_code close() override { return {}; }

private:
  llvm::vfs::Status state;
  std::string realName;
  std::unique_ptr<llvm::MemoryBuffer> contents;
};

} // namespace parcheck::frontend
