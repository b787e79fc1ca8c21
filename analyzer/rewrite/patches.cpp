#include "rewrite/patches.h"

#include "rewrite/editor.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringSwitch.h>

#include <optional>

namespace parcheck::rewrite {
namespace {

/// A statement that updates `target` with `operand`, as one of CUDA's atomic functions could.
struct Update {
  Span target;
  llvm::StringRef operation; ///< "+=", "max".
  std::string operand;
};

std::optional<Update> readUpdate(const Tokens& tokens, Span expression) {
  const auto [first, last] = expression;
  const auto step = [&](unsigned index) { return tokens.is(index, {"++"}) ? "1" : "-1"; };
  const unsigned sign = tokens.find(expression, {"=", "+=", "-=", "|=", "&=", "^="});
  if (tokens.items(expression).size() != 1 || tokens.find(expression, {"?", "&&", "||"}) < sign)
    return std::nullopt;
  if (sign == last) {
    if (tokens.is(first, {"++", "--"})) return Update{{first + 1, last}, "+=", step(first)};
    // `*p++` steps the pointer.
    if (tokens.is(last - 1, {"++", "--"}) && !tokens.is(first, {"*"}))
      return Update{{first, last - 1}, "+=", step(last - 1)};
    return std::nullopt;
  }
  const Span target{first, sign};
  if (!tokens.is(sign, {"="})) return Update{target, tokens[sign].text, tokens.text({sign + 1, last}).str()};
  const auto isTarget = [&](Span span) { return tokens.spelling(span) == tokens.spelling(target); };
  const unsigned plus = sign + 1 + target.size();
  if (isTarget({sign + 1, plus}) && tokens.is(plus, {"+"}) &&
      tokens.find({plus, last},
                  {"<<", ">>", "<", ">", "<=", ">=", "==", "!=", "&", "|", "^", "&&", "||", "?"}) == last)
    return Update{target, "+=", tokens.text({plus + 1, last}).str()};
  if (!tokens.is(sign + 1, {"min", "max"}) || tokens[sign + 2].close + 1 != last) return std::nullopt;
  const std::vector<Span> arguments = tokens.items({sign + 3, last - 1});
  if (arguments.size() != 2 || llvm::none_of(arguments, isTarget)) return std::nullopt;
  return Update{target, tokens[sign + 1].text, tokens.text(arguments[isTarget(arguments[0]) ? 1 : 0]).str()};
}

std::string addressOf(const Tokens& tokens, Span target) {
  target = tokens.unparenthesized(target);
  return tokens.is(target.first, {"*"}) ? tokens.text({target.first + 1, target.last}).str()
                                        : "&" + tokens.text(target).str();
}

std::vector<Patch> atomicPatches(llvm::StringRef family, const model::Remedy& remedy, const Tokens& tokens) {
  const Path path = statementsAround(tokens, tokens.covering(remedy.at.offset, 0).first);
  if (path.empty() || path.back().kind != Statement::Kind::Simple) return {};
  const Span expression{path.back().span.first, path.back().span.last - 1};
  Editor editor(tokens);
  if (family == "omp" || family == "acc") {
    const std::string pragma = "#pragma " + family.str() + " atomic";
    editor.lineBefore(expression.first, pragma);
    return {{"put '" + pragma + "' before the update", editor.result()}};
  }
  std::optional<Update> update = readUpdate(tokens, expression);
  if (family != "cuda" || !update) return {};
  // atomicSub exists for integers alone.
  if (update->operation == "-=") update->operand = "-(" + update->operand + ")";
  const std::string function = llvm::StringSwitch<const char*>(update->operation)
                                   .Case("|=", "atomicOr")
                                   .Case("&=", "atomicAnd")
                                   .Case("^=", "atomicXor")
                                   .Case("min", "atomicMin")
                                   .Case("max", "atomicMax")
                                   .Default("atomicAdd");
  editor.replace(expression,
                 function + "(" + addressOf(tokens, update->target) + ", " + update->operand + ")");
  return {{"make the update with '" + function + "'", editor.result()}};
}

std::vector<Patch> ceilGridPatches(const model::Remedy& remedy, const Tokens& tokens) {
  const Span division = tokens.unparenthesized(tokens.covering(remedy.at.offset, remedy.at.length));
  unsigned slash = tokens.find(division, {"/"});
  if (slash == division.last) return {};
  for (unsigned next = 0; (next = tokens.find({slash + 1, division.last}, {"/"})) != division.last;)
    slash = next;
  const llvm::StringRef divisor = tokens.text({slash + 1, division.last});
  const std::string rounded =
      ("(" + tokens.text({division.first, slash}) + " + " + divisor + " - 1) / " + divisor).str();
  Editor editor(tokens);
  editor.replace(division, rounded);
  return {{"round the grid up with '" + rounded + "'", editor.result()}};
}

/// A SYCL accessor names its mode with a tag, as a template argument, or not at all. One that reads loses its
/// `no_init`.
std::vector<Patch> accessModePatches(const model::Remedy& remedy, const Tokens& tokens) {
  const Span made = tokens.covering(remedy.at.offset, remedy.at.length);
  const std::vector<Span> arguments = tokens.items({tokens.find(made, {"(", "{"}) + 1, made.last - 1});
  if (arguments.empty()) return {};
  const bool discards =
      arguments.size() > 1 && llvm::StringRef(tokens.spelling(arguments.back())).contains("no_init");
  const unsigned end = tokens[arguments[arguments.size() - (discards ? 2 : 1)].last - 1].end();
  const bool keeps = remedy.text != "write_only";
  unsigned at = made.last - 1;
  while (at > made.first &&
         !tokens.is(at, {"read_write", "write_only", "write", "discard_write", "discard_read_write"}))
    --at;
  Editor editor(tokens);
  if (at == made.first) {
    if (remedy.text != "read_write") editor.insert(end, ", sycl::" + remedy.text);
  } else if (tokens.is(at - 2, {"mode", "access_mode"})) {
    const std::string start = !keeps && tokens[at].text.starts_with("discard_") ? "discard_" : "";
    editor.replace({at, at + 1}, start + llvm::StringRef(remedy.text).split("_only").first.str());
  } else {
    editor.replace({at, at + 1}, remedy.text);
  }
  if (discards && keeps) editor.replace(end, tokens[arguments.back().last - 1].end(), "");
  return {{"make the accessor '" + remedy.text + "'", editor.result()}};
}

/// Where the outermost statement starts that holds the token `inside` but not `outside`, if it stands in a
/// block.
std::optional<unsigned> startApart(const Tokens& tokens, unsigned inside, unsigned outside) {
  const Path path = statementsAround(tokens, inside);
  const auto apart = llvm::find_if(path, [&](const Statement& each) { return !each.span.contains(outside); });
  if (apart == path.begin() || apart == path.end() || std::prev(apart)->kind != Statement::Kind::Block)
    return std::nullopt;
  return apart->lead;
}

std::vector<Patch> barrierPatches(llvm::StringRef family, const model::Remedy& remedy, const Tokens& tokens) {
  std::string barrier = remedy.text;
  if (barrier.empty() && family == "omp") barrier = "#pragma omp barrier";
  if (barrier.empty() && family == "cuda") barrier = "__syncthreads()";
  if (barrier.empty() || remedy.other.file != remedy.at.file || remedy.other.inMacro) return {};
  const std::string line = barrier.starts_with('#') || barrier.ends_with(';') ? barrier : barrier + ";";
  const auto [earlierOffset, laterOffset] = std::minmax(remedy.at.offset, remedy.other.offset);
  const unsigned earlier = tokens.covering(earlierOffset, 0).first;
  const unsigned later = tokens.covering(laterOffset, 0).first;
  std::vector<Patch> patches;
  const auto add = [&](std::optional<unsigned> before, const Statement* loop, llvm::StringRef where) {
    Editor editor(tokens);
    if (before) editor.lineBefore(*before, line);
    if (loop) editor.lineAtEnd(*loop, line);
    patches.push_back({"put '" + barrier + "' " + where.str(), editor.result()});
  };
  const std::optional<unsigned> between = startApart(tokens, later, earlier);
  if (between) add(between, nullptr, "between the two accesses");
  const Path path = statementsAround(tokens, later);
  for (const Statement& loop : llvm::reverse(path)) {
    if (loop.kind != Statement::Kind::Loop || !loop.span.contains(earlier)) continue;
    add(std::nullopt, &loop, "at the end of the loop's body");
    if (between) add(between, &loop, "between the two accesses and at the end of the loop's body");
  }
  // The access that stands later may come from an earlier call of the function.
  if (const std::optional<unsigned> first = startApart(tokens, earlier, later))
    add(first, nullptr, "before the first access");
  return patches;
}

} // namespace

std::vector<Patch> patchesFor(const model::Finding& finding, const model::Remedy& remedy,
                              const std::string& source) {
  if (remedy.at.inMacro) return {};
  const Tokens tokens(source);
  const llvm::StringRef family = llvm::StringRef(finding.rule).split('-').first;
  switch (remedy.kind) {
  case model::Remedy::Kind::Clause: return clausePatches(remedy, tokens);
  case model::Remedy::Kind::Atomic: return atomicPatches(family, remedy, tokens);
  case model::Remedy::Kind::Guard: return guardPatches(remedy, tokens);
  case model::Remedy::Kind::CeilGrid: return ceilGridPatches(remedy, tokens);
  case model::Remedy::Kind::AccessMode: return accessModePatches(remedy, tokens);
  case model::Remedy::Kind::Barrier: return barrierPatches(family, remedy, tokens);
  }
  return {};
}

} // namespace parcheck::rewrite
