// The ways in which a file can be read, and Clang's command line for each.
#pragma once

#include "frontend/command.h"

#include <llvm/ADT/StringRef.h>

#include <cstdint>
#include <string>
#include <vector>

namespace parcheck::frontend {

/// What a command leaves open. Clang is strict where the user's compiler may not be, so a file that fails in
/// one dialect is read again in another.
struct Dialect {
  enum class OpenAcc : std::uint8_t {
    Unseen,
    Directives, ///< Without _OPENACC, which in a portable source would switch the OpenMP code off.
    Full,
    Ignored,
  };

  Language language = Language::Cxx;
  bool toolkitRuntime = false; ///< Whether CUDA's runtime API comes from the toolkit or the built-in headers.
  unsigned openMp = 52;
  OpenAcc openAcc = OpenAcc::Unseen;
  bool newerStandard = false; ///< C++20 or C23, where the command names none.
  bool machineFlags = true;   ///< Whether -march and its kin apply; GCC knows some that Clang does not.
  bool libraryBodies = false; ///< Whether function bodies in system headers are parsed.
  bool markedShared = false;  ///< See headers/nvcc/marked_shared.h.

  bool operator==(const Dialect&) const = default;
};

/// Why a dialect gave no unit.
enum class Obstacle : std::uint8_t {
  Source,
  SourceWithKernels, ///< An error in a file or header that has CUDA in it.
  Flags,
  MissingHeader,
  Directive,
  SharedConstructor,
  HiddenHeader, ///< The file could tell the shared headers from its own.

  // The rest are discoveries, not errors.
  Cuda,
  OpenAcc,
  LibraryBodies,
};

/// The include folder of the toolkit that the flags or the environment lead to; empty where there is none.
std::string findToolkit(const Command& command);

Dialect firstDialect(const Command& command, llvm::StringRef text);
/// The dialects that could get past the obstacle, likeliest first.
std::vector<Dialect> nextDialects(const Command& command, llvm::StringRef text, const Dialect& failed,
                                  Obstacle obstacle);

/// For Clang's driver, without the program and the input.
std::vector<std::string> clangArguments(const Command& command, const Dialect& dialect);

} // namespace parcheck::frontend
