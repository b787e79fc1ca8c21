// Reduces any compiler's command line to the flags that decide what the source means.
#pragma once

#include "frontend/command.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace parcheck::frontend {

enum class Syntax : std::uint8_t {
  Gnu, ///< gcc and clang, and those of nvcc's options that cannot be mistaken for theirs.
  Nvcc,
  Msvc,
};

struct Flags {
  std::vector<std::string> kept;    ///< In Clang's spelling, with absolute paths.
  std::optional<Language> language; ///< Where an option names it.
  unsigned gpuArch = 0;             ///< The oldest device named.
};

/// Keeps known flags only, so nothing in a command can load a plug-in or write a file. Fails where a response
/// file cannot be read.
llvm::Expected<Flags> translateFlags(llvm::ArrayRef<std::string> arguments, Syntax syntax,
                                     llvm::StringRef directory);

/// Splits a line as the syntax's shell would.
std::vector<std::string> splitWords(llvm::StringRef line, Syntax syntax);

} // namespace parcheck::frontend
