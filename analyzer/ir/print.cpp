// A unit as indented text.
#include "ir/unit.h"

#include <llvm/Support/raw_ostream.h>

#include <array>

namespace parcheck::ir {
namespace {

void print(const Node& node, unsigned depth, llvm::raw_ostream& out) {
  static constexpr std::array names = {
      "int",    "pure",      "unknown", "local",   "global",   "function", "binary",  "convert",
      "offset", "query",     "let",     "declare", "allocate", "load",     "store",   "update",
      "old",    "copy",      "touch",   "built",   "block",    "select",   "loop",    "jump",
      "label",  "cleanup",   "call",    "stop",    "throw",    "try",      "gap",     "directive",
      "clause", "iteration", "atomic",  "acquire", "release",  "barrier",  "message", "launch"};
  static_assert(names.size() == static_cast<std::size_t>(Op::Launch) + 1);
  out.indent(2 * depth) << names[static_cast<std::size_t>(node.op)];
  if (node.type.kind != TypeKind::Void)
    out << '.' << "vbiufpr"[static_cast<int>(node.type.kind)] << 8 * node.type.size;
  if (node.op != Op::Block) out << ' ' << node.value;
  if (!node.text.empty()) out << " '" << node.text << "'";
  if (node.span.line != 0) out << " @" << node.span.line << ':' << node.span.column;
  out << '\n';
  for (const Node& kid : node.kids) print(kid, depth + 1, out);
}

} // namespace

std::string print(const Unit& unit) {
  std::string text;
  llvm::raw_string_ostream out(text);
  out << "unit " << unit.files.front() << '\n';
  for (const Global& global : unit.globals)
    out << "global " << &global - unit.globals.data() << ' ' << global.variable.name << '\n';
  for (const Function& function : unit.functions) {
    out << (function.kernel ? "kernel " : "function ") << function.name << '\n';
    print(function.body, 1, out);
  }
  return text;
}

} // namespace parcheck::ir
