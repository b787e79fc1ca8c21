#include "runtime/openacc.h"

#include "frontend/dialect.h"
#include "frontend/resources.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Regex.h>

#include <array>
#include <map>

namespace parcheck::runtime {
namespace {

using ir::ClauseKind;
using ir::Construct;
using ir::Node;
using llvm::StringRef;
using outline::Directive;

bool isDirective(const Node& node) { return node.op == ir::Op::Directive && node.text.starts_with("acc "); }
auto clausesOf(const Node& leaf) { return llvm::drop_end(leaf.kids); }

class Translator {
public:
  Translator(const ir::Unit& unit, outline::Outline& outline) : unit(unit), outline(outline) {}

  void run() {
    // The outermost leaf of a pragma comes first, and each instance of a template has the same ones.
    for (const bool patterns : {false, true})
      for (const ir::Function& function : unit.functions)
        if (function.pattern == patterns)
          ir::walk(function.body, [&](const Node& node) {
            outline.movesDataByCalls |=
                node.op == ir::Op::Directive && node.text.empty() && node.kids.size() > 1;
            if (const auto pragma = isDirective(node) && !node.span.inMacro ? place(node.span) : std::nullopt;
                pragma && !found.contains(*pragma))
              found[*pragma] = translate(node, *pragma);
          });
    for (unsigned file = 0; file < outline.files.size(); ++file) findAtomics(file);
    llvm::append_range(outline.directives, llvm::make_second_range(found));
  }

private:
  [[nodiscard]] std::optional<outline::Span> place(const ir::Span& span) const {
    const auto file = std::ranges::find(outline.files, unit.files[span.file], &outline::SourceFile::path);
    if (file == outline.files.end() || span.length == 0) return std::nullopt;
    return outline::Span{static_cast<unsigned>(file - outline.files.begin()), span.offset,
                         span.offset + span.length};
  }

  /// The source of a clause's item or value, on one line.
  [[nodiscard]] std::string textOf(const Node& node) const {
    const auto span = place(node.span);
    std::string text = span && !node.span.inMacro ? outline.text(*span).str() : node.text;
    std::ranges::replace_if(text, [](char letter) { return StringRef("\\\r\n").contains(letter); }, ' ');
    return text;
  }

  static void add(Directive& directive, const std::string& name, const std::string& argument) {
    const std::string text = name + "(" + argument + ")";
    if (std::ranges::count(directive.clauses, text, &outline::Clause::text) == 0)
      directive.clauses.push_back({name, text});
  }

  void addReduction(Directive& directive, const Node& clause) const {
    static const std::map<ir::Operator, std::string> signs{
        {ir::Operator::Add, "+"},    {ir::Operator::Multiply, "*"},    {ir::Operator::Min, "min"},
        {ir::Operator::Max, "max"},  {ir::Operator::BitAnd, "&"},      {ir::Operator::BitOr, "|"},
        {ir::Operator::BitXor, "^"}, {ir::Operator::LogicalAnd, "&&"}, {ir::Operator::LogicalOr, "||"}};
    add(directive, "reduction", signs.at(clause.kids[4].as<ir::Operator>()) + ":" + textOf(clause));
  }

  /// OpenMP combines across teams only at `teams`, so that takes over the reductions of the gang loops in it.
  void addReductionsOfGangs(Directive& directive, const Node& teams) const {
    ir::walk(teams, [&](const Node& inner) {
      if (!isDirective(inner) || inner.as<Construct>() != Construct::Distribute) return;
      for (const Node& clause : clausesOf(inner))
        if (clause.as<ClauseKind>() == ClauseKind::Reduction &&
            llvm::none_of(clausesOf(teams), [&](const Node& own) { return own.text == clause.text; }))
          addReduction(directive, clause);
    });
  }

  void addThreads(Directive& directive, const Node& leaf) const {
    static const std::map<Construct, std::string> names{{Construct::Teams, "teams"},
                                                        {Construct::Distribute, "distribute"},
                                                        {Construct::Parallel, "parallel"},
                                                        {Construct::For, "for"}};
    const auto kind = leaf.as<Construct>();
    if (!names.contains(kind)) return;
    directive.name += (directive.name.empty() ? "" : " ") + names.at(kind);
    const Node& body = leaf.kids.back();
    for (const Node& clause : clausesOf(leaf)) {
      const Node& value = clause.kids.front();
      switch (clause.as<ClauseKind>()) {
      case ClauseKind::Private: add(directive, "private", textOf(clause)); break;
      case ClauseKind::FirstPrivate: add(directive, "firstprivate", textOf(clause)); break;
      case ClauseKind::Reduction:
        if (kind != Construct::Distribute || isDirective(body)) addReduction(directive, clause);
        break;
      case ClauseKind::Count:
        // The harness chooses the number, unless it may be one.
        if (const std::string count = value.op == ir::Op::Int ? (value.value == 1 ? "1" : "") : textOf(value);
            !count.empty())
          add(directive, kind == Construct::Teams ? "num_teams" : "num_threads",
              "(" + count + ") > 1 ? 3 : 1");
        break;
      default: break;
      }
    }
    if (kind == Construct::Teams) addReductionsOfGangs(directive, leaf);
    if (kind == Construct::Teams || kind == Construct::Parallel || isDirective(body)) return;
    std::int64_t loops = 0;
    ir::walk(body, [&](const Node& node) {
      loops = loops == 0 && node.op == ir::Op::Iteration ? node.value : loops;
    });
    if (loops > 1) add(directive, "collapse", std::to_string(loops));
  }

