// The store of earlier work under $XDG_CACHE_HOME/parcheck. It can only ever save time: whatever goes wrong
// with it is a miss.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/MemoryBuffer.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

namespace parcheck::frontend {

class Cache {
public:
  struct Entry {
    std::unique_ptr<llvm::MemoryBuffer> file; ///< Holds the two below.
    llvm::StringRef payload;
    llvm::StringRef notes; ///< What it depends on; see Observer.
  };

  static constexpr std::uint64_t defaultBytes = std::uint64_t{1} << 30;

  /// Entries belong to this build of the program, this processor and the include paths of the environment.
  Cache();

  std::optional<Entry> read(llvm::ArrayRef<std::string> key) const;
  /// Readers in other runs see the old entry or the new one, whole.
  void write(llvm::ArrayRef<std::string> key, llvm::StringRef payload, llvm::StringRef notes) const;
  /// Drops the entries that were used least recently, down to `bytes`. Looks at most once a minute.
  void prune(std::uint64_t bytes = defaultBytes) const;

private:
  std::string pathOf(llvm::ArrayRef<std::string> key) const;

  std::string folder; ///< Empty where the user has no home.
  std::string salt;
};

/// Stands for the bytes in a key.
std::string digest(llvm::StringRef bytes);

} // namespace parcheck::frontend
