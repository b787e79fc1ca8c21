// The users' files as reports need them: lines of text, and paths relative to the project's root.
#pragma once

#include "model/finding.h"

#include <llvm/ADT/StringRef.h>

#include <map>
#include <string>
#include <vector>

namespace parcheck::report {

/// A file's bytes, cut into lines where Clang cuts them: at LF, CRLF and CR.
class SourceText {
public:
  explicit SourceText(std::string bytes);

  [[nodiscard]] llvm::StringRef bytes() const { return bytes_; }
  [[nodiscard]] unsigned lineCount() const { return starts_.size(); }
  /// Without its line ending; empty for a line that the file does not have.
  [[nodiscard]] llvm::StringRef line(unsigned number) const;
  /// The size of the file for a line past its end.
  [[nodiscard]] unsigned lineStart(unsigned number) const;
  [[nodiscard]] unsigned lineAt(unsigned offset) const;

private:
  std::string bytes_;
  std::vector<unsigned> starts_;
};

/// Reads each file once, so a report shows the text that was checked even after `--fix` has changed it.
class Sources {
public:
  explicit Sources(std::string root) : root_(std::move(root)) {}

  /// Empty for a file that cannot be read.
  const SourceText& text(const std::string& file);
  /// Relative to the root for a file under it, and otherwise unchanged.
  [[nodiscard]] std::string path(const std::string& file) const;
  /// "file:line:column", less the parts that the location lacks.
  [[nodiscard]] std::string position(const model::Location& location) const;
  [[nodiscard]] const std::string& root() const { return root_; }

private:
  std::string root_;
  std::map<std::string, SourceText> texts_;
};

inline constexpr llvm::StringLiteral byteOrderMark = "\xEF\xBB\xBF";

/// Valid UTF-8, with U+FFFD for the bytes that were not.
std::string validUtf8(llvm::StringRef bytes);

/// One line of valid UTF-8 that cannot steer a terminal: control characters are spelt out, and tabs expanded.
std::string printable(llvm::StringRef bytes);

} // namespace parcheck::report
