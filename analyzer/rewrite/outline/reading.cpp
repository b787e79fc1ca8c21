#include "rewrite/outline/reading.h"

#include "frontend/paths.h"

#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>

namespace parcheck::outline {
namespace {

namespace tok = clang::tok;

/// The index of the bracket that opens the one at `close`.
std::size_t opening(llvm::ArrayRef<Token> tokens, std::size_t close) {
  const bool angled = tokens[close].kind != tok::r_paren && tokens[close].kind != tok::r_square;
  int depth = 0;
  int angles = 0;
  for (std::size_t at = close; at > 0; --at) {
    const tok::TokenKind kind = tokens[at].kind;
    depth += static_cast<int>(kind == tok::r_paren || kind == tok::r_square) -
             static_cast<int>(kind == tok::l_paren || kind == tok::l_square);
    if (angled && depth == 0) {
      if (kind == tok::greater || kind == tok::greatergreater || kind == tok::greatergreatergreater)
        angles += static_cast<int>(tokens[at].span.end - tokens[at].span.begin);
      angles -= static_cast<int>(kind == tok::less);
    }
    if (depth == 0 && angles == 0) return at;
  }
  return 0;
}

/// The first token of the expression that ends before `chevrons`: `space::name<T>`, `(*pointer)`, `table[i]`.
std::size_t calleeStart(const Outline& outline, llvm::ArrayRef<Token> tokens, std::size_t chevrons) {
  const auto isName = [&](std::size_t at) {
    return tokens[at].kind == tok::raw_identifier &&
           !llvm::is_contained({"else", "return", "do"}, outline.text(tokens[at].span));
  };
  std::size_t start = chevrons;
  while (start > 1) {
    const std::size_t before = start;
    while (start > 1 &&
           llvm::is_contained({tok::r_square, tok::greater, tok::greatergreater, tok::greatergreatergreater},
                              tokens[start - 1].kind))
      start = opening(tokens, start - 1);
    if (start > 1 && tokens[start - 1].kind == tok::r_paren && (start == chevrons || start != before))
      start = opening(tokens, start - 1);
    if (start > 0 && isName(start - 1)) --start;
    if (start == 0 || !llvm::is_contained({tok::coloncolon, tok::hashhash, tok::period, tok::arrow},
                                          tokens[start - 1].kind))
      break;
    --start;
  }
  return start;
}

} // namespace

std::optional<unsigned> Reading::fileIndex(clang::FileID file) {
  const clang::OptionalFileEntryRef entry = sources.getFileEntryRefForID(file);
  if (!entry || sources.isInSystemHeader(sources.getLocForStartOfFile(file))) return std::nullopt;
  const auto [known, isNew] = indices_.try_emplace(file);
  if (!isNew) return known->second;
  const std::string path =
      frontend::realPath(frontend::absolutePath(entry->getName(), outline.command.directory));
  known->second = std::ranges::find(outline.files, path, &SourceFile::path) - outline.files.begin();
  if (known->second == outline.files.size())
    outline.files.push_back({path, sources.getBufferData(file).str()});
  return known->second;
}

std::optional<Span> Reading::tokenAt(clang::SourceLocation fileLocation) {
  if (fileLocation.isInvalid()) return std::nullopt;
  const auto [file, offset] = sources.getDecomposedLoc(fileLocation);
  const std::optional<unsigned> index = fileIndex(file);
  if (!index) return std::nullopt;
  return Span{*index, offset, offset + clang::Lexer::MeasureTokenLength(fileLocation, sources, language)};
}

std::optional<Span> Reading::written(clang::SourceLocation location) {
  for (; location.isMacroID(); location = sources.getImmediateMacroCallerLoc(location))
    if (const std::optional<Span> span = tokenAt(sources.getSpellingLoc(location))) return span;
  return tokenAt(location);
}

std::optional<Span> Reading::expanded(clang::SourceRange range) {
  const clang::CharSourceRange whole = sources.getExpansionRange(range);
  const std::optional<Span> first = tokenAt(whole.getBegin());
  const std::optional<Span> last = tokenAt(whole.getEnd());
  if (!first || !last || first->file != last->file) return std::nullopt;
  return Span{first->file, first->begin, last->end};
}

const std::vector<Token>& Reading::tokens(unsigned file) {
  const auto [known, isNew] = tokens_.try_emplace(file);
  if (!isNew) return known->second;
  const std::string& text = outline.files[file].text;
  clang::Lexer lexer(sources.getLocForStartOfFile(sources.getMainFileID()), language, text.data(),
                     text.data(), text.data() + text.size());
  clang::Token token;
  for (lexer.LexFromRawLexer(token); token.isNot(tok::eof); lexer.LexFromRawLexer(token)) {
    const auto end = static_cast<unsigned>(lexer.getBufferLocation() - text.data());
    known->second.push_back({token.getKind(), {file, end - token.getLength(), end}});
  }
  return known->second;
}

llvm::ArrayRef<Token> Reading::tokensFrom(Span span) {
  return llvm::ArrayRef(tokens(span.file)).drop_while([&](const Token& token) {
    return token.span.begin < span.begin;
  });
}

void readCudaTokens(Reading& reading) {
  Outline& outline = reading.outline;
  for (unsigned file = 0; file < outline.files.size(); ++file) {
    const llvm::ArrayRef<Token> tokens = reading.tokens(file);
    for (std::size_t at = 1; at < tokens.size(); ++at) {
      if (outline.text(tokens[at].span) == "__noinline__") outline.noinlineTokens.push_back(tokens[at].span);
      if (tokens[at].kind != tok::lesslessless || outline.text(tokens[at - 1].span) == "operator") continue;
      int depth = 0;
      const Token* close = llvm::find_if(tokens.drop_front(at), [&](const Token& token) {
        depth += static_cast<int>(token.kind == tok::l_paren) - static_cast<int>(token.kind == tok::r_paren);
        return depth == 0 && token.kind == tok::greatergreatergreater;
      });
      if (close == tokens.end()) continue;
      const unsigned chevrons = tokens[at].span.begin;
      outline.launches.push_back({{file, tokens[calleeStart(outline, tokens, at)].span.begin, chevrons},
                                  {file, chevrons, close->span.end}});
    }
  }
}

} // namespace parcheck::outline
