#include "rewrite/tokens.h"

#include "frontend/scan.h"

#include <clang/Lex/Lexer.h>

#include <algorithm>

namespace parcheck::rewrite {

Tokens::Tokens(const std::string& source) : source_(source) {
  clang::Lexer lexer({}, frontend::anyLanguage(), source_.begin(), source_.begin(), source_.end());
  // Code and directives are matched apart, so a macro that holds half a pair of brackets upsets nothing.
  std::vector<unsigned> openInCode;
  std::vector<unsigned> openInDirective;
  bool inDirective = false;
  clang::Token raw{};
  for (lexer.LexFromRawLexer(raw); raw.isNot(clang::tok::eof); lexer.LexFromRawLexer(raw)) {
    if (raw.isAtStartOfLine()) {
      inDirective = raw.is(clang::tok::hash);
      openInDirective.clear();
    }
    const unsigned index = tokens_.size();
    const unsigned end = lexer.getBufferLocation() - source_.begin();
    llvm::StringRef text = source_.slice(end - raw.getLength(), end);
    while (text.starts_with("\\\n") || text.starts_with("\\\r")) text = text.drop_front().ltrim("\r\n");
    tokens_.push_back({text, static_cast<unsigned>(end - text.size()), raw.is(clang::tok::raw_identifier),
                       raw.isAtStartOfLine(), inDirective, index});
    std::vector<unsigned>& open = inDirective ? openInDirective : openInCode;
    if (raw.isOneOf(clang::tok::l_paren, clang::tok::l_square, clang::tok::l_brace)) open.push_back(index);
    if (raw.isOneOf(clang::tok::r_paren, clang::tok::r_square, clang::tok::r_brace) && !open.empty()) {
      tokens_[open.back()].close = index;
      open.pop_back();
    }
  }
  tokens_.push_back(
      {"", static_cast<unsigned>(source.size()), false, true, false, static_cast<unsigned>(tokens_.size())});
}

bool Tokens::is(unsigned index, llvm::ArrayRef<llvm::StringRef> spellings) const {
  return llvm::is_contained(spellings, (*this)[index].text);
}

Span Tokens::covering(unsigned offset, unsigned length) const {
  const auto index = [&](unsigned at) {
    return std::min<unsigned>(std::ranges::lower_bound(tokens_, at, {}, &Token::offset) - tokens_.begin(),
                              size());
  };
  return {index(offset), index(offset + length)};
}

llvm::StringRef Tokens::text(Span span) const {
  return span.first < span.last ? source_.slice((*this)[span.first].offset, (*this)[span.last - 1].end())
                                : "";
}

std::string Tokens::spelling(Span span) const {
  std::string text;
  for (unsigned index = span.first; index < span.last; ++index) text += (*this)[index].text;
  return text;
}

unsigned Tokens::find(Span span, llvm::ArrayRef<llvm::StringRef> spellings) const {
  for (unsigned index = span.first; index < std::min(span.last, size()); index = (*this)[index].close + 1)
    if (is(index, spellings)) return index;
  return span.last;
}

std::vector<Span> Tokens::items(Span span) const {
  std::vector<Span> parts;
  for (unsigned first = span.first; first < span.last; first = parts.back().last + 1)
    parts.push_back({first, find({first, span.last}, {","})});
  return parts;
}

Span Tokens::unparenthesized(Span span) const {
  while (span.size() > 2 && is(span.first, {"("}) && (*this)[span.first].close + 1 == span.last)
    span = {span.first + 1, span.last - 1};
  return span;
}

Span Tokens::directive(unsigned hash) const {
  unsigned last = hash + 1;
  while (!(*this)[last].startsLine) ++last;
  return {hash, last};
}

} // namespace parcheck::rewrite
