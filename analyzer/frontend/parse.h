// One run of Clang: to a lowered unit, or to a precompiled header.
#pragma once

#include "frontend/dialect.h"
#include "frontend/precompiled.h"

#include <llvm/ADT/IntrusiveRefCntPtr.h>
#include <llvm/ADT/StringRef.h>

#include <map>
#include <string>
#include <variant>
#include <vector>

namespace parcheck::frontend {

struct SharedHeaders;

struct ParseInput {
  std::vector<std::string> arguments;
  Dialect dialect;
  std::string file;
  std::map<std::string, llvm::StringRef> texts; ///< In place of the disk's. It has `file`.
  llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> disk;
  std::vector<Precompiled> chain;        ///< Each built on the one before it.
  unsigned skippedBytes = 0;             ///< The start of the file, which the chain stands for.
  const SharedHeaders* shared = nullptr; ///< In place of a chain.
};

struct Failure {
  Obstacle obstacle = Obstacle::Source;
  std::string message;
  /// The error's offset in the main file, and in each header on the way to it. Greater is further on.
  std::vector<unsigned> position;
};

/// What Visibility needs to know of shared headers.
struct HeaderFacts {
  std::vector<std::pair<std::string, std::string>> includes; ///< Who includes what; "" is the command.
  std::vector<std::string> identifiers;
};

/// Serialized bytes, or why there are none.
using Parsed = std::variant<std::string, Failure>;

/// Gives an archived `StoredUnit`. It does not free the AST of a good parse, so it belongs in a worker.
Parsed parse(const ParseInput& input);
/// Gives a packed `Precompiled`.
Parsed precompile(const ParseInput& input, HeaderFacts* facts = nullptr);

} // namespace parcheck::frontend
