// What the parts that read an outline from Clang share: the user's files, as text and as tokens.
#pragma once

#include "rewrite/outline/outline.h"

#include <clang/Basic/SourceLocation.h>
#include <clang/Basic/TokenKinds.h>

#include <map>

namespace clang {
class ASTContext;
class FunctionDecl;
class LangOptions;
class SourceManager;
} // namespace clang

namespace parcheck::outline {

struct Token {
  clang::tok::TokenKind kind;
  Span span;
};

class Reading {
public:
  Reading(Outline& outline, const clang::SourceManager& sources, const clang::LangOptions& language)
      : outline(outline), sources(sources), language(language) {}

  /// The file's place in the outline, which gains it if need be. None for a system header or Clang's own
  /// text.
  std::optional<unsigned> fileIndex(clang::FileID file);
  /// The token where the user wrote it, which may be in the definition of one of their macros.
  std::optional<Span> written(clang::SourceLocation location);
  /// From the first token to the last, both after macro expansion.
  std::optional<Span> expanded(clang::SourceRange range);
  /// All of a file's tokens, before preprocessing.
  const std::vector<Token>& tokens(unsigned file);
  /// The tokens from the offset on.
  llvm::ArrayRef<Token> tokensFrom(Span span);

  Outline& outline;
  const clang::SourceManager& sources;
  const clang::LangOptions& language;

private:
  std::optional<Span> tokenAt(clang::SourceLocation fileLocation);

  std::map<clang::FileID, unsigned> indices_;
  std::map<unsigned, std::vector<Token>> tokens_;
};

/// Launches are found among tokens, since many are written in macros.
void readCudaTokens(Reading& reading);
void readDeclarations(Reading& reading, clang::ASTContext& context, const std::set<std::string>& entries);
Signature readSignature(const clang::FunctionDecl& written);

} // namespace parcheck::outline
