// Reads compile_commands.json. Its source file also writes one, for `print` in command.h.
#pragma once

#include "frontend/flags.h"

#include <llvm/Support/Error.h>

#include <string>
#include <vector>

namespace parcheck::frontend {

struct DatabaseEntry {
  std::string file; ///< Absolute, with its links as the build spells them.
  std::string directory;
  std::string compiler; ///< Past launchers such as ccache.
  std::vector<std::string> arguments;
  Syntax syntax = Syntax::Gnu;
};

/// `path` is the file or its folder. Leaves out the steps that compilers run inside themselves.
llvm::Expected<std::vector<DatabaseEntry>> readDatabase(std::string path);

} // namespace parcheck::frontend
