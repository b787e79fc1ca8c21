// Puts a bounds guard around an access. A second check cannot tell whether the work that a guard skips was
// needed, so the choices here skip only the work of a thread that has no element.
#include "rewrite/editor.h"
#include "rewrite/launch_count.h"
#include "rewrite/patches.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>
#include <llvm/ADT/StringSet.h>

#include <array>

namespace parcheck::rewrite {
namespace {

/// Follows calls within the file, and judges the others by their names.
bool cooperates(const Tokens& tokens, Span code, llvm::StringSet<>& seen) {
  constexpr std::array signs{"sync", "shfl", "barrier", "ballot", "warp", "reduce", "scan"};
  for (const unsigned at : llvm::seq(code.first, code.last)) {
    const llvm::StringRef name = tokens[at].text;
    const bool isCall = tokens.is(at + 1, {"(", "<"}) && !tokens.is(at, {"if", "for", "while", "switch"});
    if (!tokens[at].isWord || !isCall || !seen.insert(name).second) continue;
    if (llvm::any_of(signs, [&](const char* sign) { return name.contains_insensitive(sign); })) return true;
    for (const unsigned other : llvm::seq(tokens.size())) {
      if (!tokens.is(other, {name}) || !definesFunction(tokens, other)) continue;
      const unsigned body = tokens.find({other, tokens.size()}, {"{"});
      if (cooperates(tokens, {body, tokens[body].close}, seen)) return true;
    }
  }
  return false;
}

class Guard {
public:
  Guard(const Tokens& tokens, const std::string& condition, Span access, const Path& path)
      : tokens_(tokens), text_(condition), condition_(condition), access_(access), path_(path) {}

  /// Adds the guard to what `editor` holds.
  [[nodiscard]] std::vector<Patch> patches(Editor editor) const {
    const Statement& statement = path_.back();
    const Statement& parent = path_[path_.size() - 2];
    const bool inBlock = parent.kind == Statement::Kind::Block;
    const std::string head = "if (" + text_ + ")";
    const Span rest{statement.lead, parent.span.last - 1};
    const bool maySkipRest = inBlock && limitsAnIndex() && !cooperatesLater();
    if (maySkipStatement()) {
      // The braces keep a following `else` with its own `if`.
      editor.insert(tokens_[statement.span.first].offset, (inBlock ? "" : "{ ") + head + " ");
      if (!inBlock) editor.insert(tokens_[statement.span.last - 1].end(), " }");
    } else if (maySkipRest && path_.size() == 2 && inKernel()) {
      const std::string exit = "if (" + negation() + ") return;";
      editor.lineBefore(statement.lead, exit);
      return {{"guard with '" + exit + "'", editor.result()}};
    } else if (maySkipRest && !mentions(rest, {"return", "break", "continue", "goto"})) {
      editor.enclose(rest, head);
    } else {
      return {};
    }
    return {{"guard with '" + head + "'", editor.result()}};
  }

private:
  [[nodiscard]] bool mentions(Span span, llvm::ArrayRef<llvm::StringRef> words) const {
    return llvm::any_of(llvm::seq(span.first, span.last), [&](unsigned at) { return tokens_.is(at, words); });
  }

  [[nodiscard]] std::string subscripts(Span element) const {
    return tokens_.spelling({tokens_.find(element, {"["}), element.last});
  }

  /// Whether the statement does nothing but store to the missing element or to its peer in another array, or
  /// add that element to something.
  [[nodiscard]] bool maySkipStatement() const {
    const Statement& statement = path_.back();
    const auto [first, last] = statement.span;
    if (statement.kind != Statement::Kind::Simple || tokens_.items(statement.span).size() != 1) return false;
    if (tokens_[first].text.starts_with("atomic") && tokens_.is(first + 1, {"("})) return true;
    const unsigned sign =
        tokens_.find(statement.span, {"=", "+=", "-=", "*=", "/=", "|=", "&=", "^=", "++", "--"});
    const Span target = sign == first ? Span{first + 1, last - 1} : Span{first, sign};
    if (sign == last || declares(target)) return false;
    if (target.contains(access_.first)) return true;
    if (!tokens_.is(sign, {"="})) return limitsAnIndex() || access_.size() + 2 == last - sign;
    return !subscripts(target).empty() && !cooperatesLater() &&
           (limitsAnIndex() || subscripts(target) == subscripts(access_));
  }

  /// A declaration has a name that no operator ties to the word before it.
  [[nodiscard]] bool declares(Span target) const {
    unsigned names = 0;
    for (unsigned at = target.first; at < target.last; at = tokens_[at].close + 1)
      names += tokens_[at].isWord && !tokens_.is(at - 1, {".", "->", "::"}) ? 1 : 0;
    return names > 1 || tokens_.is(target.first, {"auto"});
  }

  /// Whether each part of the condition is like `i < n`, which a surplus thread fails, rather than like
  /// `i + 1 < n`, which the last useful one fails.
  [[nodiscard]] bool limitsAnIndex() const {
    for (unsigned at = 0; at < condition_.size(); at = condition_.find({at, condition_.size()}, {"&&"}) + 1)
      if (!condition_[at].isWord || !condition_.is(at + 1, {"<"})) return false;
    return true;
  }

