// The statements around a token. Keywords and brackets settle this much of the grammar, so no AST is needed.
#pragma once

#include "rewrite/tokens.h"

#include <cstdint>
#include <vector>

namespace parcheck::rewrite {

struct Statement {
  enum class Kind : std::uint8_t { Simple, Block, Branch, Loop };
  Kind kind = Kind::Simple;
  Span span;
  unsigned lead = 0; ///< The first token of the pragmas that apply to it, or else its own first.
  Span body;         ///< Of a loop.
};

/// From the body of the function or lambda inwards. Empty outside a function.
using Path = std::vector<Statement>;

Path statementsAround(const Tokens& tokens, unsigned index);

/// The parenthesis that opens the parameters of the function whose body starts at `body`; 0 where none does.
unsigned parametersOf(const Tokens& tokens, unsigned body);

/// Whether the word at `name` starts the declarator of a function that has a body.
bool definesFunction(const Tokens& tokens, unsigned name);

} // namespace parcheck::rewrite
