#include "frontend/scan.h"

#include <clang/Basic/LangOptions.h>
#include <clang/Lex/Lexer.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MemoryBuffer.h>

namespace parcheck::frontend {
namespace {

using llvm::StringRef;

/// Gives a text's tokens one logical line at a time.
class Lines {
public:
  explicit Lines(StringRef text)
      : lexer(clang::SourceLocation(), anyLanguage(), text.begin(), text.begin(), text.end()) {
    lexer.LexFromRawLexer(token);
  }

  /// Empty at the end of the text.
  llvm::ArrayRef<StringRef> next() {
    line.clear();
    while (token.isNot(clang::tok::eof) && (line.empty() || !token.isAtStartOfLine())) {
      line.emplace_back(lexer.getBufferLocation() - token.getLength(), token.getLength());
      lexer.LexFromRawLexer(token);
    }
    return line;
  }

private:
  clang::Lexer lexer;
  clang::Token token{};
  llvm::SmallVector<StringRef, 32> line;
};

/// The directive's name; empty for a line of code.
StringRef directive(llvm::ArrayRef<StringRef> line) {
  return line.size() > 1 && line[0] == "#" ? line[1] : "";
}

bool isCudaLine(llvm::ArrayRef<StringRef> line) {
  if (directive(line) == "include") return line.back().ends_with(".cuh\"") || line.back().ends_with(".cu\"");
  if (!directive(line).empty()) return false;
  for (std::size_t i = 0; i < line.size(); ++i)
    if (line[i] == "__global__" || (line[i] == "<<<" && (i == 0 || line[i - 1] != "operator"))) return true;
  return false;
}

} // namespace

const clang::LangOptions& anyLanguage() {
  static const clang::LangOptions language = [] {
    clang::LangOptions options;
    options.CPlusPlus = options.CPlusPlus11 = options.CPlusPlus14 = options.CUDA = true;
    options.LineComment = options.RawStringLiterals = true;
    return options;
  }();
  return language;
}

std::vector<std::string> includedNames(const std::string& file) {
  std::vector<std::string> names;
  const auto buffer = llvm::MemoryBuffer::getFile(file);
  for (StringRef rest = buffer ? (*buffer)->getBuffer() : ""; !(rest = rest.split('#').second).empty();) {
    StringRef line = rest.ltrim(" \t");
    if (!line.consume_front("include")) continue;
    line = line.ltrim(" \t").substr(1);
    names.push_back(line.take_until([](char c) { return c == '>' || c == '"' || c == '\n'; }).str());
  }
  return names;
}

std::optional<std::string> withChevronsJoined(StringRef text) {
  std::optional<std::string> joined;
  const auto join = [&](std::size_t at) {
    if (!joined) joined = text.str();
    std::swap((*joined)[at + 2], (*joined)[at + 3]);
  };
  for (std::size_t at = text.find("<< <"); at != StringRef::npos; at = text.find("<< <", at + 1)) {
    if (text.take_front(at).rtrim().ends_with("operator")) continue;
    join(at);
    if (const std::size_t end = text.find(">> >", at); end < text.find(';', at)) join(end);
  }
  return joined;
}

bool mentionsCuda(StringRef text) {
  if (!text.contains("__global__") && !text.contains("<<<") && !text.contains(".cu")) return false;
  Lines lines(text);
  for (auto line = lines.next(); !line.empty(); line = lines.next())
    if (isCudaLine(line)) return true;
  return false;
}

bool hasPragma(StringRef text, StringRef family) {
  if (!text.contains(family)) return false;
  Lines lines(text);
  for (auto line = lines.next(); !line.empty(); line = lines.next())
    if (directive(line) == "pragma" && line.size() > 2 && line[2] == family) return true;
  return false;
}

Preamble findPreamble(StringRef text) {
  Preamble found;
  Preamble open;
  int depth = 0;
  bool includes = false;
  Lines lines(text);
  for (auto line = lines.next(); !line.empty(); line = lines.next()) {
    const StringRef name = directive(line);
    if (!llvm::is_contained({"include", "define", "undef", "if", "ifdef", "ifndef", "elif", "else", "endif"},
                            name))
      break;
    const StringRef spelled(line.front().begin(), line.back().end() - line.front().begin());
    // The copy has other line numbers.
    if (spelled.contains("__LINE__") && name != "define") break;
    open.text += spelled.str() + "\n";
    open.looksBeside |= spelled.contains('"') || (name == "include" && (line.size() < 3 || line[2] != "<"));
    depth += static_cast<int>(name.starts_with("if")) - static_cast<int>(name == "endif");
    includes |= name == "include";
    if (depth == 0 && includes) {
      open.bytes = spelled.end() - text.begin();
      found = open;
      includes = false;
    }
  }
  return found;
}

} // namespace parcheck::frontend
