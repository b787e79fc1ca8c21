// Reads one file in the first dialect that takes it, from precompiled headers where the cache has them.
#pragma once

#include "frontend/cache.h"
#include "frontend/command.h"
#include "frontend/observe.h"
#include "frontend/shared_headers.h"

#include <llvm/Support/Error.h>

#include <map>
#include <string>

namespace parcheck::frontend {

struct ReadOptions {
  const Cache* cache = nullptr;
  /// Whether to precompile the file's own preamble, which costs more now than it saves and pays on an edit.
  bool expectEdits = false;
  bool fullParse = false;
  const SharedHeaders* shared = nullptr;
  const std::map<std::string, std::string>& replacements;
  Observer& disk; ///< What this run has learnt in checking entries of the cache.
};

/// Gives the archived `StoredUnit`, and leaves in `observer` all that it depends on. Belongs in a worker.
llvm::Expected<std::string> readUnit(const Command& command, const ReadOptions& options,
                                     const llvm::IntrusiveRefCntPtr<Observer>& observer);

} // namespace parcheck::frontend
