// A file's tokens as they are written, before preprocessing, with their brackets matched.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace parcheck::rewrite {

struct Token {
  llvm::StringRef text;
  unsigned offset = 0;
  bool isWord = false;
  bool startsLine = false;
  bool inDirective = false;
  /// For an opening bracket, the index of the one that closes it; otherwise the token's own.
  unsigned close = 0;

  [[nodiscard]] unsigned end() const { return offset + text.size(); }
};

/// The tokens from `first` up to, but without, `last`.
struct Span {
  unsigned first = 0;
  unsigned last = 0;

  [[nodiscard]] unsigned size() const { return last - first; }
  [[nodiscard]] bool contains(unsigned index) const { return first <= index && index < last; }
};

class Tokens {
public:
  /// Keeps a view of `source`.
  explicit Tokens(const std::string& source);

  [[nodiscard]] llvm::StringRef source() const { return source_; }
  [[nodiscard]] unsigned size() const { return tokens_.size() - 1; }
  /// An empty token at the end of the file stands for every index out of range.
  const Token& operator[](unsigned index) const { return tokens_[std::min(index, size())]; }
  [[nodiscard]] bool is(unsigned index, llvm::ArrayRef<llvm::StringRef> spellings) const;

  /// The tokens that start within a range of bytes.
  [[nodiscard]] Span covering(unsigned offset, unsigned length) const;
  /// With the comments and white space between the tokens.
  [[nodiscard]] llvm::StringRef text(Span span) const;
  /// The tokens alone, for comparing code.
  [[nodiscard]] std::string spelling(Span span) const;
  /// The first of `spellings` outside all brackets that open in `span`, or `span.last`.
  [[nodiscard]] unsigned find(Span span, llvm::ArrayRef<llvm::StringRef> spellings) const;
  /// The parts between the commas outside brackets.
  [[nodiscard]] std::vector<Span> items(Span span) const;
  [[nodiscard]] Span unparenthesized(Span span) const;
  /// The directive that starts at `hash`.
  [[nodiscard]] Span directive(unsigned hash) const;

private:
  llvm::StringRef source_;
  std::vector<Token> tokens_;
};

} // namespace parcheck::rewrite
