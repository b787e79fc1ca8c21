// A precompiled header as parcheck stores it, and the file system through which Clang reads it in place.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/VirtualFileSystem.h>

#include <cstdint>
#include <string>
#include <vector>

namespace parcheck::frontend {

struct Precompiled {
  static constexpr llvm::StringLiteral folder = "/parcheck-cache"; ///< On no disk.

  /// Takes what `pack` gave, which must be aligned for its numbers and outlive this.
  Precompiled(llvm::StringRef stem, llvm::StringRef packed);
  static std::string pack(llvm::ArrayRef<std::uint64_t> usersDeclarations, llvm::StringRef bytes);

  std::string name; ///< The path at which a header built on top of this one expects it.
  /// Clang's numbers for those at the top level that are not a library's. To search for them would load all.
  llvm::ArrayRef<std::uint64_t> usersDeclarations;
  llvm::StringRef bytes;
};

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
withHeaders(llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> disk, std::vector<Precompiled> headers);

} // namespace parcheck::frontend
