#include "rewrite/statements.h"

#include <algorithm>
#include <optional>

namespace parcheck::rewrite {
namespace {

/// Whether the brace at `open` starts a block within a function.
bool opensInnerBlock(const Tokens& tokens, unsigned open) {
  const unsigned before = open - 1;
  if (tokens[before].inDirective || tokens.is(before, {"else", "do", "try", ";", "{", "}", ":"})) return true;
  if (!tokens.is(before, {")"})) return false;
  unsigned parenthesis = before - 1;
  while (parenthesis < before && tokens[parenthesis].close != before) --parenthesis;
  return tokens.is(parenthesis - 1, {"if", "constexpr", "for", "while", "switch", "catch"});
}

std::optional<unsigned> functionBody(const Tokens& tokens, unsigned index) {
  for (unsigned open = index; open-- > 0;) {
    const Token& token = tokens[open];
    if (token.text != "{" || token.inDirective || token.close < index) continue;
    // A braced initializer holds no statement.
    if (tokens.text({open, token.close}).contains(';') && !opensInnerBlock(tokens, open)) return open;
  }
  return std::nullopt;
}

/// Walks statements, and notes those that hold the token sought.
class Walker {
public:
  Walker(const Tokens& tokens, unsigned sought) : tokens_(tokens), sought_(sought) {}

  /// Gives the index after the statement that starts at `at`, which is at most `limit`.
  unsigned walk(unsigned at, unsigned limit) {
    std::optional<unsigned> lead;
    for (; at < limit && tokens_[at].inDirective; at = tokens_.directive(at).last)
      lead = tokens_.is(at + 1, {"pragma"}) ? lead.value_or(at) : std::optional<unsigned>();
    if (at >= limit) return limit;
    if (tokens_.is(at, {"case"}) || (tokens_[at].isWord && tokens_.is(at + 1, {":"})))
      return walk(tokens_.find({at, limit}, {":"}) + 1, limit);
    Statement statement{.span = {at, at}, .lead = lead.value_or(at)};
    statement.span.last = std::min(extent(statement, limit), limit);
    if (statement.span.contains(sought_)) path.insert(path.begin(), statement);
    return statement.span.last;
  }

  Path path;

private:
  /// The index after the parenthesis that follows the keyword at `at`.
  [[nodiscard]] unsigned afterHead(unsigned at, unsigned limit) const {
    return tokens_[tokens_.find({at, limit}, {"("})].close + 1;
  }

  unsigned extent(Statement& statement, unsigned limit) {
    const unsigned at = statement.span.first;
    if (tokens_.is(at, {"{"})) {
      statement.kind = Statement::Kind::Block;
      const unsigned close = tokens_[at].close;
      if (at < sought_ && sought_ < close)
        for (unsigned next = at + 1; next < close;) next = walk(next, close);
      return close + 1;
    }
    if (tokens_.is(at, {"if", "switch", "try", "catch"})) {
      statement.kind = Statement::Kind::Branch;
      const unsigned next = walk(tokens_.is(at, {"try"}) ? at + 1 : afterHead(at, limit), limit);
      return tokens_.is(at, {"if"}) && tokens_.is(next, {"else"}) ? walk(next + 1, limit) : next;
    }
    if (tokens_.is(at, {"for", "while", "do"})) {
      statement.kind = Statement::Kind::Loop;
      const bool testsLast = tokens_.is(at, {"do"});
      statement.body.first = testsLast ? at + 1 : afterHead(at, limit);
      statement.body.last = walk(statement.body.first, limit);
      return testsLast ? tokens_.find({statement.body.last, limit}, {";"}) + 1 : statement.body.last;
    }
    return tokens_.find({at, limit}, {";"}) + 1;
  }

  const Tokens& tokens_;
  unsigned sought_;
};

} // namespace

Path statementsAround(const Tokens& tokens, unsigned index) {
  const std::optional<unsigned> body = functionBody(tokens, index);
  if (!body || tokens[index].inDirective) return {};
  Walker walker(tokens, index);
  walker.walk(*body, tokens[*body].close + 1);
  return walker.path;
}

unsigned parametersOf(const Tokens& tokens, unsigned body) {
  unsigned close = body;
  while (close > 0 && !tokens.is(close, {")", ";"})) --close;
  unsigned open = close;
  while (open > 0 && (!tokens.is(open, {"("}) || tokens[open].close != close)) --open;
  return open;
}

bool definesFunction(const Tokens& tokens, unsigned name) {
  if (!tokens.is(name + 1, {"("})) return false;
  unsigned after = tokens[name + 1].close + 1;
  while (tokens.is(after, {"const", "noexcept", "override", "final", "&"})) ++after;
  return tokens.is(after, {"{", "->"}) || (tokens.is(after, {":"}) && tokens.is(name - 1, {"::"}));
}

} // namespace parcheck::rewrite
