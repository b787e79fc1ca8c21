// Reads and writes compile_commands.json.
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

/// The form that `--dump=commands` prints: a compile database for Clang, of the commands that have no error.
std::string print(std::span<const Command> commands);

} // namespace parcheck::frontend
