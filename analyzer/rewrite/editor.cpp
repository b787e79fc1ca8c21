#include "rewrite/editor.h"

#include <algorithm>

namespace parcheck::rewrite {

void Editor::replace(unsigned begin, unsigned end, const llvm::Twine& text) {
  changes_.emplace(begin, Change{end, text.str()});
}

void Editor::replace(Span span, const llvm::Twine& text) {
  replace(tokens_[span.first].offset, tokens_[span.last - 1].end(), text);
}

unsigned Editor::lineStart(unsigned offset) const {
  return tokens_.source().take_front(offset).find_last_of("\r\n") + 1;
}

/// The ending of the token's line, or of the line before where that has none.
std::string Editor::newline(unsigned index) const {
  const llvm::StringRef source = tokens_.source();
  const std::size_t at = std::min(source.find('\n', tokens_[index].offset), source.rfind('\n'));
  if (at == llvm::StringRef::npos) return source.contains('\r') ? "\r" : "\n";
  return source.take_front(at).ends_with("\r") ? "\r\n" : "\n";
}

/// That of the line of code at or after the token.
std::string Editor::indentation(unsigned index) const {
  while (tokens_[index].inDirective) ++index;
  const llvm::StringRef line = tokens_.source().substr(lineStart(tokens_[index].offset));
  return line.substr(0, line.find_first_not_of(" \t")).str();
}

/// What the nearest block before the token adds to the indentation.
std::string Editor::indentationStep(unsigned index) const {
  for (; index > 0; --index) {
    if (!tokens_.is(index - 1, {"{"}) || !tokens_[index].startsLine) continue;
    const std::string outer = indentation(tokens_[index - 1].close);
    if (const std::string inner = indentation(index); inner.size() > outer.size())
      return inner.substr(outer.size());
  }
  return "    ";
}

/// Pragmas stay at the margin in a file that keeps them there.
std::string Editor::indented(llvm::StringRef line, const std::string& indentation, unsigned index) const {
  if (line.starts_with("#"))
    for (++index; index > 0; --index)
      if (tokens_.is(index - 1, {"#"}) && tokens_.is(index, {"pragma"})) {
        const unsigned hash = tokens_[index - 1].offset;
        return (hash == lineStart(hash) ? "" : indentation) + line.str();
      }
  return indentation + line.str();
}

void Editor::lineBefore(unsigned index, llvm::StringRef line) {
  const unsigned offset = tokens_[index].offset;
  const unsigned start = lineStart(offset);
  const llvm::StringRef before = tokens_.source().slice(start, offset).rtrim(" \t");
  const std::string end = newline(index);
  if (before.empty()) return insert(start, indented(line, indentation(index), index) + end);
  const std::string inner =
      indentation(index) + (tokens_.is(index - 1, {";", "}"}) ? "" : indentationStep(index));
  replace(start + before.size(), offset, end + indented(line, inner, index) + end + inner);
}

/// A comment that ends the token's line stays on it.
void Editor::lineAfter(unsigned index, const llvm::Twine& line) {
  const unsigned offset = tokens_[index].end();
  const llvm::StringRef rest = tokens_.source().slice(offset, tokens_.source().find_first_of("\r\n", offset));
  const llvm::StringRef words = rest.trim();
  const bool onlyComment = words.empty() || words.starts_with("//") ||
                           (words.starts_with("/*") && words.find("*/") + 2 == words.size());
  insert(onlyComment ? offset + rest.size() : offset, newline(index) + line);
}

void Editor::lineAtEnd(const Statement& loop, llvm::StringRef line) {
  const auto [first, last] = loop.body;
  const std::string outer = indentation(loop.span.first);
  const std::string inner = indented(line, outer + indentationStep(first + 1), first);
  if (!tokens_.is(first, {"{"})) {
    insert(tokens_[first - 1].end(), " {");
    lineAfter(last - 1, inner + newline(first) + outer + "}");
  } else if (tokens_[last - 1].startsLine) {
    insert(lineStart(tokens_[last - 1].offset), inner + newline(first));
  } else {
    insert(tokens_[last - 1].offset, newline(first) + inner + newline(first) + outer);
  }
}

void Editor::enclose(Span statements, llvm::StringRef head) {
  const auto [first, last] = statements;
  lineBefore(first, head.str() + " {");
  for (unsigned index = first; index < last; ++index)
    if (tokens_[index].startsLine && !tokens_[index].inDirective)
      insert(tokens_[index].offset, indentationStep(first));
  lineAfter(last - 1, indentation(first) + "}");
}

std::string Editor::result() const {
  std::string text;
  unsigned done = 0;
  for (const auto& [begin, change] : changes_) {
    text += tokens_.source().slice(done, begin);
    text += change.text;
    done = std::max(done, change.end);
  }
  return text += tokens_.source().substr(done);
}

} // namespace parcheck::rewrite
