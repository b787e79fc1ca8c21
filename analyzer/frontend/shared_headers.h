// Most of a parse is the standard library, which no two files include alike. So the standard headers that the
// files of a run use are precompiled once, all together; visibility.h checks that a file cannot tell.
#pragma once

#include "frontend/command.h"
#include "frontend/dialect.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>

#include <memory>
#include <span>
#include <string>
#include <vector>

namespace parcheck::frontend {

struct SharedHeaders {
  Dialect dialect;
  std::string bytes;                                  ///< The precompiled header.
  std::string notes;                                  ///< What it depends on; see Observer.
  llvm::StringMap<std::vector<std::string>> includes; ///< What each header includes directly.
  llvm::StringSet<> identifiers; ///< What they declare or define, and what may configure them.
};

/// Gives each command its headers, or null where too few files would share them.
std::vector<std::shared_ptr<const SharedHeaders>> shareHeaders(std::span<const Command* const> commands,
                                                               unsigned jobs);

/// Whether a macro of this name on the command line is taken to configure the standard library.
bool configuresLibrary(llvm::StringRef macro);

} // namespace parcheck::frontend
