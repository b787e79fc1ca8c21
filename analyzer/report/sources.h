// The users' files as reports need them: lines of text, and paths relative to the project's root.
#pragma once

#include "model/finding.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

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
  /// The characters of a line that come before a byte's column, as editors count them.
  [[nodiscard]] unsigned charactersBefore(unsigned number, unsigned column) const;

private:
  std::string bytes_;
  std::vector<unsigned> starts_;
};

/// The whole text of some files, by real path.
using Texts = std::map<std::string, std::string>;

/// Reads each file once.
class Sources {
public:
  /// `replacements` stand in for what is on disk.
  explicit Sources(std::string root, const Texts& replacements = {})
      : root_(std::move(root)), texts_(replacements.begin(), replacements.end()) {}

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

/// The text of a settings file or baseline, without a byte order mark. The error names the file.
llvm::Expected<std::string> readStored(const std::string& file);

/// Valid UTF-8, with U+FFFD for the bytes that were not.
std::string validUtf8(llvm::StringRef bytes);

/// One line of valid UTF-8 that cannot steer a terminal: control characters are spelt out, and tabs expanded.
std::string printable(llvm::StringRef bytes);

} // namespace parcheck::report
