// Most of a parse is the standard library, which no two files include alike. So the standard headers that the
// files of a run use are precompiled once, all together; visibility.h checks that a file cannot tell.
#pragma once

#include "frontend/cache.h"
#include "frontend/dialect.h"
#include "frontend/observe.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>

#include <memory>
#include <span>
#include <string>
#include <variant>
#include <vector>

namespace parcheck::frontend {

struct SharedHeaders {
  Dialect dialect;
  std::variant<std::string, Cache::Entry> storage;
  std::string notes;                                  ///< What it depends on; see Observer.
  llvm::StringMap<std::vector<std::string>> includes; ///< What each header includes directly.
  llvm::StringSet<> identifiers; ///< What they declare or define, and what may configure them.

  /// The packed `Precompiled`.
  [[nodiscard]] llvm::StringRef bytes() const;
};

/// Fewer files are parsed sooner each with its own headers.
inline constexpr std::size_t minSharers = 3;

/// For each command, its headers or null.
using Shares = std::vector<std::shared_ptr<const SharedHeaders>>;

/// Precompiles headers for the commands that have enough sharers, and leaves them in the cache, if any.
Shares shareHeaders(std::span<const Command* const> commands, unsigned jobs, const Cache* cache);

/// Gives those that were last precompiled under each command's flags, whichever files they were for.
Shares findSharedHeaders(std::span<const Command* const> commands, const Cache& cache, Observer& disk);

/// Whether a macro of this name on the command line is taken to configure the standard library.
bool configuresLibrary(llvm::StringRef macro);

} // namespace parcheck::frontend