  /// Whether a barrier or a warp's collective can follow, where the other threads count on this one.
  [[nodiscard]] bool cooperatesLater() const {
    const auto loop =
        llvm::find_if(path_, [](const Statement& each) { return each.kind == Statement::Kind::Loop; });
    const unsigned from = (loop == path_.end() ? path_.back() : *loop).span.first;
    llvm::StringSet<> seen;
    return cooperates(tokens_, {from, path_.front().span.last}, seen);
  }

  [[nodiscard]] bool inKernel() const {
    unsigned at = path_.front().span.first - 1;
    while (!tokens_.is(at, {"__global__", ";", "{", "}", ""})) --at;
    return tokens_.is(at, {"__global__"});
  }

  [[nodiscard]] std::string negation() const {
    const Span bound{2, condition_.size()};
    if (!limitsAnIndex() || condition_.find(bound, {"&&", "||", "?"}) != bound.last)
      return "!(" + text_ + ")";
    return (condition_[0].text + " >= " + condition_.text(bound)).str();
  }

  const Tokens& tokens_;
  const std::string& text_;
  Tokens condition_;
  Span access_;
  const Path& path_;
};

/// Corrects the test of an `if` that was meant to be the guard: it joins its limits with the wrong operator,
/// or lets one index too many through.
std::optional<Patch> correctTest(const Tokens& tokens, unsigned keyword, bool leaves, bool mayTighten) {
  const Span test{keyword + 2, tokens[keyword + 1].close};
  const llvm::StringRef wrong = leaves ? "&&" : "||";
  const llvm::StringRef right = leaves ? "||" : "&&";
  const llvm::StringRef exact = leaves ? ">=" : "<";
  const llvm::StringRef loose = leaves ? ">" : "<=";
  Editor joined(tokens);
  Editor tightened(tokens);
  for (unsigned first = test.first, last = 0; first < test.last; first = last + 1) {
    last = tokens.find({first, test.last}, {"&&", "||"});
    const Span limit = tokens.unparenthesized({first, last});
    if (!tokens[limit.first].isWord || !tokens.is(limit.first + 1, {exact, loose})) return std::nullopt;
    if (tokens.is(last, {wrong})) joined.replace({last, last + 1}, right);
    if (tokens.is(limit.first + 1, {loose})) tightened.replace({limit.first + 1, limit.first + 2}, exact);
  }
  if (!joined.empty())
    return Patch{("join the limits of the guard with '" + right + "'").str(), joined.result()};
  if (tightened.empty() || !mayTighten) return std::nullopt;
  return Patch{("compare with '" + exact + "' in the guard").str(), tightened.result()};
}

std::vector<Patch> correctedTests(const Tokens& tokens, const Path& path) {
  // One more thread may have work in a longer buffer, so a limit is tightened only over a single statement.
  const auto onlyAccess = [&](Span span) {
    return llvm::count(tokens.text(span), ']') == llvm::count(tokens.text(path.back().span), ']');
  };
  std::vector<Patch> patches;
  const auto add = [&](unsigned keyword, bool leaves, Span governed) {
    if (std::optional<Patch> patch = correctTest(tokens, keyword, leaves, onlyAccess(governed)))
      patches.push_back(std::move(*patch));
  };
  for (const Statement& statement : path)
    if (tokens.is(statement.span.first, {"if"}) &&
        tokens.find(statement.span, {"else"}) == statement.span.last)
      add(statement.span.first, false, statement.span);
  const Span before{path.front().span.first + 1, path[1].span.first};
  for (unsigned at = before.first; (at = tokens.find({at, before.last}, {"if"})) != before.last; ++at) {
    const unsigned body = tokens[at + 1].close + 1;
    if (tokens.is(tokens.is(body, {"{"}) ? body + 1 : body, {"return"}))
      add(at, true, {body, path.front().span.last});
  }
  return patches;
}

} // namespace

std::vector<Patch> guardPatches(const model::Remedy& remedy, const Tokens& tokens) {
  const Span access = tokens.covering(remedy.at.offset, remedy.at.length);
  const Path path = statementsAround(tokens, access.first);
  if (path.size() < 2) return {};
  std::vector<Patch> patches = correctedTests(tokens, path);
  Editor editor(tokens);
  std::string condition = remedy.text;
  if (!remedy.variable.empty() && remedy.other.file == remedy.at.file && !remedy.other.inMacro) {
    const unsigned launch = tokens.covering(remedy.other.offset, 0).first;
    if (const auto count = countInKernel(tokens, launch, path.front().span.first, editor))
      condition = remedy.variable + " < " + *count;
  }
  if (condition.empty()) return patches;
  for (Patch& patch : Guard(tokens, condition, access, path).patches(editor)) {
    if (!editor.empty()) patch.description.insert(0, "pass the count to the kernel, and ");
    patches.push_back(std::move(patch));
  }
  return patches;
}

} // namespace parcheck::rewrite
