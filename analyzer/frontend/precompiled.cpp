#include "frontend/precompiled.h"

#include "frontend/memory_file.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace parcheck::frontend {
namespace {

namespace vfs = llvm::vfs;

/// LLVM's own file system in memory would hash megabytes for each parse.
class WithHeaders : public vfs::ProxyFileSystem {
public:
  WithHeaders(llvm::IntrusiveRefCntPtr<vfs::FileSystem> disk, std::vector<Precompiled> headers)
      : ProxyFileSystem(std::move(disk)), headers(std::move(headers)) {}

  llvm::ErrorOr<vfs::Status> status(const llvm::Twine& path) override {
    const std::string name = path.str();
    if (name == Precompiled::folder) return describe(name, 0, llvm::sys::fs::file_type::directory_file);
    const Precompiled* header = find(name);
    if (header == nullptr) return ProxyFileSystem::status(name);
    return describe(name, header->bytes.size(), llvm::sys::fs::file_type::regular_file);
  }

  llvm::ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const llvm::Twine& path) override {
    const Precompiled* header = find(path.str());
    if (header == nullptr) return ProxyFileSystem::openFileForRead(path);
    return std::make_unique<MemoryFile>(
        *status(path), header->name,
        llvm::MemoryBuffer::getMemBuffer(header->bytes, header->name, /*RequiresNullTerminator=*/false));
  }

private:
  const Precompiled* find(const std::string& name) const {
    const auto header = std::ranges::find(headers, name, &Precompiled::name);
    return header == headers.end() ? nullptr : &*header;
  }

  static vfs::Status describe(llvm::StringRef name, std::uint64_t size, llvm::sys::fs::file_type type) {
    const llvm::sys::fs::UniqueID id(~std::uint64_t{0}, llvm::hash_value(name));
    return {name, id, {}, 0, 0, size, type, llvm::sys::fs::all_read};
  }

  std::vector<Precompiled> headers;
};

} // namespace

Precompiled::Precompiled(llvm::StringRef stem, llvm::StringRef packed)
    : name((folder + "/" + stem + ".pch").str()) {
  const auto* numbers = reinterpret_cast<const std::uint64_t*>(packed.data());
  usersDeclarations = {numbers + 1, *numbers};
  bytes = packed.drop_front((1 + *numbers) * sizeof *numbers);
}

std::string Precompiled::pack(llvm::ArrayRef<std::uint64_t> usersDeclarations, llvm::StringRef bytes) {
  std::vector<std::uint64_t> numbers{usersDeclarations.size()};
  llvm::append_range(numbers, usersDeclarations);
  std::string packed(reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof numbers.front());
  packed += bytes;
  return packed;
}

llvm::IntrusiveRefCntPtr<vfs::FileSystem> withHeaders(llvm::IntrusiveRefCntPtr<vfs::FileSystem> disk,
                                                      std::vector<Precompiled> headers) {
  return llvm::makeIntrusiveRefCnt<WithHeaders>(std::move(disk), std::move(headers));
}

} // namespace parcheck::frontend
