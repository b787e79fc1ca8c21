#include "rewrite/launch_count.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>

namespace parcheck::rewrite {
namespace {

std::size_t occurrences(const Tokens& tokens, Span span, llvm::StringRef word) {
  return llvm::count_if(llvm::seq(span.first, span.last), [&](unsigned at) { return tokens.is(at, {word}); });
}

Span inside(const Tokens& tokens, unsigned bracket) { return {bracket + 1, tokens[bracket].close}; }

/// `n`, `mesh.cells`, `p->n`.
bool isName(const Tokens& tokens, Span span) {
  return span.size() % 2 == 1 && llvm::all_of(llvm::seq(span.size()), [&](unsigned i) {
           return i % 2 == 0 ? tokens[span.first + i].isWord : tokens.is(span.first + i, {".", "->"});
         });
}

/// Reads the host function that holds the launch.
class Host {
public:
  Host(const Tokens& tokens, Span beforeLaunch) : tokens_(tokens), code_(beforeLaunch) {}

  /// The `n` of `(n + b - 1) / b`, `n / b + 1` or `divideUp(n, b)`, through variables that are set once.
  [[nodiscard]] std::optional<Span> dividend(Span grid) const {
    grid = tokens_.unparenthesized(grid);
    if (const unsigned slash = tokens_.find(grid, {"/"}); slash != grid.last) {
      const Span sum = tokens_.unparenthesized({grid.first, slash});
      return named({sum.first, tokens_.find(sum, {"+", "-"})});
    }
    if (!tokens_[grid.first].isWord) return std::nullopt;
    if (grid.size() == 1) {
      const std::optional<Span> value = initializer(grid.first);
      return value && value->last < grid.first ? dividend(*value) : std::nullopt;
    }
    if (!tokens_.is(grid.first + 1, {"("}) || tokens_[grid.first + 1].close + 1 != grid.last)
      return std::nullopt;
    const std::vector<Span> arguments = tokens_.items(inside(tokens_, grid.first + 1));
    if (arguments.size() == 1) return dividend(arguments[0]);
    return arguments.size() == 2 && !tokens_.is(grid.first, {"dim3"}) ? named(arguments[0]) : std::nullopt;
  }

  /// Wide enough for any count where the declaration is not a plain one.
  [[nodiscard]] llvm::StringRef typeOf(Span name) const {
    for (unsigned at = code_.last; name.size() == 1 && at-- > code_.first;)
      if (tokens_.is(at, {tokens_[name.first].text}) && tokens_.is(at - 1, {"int", "unsigned", "size_t"}) &&
          tokens_.is(at - 2, {"(", ",", ";", "{", "}", "const", "constexpr"}))
        return tokens_[at - 1].text;
    return "long long";
  }

private:
  [[nodiscard]] std::optional<Span> named(Span span) const {
    span = tokens_.unparenthesized(span);
    const bool changes = llvm::any_of(llvm::seq(span.last, code_.last), [&](unsigned at) {
      return tokens_.is(at, {tokens_[span.last - 1].text}) &&
             tokens_.is(at + 1, {"=", "+=", "-=", "*=", "/=", "<<=", ">>=", "++", "--"});
    });
    return isName(tokens_, span) && !changes ? std::optional(span) : std::nullopt;
  }

  /// Of a variable that is used nowhere between its declaration and the launch.
  [[nodiscard]] std::optional<Span> initializer(unsigned variable) const {
    unsigned at = std::min(code_.last, variable - 1);
    while (at > code_.first && !tokens_.is(at, {tokens_[variable].text})) --at;
    if (!tokens_[at - 1].isWord && !tokens_.is(at - 1, {","})) return std::nullopt;
    if (tokens_.is(at + 1, {"="})) return Span{at + 2, tokens_.find({at + 2, tokens_.size()}, {";", ","})};
    if (!tokens_.is(at + 1, {"(", "{"})) return std::nullopt;
    const std::vector<Span> axes = tokens_.items(inside(tokens_, at + 1));
    return axes.empty() ? std::nullopt : std::optional(axes[0]);
  }

  const Tokens& tokens_;
  Span code_;
};

} // namespace

std::optional<std::string> countInKernel(const Tokens& tokens, unsigned launch, unsigned body,
                                         Editor& editor) {
  const Path host = statementsAround(tokens, launch);
  const unsigned open = parametersOf(tokens, body);
  if (host.empty() || open == 0) return std::nullopt;
  const llvm::StringRef kernel = tokens[open - 1].text;
  const Span statement{launch, host.back().span.last};
  const unsigned start = tokens.find(statement, {"<<<"});
  const unsigned end = tokens.find(statement, {">>>"});
  // Another launch could have another count, and another declaration would keep the old parameters.
  if (start + 1 >= end || !tokens.is(end + 1, {"("}) || occurrences(tokens, {launch, start}, kernel) != 1 ||
      occurrences(tokens, {0, tokens.size()}, kernel) != 2)
    return std::nullopt;
  const Host code(tokens, {parametersOf(tokens, host.front().span.first), launch});
  const std::optional<Span> count = code.dividend(tokens.items({start + 1, end}).front());
  const std::vector<Span> parameters = tokens.items(inside(tokens, open));
  const std::vector<Span> arguments = tokens.items(inside(tokens, end + 1));
  if (!count || parameters.empty() || parameters.size() != arguments.size()) return std::nullopt;

  for (const auto& [parameter, argument] : llvm::zip(parameters, arguments)) {
    const Span same{count->first, count->first + argument.size()};
    if (same.last <= count->last && tokens.spelling(argument) == tokens.spelling(same))
      return (tokens[parameter.last - 1].text + tokens.text({same.last, count->last})).str();
  }
  const llvm::StringRef name = tokens[count->last - 1].text;
  if (occurrences(tokens, {open, tokens[body].close}, name) != 0) return std::nullopt;
  editor.insert(tokens[parameters.back().last - 1].end(), ", " + code.typeOf(*count) + " " + name);
  editor.insert(tokens[arguments.back().last - 1].end(), ", " + tokens.text(*count));
  return name.str();
}

} // namespace parcheck::rewrite
