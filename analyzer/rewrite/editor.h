// Collects changes to one file that follow its indentation and line endings.
#pragma once

#include "rewrite/statements.h"

#include <llvm/ADT/Twine.h>

#include <map>
#include <string>

namespace parcheck::rewrite {

class Editor {
public:
  explicit Editor(const Tokens& tokens) : tokens_(tokens) {}

  /// Replaces bytes. Changes must not overlap; insertions at one place keep their order.
  void replace(unsigned begin, unsigned end, const llvm::Twine& text);
  void replace(Span span, const llvm::Twine& text);
  void insert(unsigned offset, const llvm::Twine& text) { replace(offset, offset, text); }

  /// Puts a statement or a pragma on a line of its own before the token at `index`.
  void lineBefore(unsigned index, llvm::StringRef line);
  /// Makes a statement or a pragma the last thing in a loop's body.
  void lineAtEnd(const Statement& loop, llvm::StringRef line);
  /// Makes statements the body of `head`, such as "if (i < n)".
  void enclose(Span statements, llvm::StringRef head);

  [[nodiscard]] bool empty() const { return changes_.empty(); }
  [[nodiscard]] std::string result() const;

private:
  struct Change {
    unsigned end = 0;
    std::string text;
  };

  [[nodiscard]] unsigned lineStart(unsigned offset) const;
  [[nodiscard]] std::string newline(unsigned index) const;
  [[nodiscard]] std::string indentation(unsigned index) const;
  [[nodiscard]] std::string indentationStep(unsigned index) const;
  [[nodiscard]] std::string indented(llvm::StringRef line, const std::string& indentation,
                                     unsigned index) const;
  void lineAfter(unsigned index, const llvm::Twine& line);

  const Tokens& tokens_;
  std::multimap<unsigned, Change> changes_; ///< By where they begin.
};

} // namespace parcheck::rewrite
