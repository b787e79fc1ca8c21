// Moves a variable into another data-sharing clause of a directive.
#include "rewrite/editor.h"
#include "rewrite/patches.h"

#include <llvm/ADT/STLExtras.h>

namespace parcheck::rewrite {
namespace {

struct Clause {
  Span span;
  Span head; ///< Up to the list: `private(`, `reduction(+:`.
  std::vector<Span> items;
};

std::vector<Clause> sharingClauses(const Tokens& tokens, Span directive) {
  std::vector<Clause> clauses;
  for (unsigned at = directive.first; at < directive.last; at = tokens[at].close + 1) {
    if (!tokens.is(at, {"private", "firstprivate", "lastprivate", "shared", "reduction"}) ||
        !tokens.is(at + 1, {"("}))
      continue;
    const unsigned close = tokens[at + 1].close;
    const unsigned colon = tokens.find({at + 2, close}, {":"});
    const unsigned list = colon == close ? at + 2 : colon + 1;
    clauses.push_back({{at, close + 1}, {at, list}, tokens.items({list, close})});
  }
  return clauses;
}

void removeItem(const Tokens& tokens, const Clause& clause, std::size_t position, Editor& editor) {
  const Span item = clause.items[position];
  if (position != 0) return editor.replace(tokens[item.first - 1].offset, tokens[item.last - 1].end(), "");
  if (clause.items.size() > 1)
    return editor.replace(tokens[item.first].offset, tokens[item.last + 1].offset, "");
  const unsigned previous = clause.span.first - (tokens.is(clause.span.first - 1, {","}) ? 2 : 1);
  editor.replace(tokens[previous].end(), tokens[clause.span.last - 1].end(), "");
}

} // namespace

std::vector<Patch> clausePatches(const model::Remedy& remedy, const Tokens& tokens) {
  unsigned hash = tokens.covering(remedy.at.offset, 0).first;
  if (!tokens[hash].inDirective) return {};
  while (!tokens[hash].startsLine) --hash;
  if (!tokens.is(hash + 1, {"pragma"})) return {};
  const Span directive = tokens.directive(hash);
  const Tokens wanted(remedy.text);
  const std::vector<Clause> added = sharingClauses(wanted, {0, wanted.size()});
  const auto copiesValue = [](const Tokens& in, unsigned at) {
    return in.is(at, {"firstprivate", "lastprivate"});
  };

  Editor editor(tokens);
  const Clause* twin = nullptr;
  const std::vector<Clause> clauses = sharingClauses(tokens, directive);
  for (const Clause& clause : clauses) {
    const bool alike = added.size() == 1 && tokens.spelling(clause.head) == wanted.spelling(added[0].head);
    const auto item = llvm::find_if(clause.items, [&](Span each) {
      return tokens.spelling({each.first, tokens.find(each, {"["})}) == remedy.variable;
    });
    // One variable may be both firstprivate and lastprivate, and each keeps a value that the serial code has.
    const bool stays =
        !alike && added.size() == 1 && copiesValue(tokens, clause.span.first) && copiesValue(wanted, 0);
    if (item != clause.items.end() && !stays)
      removeItem(tokens, clause, item - clause.items.begin(), editor);
    else if (alike && !clause.items.empty() && added[0].items.size() == 1)
      twin = &clause;
  }
  // `for` is part of the directive's name, which comes before its clauses.
  if (remedy.text == "for")
    editor.insert(tokens[tokens.find(directive, {"parallel"})].end(), " for");
  else if (twin)
    editor.insert(tokens[twin->span.last - 2].end(), ", " + wanted.text(added[0].items[0]));
  else
    editor.insert(tokens[directive.last - 1].end(), " " + remedy.text);
  return {{"give the directive '" + remedy.text + "'", editor.result()}};
}

} // namespace parcheck::rewrite
