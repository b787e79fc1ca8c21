// What the text of a source file shows before it is preprocessed.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>
#include <vector>

namespace clang {
class LangOptions;
}

namespace parcheck::frontend {

/// Under these, Clang's raw lexer takes C, C++ and CUDA alike.
const clang::LangOptions& anyLanguage();

/// What each #include in the file names, whatever conditions or comments surround it.
std::vector<std::string> includedNames(const std::string& file);

/// The text with each launch that an editor has spaced as `<< <grid, block>> >` in the form that Clang reads,
/// and every byte else in its place. Gives nothing where there is no such launch.
std::optional<std::string> withChevronsJoined(llvm::StringRef text);

// Each `text` below is followed by a zero byte, as Clang's lexer needs.

/// Whether code, as opposed to comments and strings, defines or launches kernels.
bool mentionsCuda(llvm::StringRef text);

/// Whether a directive begins `#pragma family`.
bool hasPragma(llvm::StringRef text, llvm::StringRef family);

/// The directives that a file opens with, as far as the last #include among them.
struct Preamble {
  unsigned bytes = 0;       ///< How much of the file they span; 0 where there are none.
  std::string text;         ///< Without what stands between them, so that files with other comments share it.
  bool looksBeside = false; ///< Whether the file's own folder may be searched.
};

Preamble findPreamble(llvm::StringRef text);

} // namespace parcheck::frontend
