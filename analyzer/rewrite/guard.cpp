// Puts a bounds guard around an access. A second check cannot tell whether the work that a guard skips was
// needed, so the choices here skip only the work of a thread that has no element.
#include "rewrite/editor.h"
#include "rewrite/patches.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>

namespace parcheck::rewrite {
namespace {

class Guard {
public:
  Guard(const model::Remedy& remedy, const Tokens& tokens)
      : tokens_(tokens), text_(remedy.text), condition_(remedy.text),
        access_(tokens.covering(remedy.at.offset, remedy.at.length)),
        path_(statementsAround(tokens, access_.first)) {}

  [[nodiscard]] std::vector<Patch> patches() const {
    if (path_.size() < 2) return {};
    const Statement& statement = path_.back();
    const Statement& parent = path_[path_.size() - 2];
    const bool inBlock = parent.kind == Statement::Kind::Block;
    const std::string head = "if (" + text_ + ")";
    const Span rest{statement.lead, parent.span.last - 1};
    const bool maySkipRest = inBlock && limitsAnIndex() && !cooperatesLater();
    Editor editor(tokens_);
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
    return llvm::any_of(llvm::seq(from, path_.front().span.last), [&](unsigned at) {
      const llvm::StringRef name = tokens_[at].text;
      return tokens_.is(at + 1, {"("}) && (name.contains_insensitive("sync") || name.contains("shfl") ||
                                           name.contains_insensitive("barrier"));
    });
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
  Path path_;
};

} // namespace

std::vector<Patch> guardPatches(const model::Remedy& remedy, const Tokens& tokens) {
  return Guard(remedy, tokens).patches();
}

} // namespace parcheck::rewrite
