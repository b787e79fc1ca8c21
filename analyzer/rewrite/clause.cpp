// Gives a directive a clause, and moves its variable out of the one that it was in.
#include "rewrite/editor.h"
#include "rewrite/patches.h"

#include <llvm/ADT/STLExtras.h>

#include <optional>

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
    if (!tokens.is(at, {"private", "firstprivate", "lastprivate", "shared", "reduction", "map", "copy"}) ||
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

/// For a clause that lists no variable, such as `safelen(4)`, which replaces any of its name.
void setClause(const Tokens& tokens, Span directive, const std::string& clause, Editor& editor) {
  const unsigned old = tokens.find(directive, {llvm::StringRef(clause).split('(').first});
  if (old != directive.last && tokens.is(old + 1, {"("}))
    return editor.replace({old, tokens[old + 1].close + 1}, clause);
  // These are part of the directive's name, which comes before its clauses.
  const unsigned after =
      clause == "for" || clause == "loop" ? tokens.find(directive, {"parallel"}) : directive.last - 1;
  editor.insert(tokens[after].end(), " " + clause);
}

void moveVariable(const Tokens& tokens, Span directive, const model::Remedy& remedy, Editor& editor) {
  const Tokens wanted(remedy.text);
  const std::vector<Clause> added = sharingClauses(wanted, {0, wanted.size()});
  if (added.size() != 1 || added[0].items.size() != 1)
    return setClause(tokens, directive, remedy.text, editor);
  const auto copiesValue = [](const Tokens& in, unsigned at) {
    return in.is(at, {"firstprivate", "lastprivate"});
  };
  const llvm::StringRef variable = llvm::StringRef(remedy.variable).split('[').first;

  std::string item = wanted.text(added[0].items[0]).str();
  std::optional<Span> twin;
  for (const Clause& clause : sharingClauses(tokens, directive)) {
    const bool alike = tokens.spelling(clause.head) == wanted.spelling(added[0].head);
    const auto old = llvm::find_if(clause.items, [&](Span each) {
      return tokens.spelling({each.first, tokens.find(each, {"["})}) == variable;
    });
    // These pairs may list one variable together, and each half keeps a value that the serial code has.
    const bool stays = !alike && ((copiesValue(tokens, clause.span.first) && copiesValue(wanted, 0)) ||
                                  tokens.is(clause.span.first, {"map"}) != wanted.is(0, {"map"}));
    if (old != clause.items.end() && !stays) {
      removeItem(tokens, clause, old - clause.items.begin(), editor);
      if (item == variable) item = tokens.text(*old); // An array section moves as it is.
    } else if (alike && !clause.items.empty()) {
      twin = clause.span;
    }
  }
  if (twin)
    editor.insert(tokens[twin->last - 2].end(), ", " + item);
  else
    editor.insert(tokens[directive.last - 1].end(), " " + wanted.text(added[0].head) + item + ")");
}

} // namespace

std::vector<Patch> clausePatches(const model::Remedy& remedy, const Tokens& tokens) {
  unsigned hash = tokens.covering(remedy.at.offset, 0).first;
  Editor editor(tokens);
  if ((remedy.text == "for" || remedy.text == "loop") && !tokens[hash].inDirective &&
      tokens.is(hash, {"for"})) {
    const std::string pragma = remedy.text == "for" ? "#pragma omp for" : "#pragma acc loop";
    editor.lineBefore(hash, pragma);
    return {{"put '" + pragma + "' before the loop", editor.result()}};
  }
  if (!tokens[hash].inDirective) return {};
  while (!tokens[hash].startsLine) --hash;
  if (!tokens.is(hash + 1, {"pragma"})) return {};
  moveVariable(tokens, tokens.directive(hash), remedy, editor);
  return {{"give the directive '" + remedy.text + "'", editor.result()}};
}

} // namespace parcheck::rewrite
