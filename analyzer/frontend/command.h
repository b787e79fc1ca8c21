// Which files to check and how each is compiled, from paths, folders or a compile database.
#pragma once

#include <llvm/Support/Error.h>

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace parcheck::frontend {

enum class Language : std::uint8_t { C, Cxx, Cuda };

/// One file's compilation, whichever compiler it was written for.
struct Command {
  std::string file;      ///< Real, absolute path.
  std::string directory; ///< What relative paths in `flags` start from.
  Language language = Language::Cxx;
  /// The flags that decide what the source means (include paths, macros, -std), as Clang spells them. They
  /// name no input, output or language, and nothing of parcheck's own.
  std::vector<std::string> flags;
  unsigned gpuArch = 0; ///< 90 where the command names sm_90; 0 where it names none.
  std::string error;    ///< Why the file cannot be checked, where that is known before parsing.

  /// The value of __CUDA_ARCH__.
  [[nodiscard]] unsigned cudaArch() const { return gpuArch != 0 ? 10 * gpuArch : 800; }
};

struct Inputs {
  std::vector<std::string> paths; ///< Files and folders. With a database, they select from it.
  std::string database;           ///< A compile_commands.json or its folder; empty for none.
  std::vector<std::string> flags; ///< Added to every command.
};

/// Gives one command for each file, ordered by path. A path that is missing, or that holds no source, gives a
/// command with an `error`; only a database that cannot be used fails the whole call.
llvm::Expected<std::vector<Command>> findCommands(const Inputs& inputs);

/// Adds flags of gcc, clang or nvcc, whose relative paths start from `directory`.
void addFlags(Command& command, std::span<const std::string> flags, const std::string& directory);

} // namespace parcheck::frontend