  /// The clauses that decide what a device with memory of its own holds.
  [[nodiscard]] std::string movesOf(const Node& leaf) const {
    const auto construct = leaf.as<Construct>();
    std::string text;
    for (const Node& clause : clausesOf(leaf)) {
      const auto kind = clause.as<ClauseKind>();
      if (kind <= ClauseKind::FirstPrivate && construct <= Construct::Target &&
          (construct != Construct::Parallel || clause.kids[3].text.empty()))
        text += " firstprivate(" + clause.text + ")";
      if (kind < ClauseKind::MapTo || kind > ClauseKind::MapAlloc) continue;
      std::string direction = std::array{
          "to", "from", "tofrom", "alloc"}[static_cast<int>(kind) - static_cast<int>(ClauseKind::MapTo)];
      if (construct == Construct::EnterData && kind == ClauseKind::MapToFrom) direction = "to";
      if (construct == Construct::ExitData && kind == ClauseKind::MapAlloc) direction = "release";
      text += (construct == Construct::TargetUpdate ? " " + direction + "(" : " map(" + direction + ":") +
              textOf(clause) + ")";
    }
    return text;
  }

  [[nodiscard]] Directive translate(const Node& outermost, outline::Span pragma) const {
    static const std::map<Construct, std::string> targets{
        {Construct::Target, "target defaultmap(tofrom:scalar)"},
        {Construct::TargetData, "target data"},
        {Construct::EnterData, "target enter data"},
        {Construct::ExitData, "target exit data"},
        {Construct::TargetUpdate, "target update"}};
    const auto kind = outermost.as<Construct>();
    Directive directive{.pragma = pragma, .line = outermost.span.line, .lastLine = outermost.span.line};
    std::string moves;
    for (const Node* leaf = &outermost;
         leaf->op == ir::Op::Directive && leaf->span.offset == outermost.span.offset;
         leaf = &leaf->kids.back()) {
      addThreads(directive, *leaf);
      moves += movesOf(*leaf);
      if (kind != Construct::TargetData)
        directive.lastLine = std::max(directive.lastLine, leaf->kids.back().span.line);
    }
    outline::Translation& translation = directive.translation.emplace();
    if (!directive.name.empty()) translation.threaded = "#pragma omp " + directive.name;
    for (const outline::Clause& clause : directive.clauses) translation.threaded += " " + clause.text;
    if (targets.contains(kind) && (kind == Construct::Target || !moves.empty()) &&
        outermost.text != "acc host_data")
      translation.offloaded = "#pragma omp " + targets.at(kind) + moves;
    return directive;
  }

  /// These differ in one word.
  void findAtomics(unsigned file) {
    const llvm::Regex pattern(
        "^[ \t]*#[ \t]*pragma[ \t]+acc[ \t]+atomic[ \t]*(read|write|update|capture)?[^\r\n]*",
        llvm::Regex::Newline);
    const StringRef text = outline.files[file].text;
    llvm::SmallVector<StringRef> match;
    for (StringRef rest = text; pattern.match(rest, &match);
         rest = text.substr(match[0].end() - text.begin())) {
      const auto begin = static_cast<unsigned>(match[0].begin() - text.begin());
      const outline::Span pragma{file, begin, begin + static_cast<unsigned>(match[0].size())};
      const auto line = static_cast<unsigned>(text.take_front(begin).count('\n')) + 1;
      found[pragma] = {.pragma = pragma,
                       .line = line,
                       .lastLine = line,
                       .translation = {{"#pragma omp atomic " + match[1].str(), ""}}};
    }
  }

  const ir::Unit& unit;
  outline::Outline& outline;
  std::map<outline::Span, Directive> found;
};

} // namespace

frontend::Command withoutOpenAcc(frontend::Command command) {
  const auto text = llvm::MemoryBuffer::getFile(command.file);
  if (text &&
      frontend::firstDialect(command, (*text)->getBuffer()).openAcc == frontend::Dialect::OpenAcc::Full)
    command.flags.emplace_back("-D_OPENACC=202211");
  std::erase(command.flags, "-fopenacc");
  command.flags.push_back("-idirafter" + frontend::resourceFolder() + "/headers/openacc");
  return command;
}

void translateOpenAcc(const ir::Unit& unit, outline::Outline& outline) { Translator(unit, outline).run(); }

} // namespace parcheck::runtime
