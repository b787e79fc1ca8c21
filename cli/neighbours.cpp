#include "cli/neighbours.h"

#include "ir/program.h"
#include "rewrite/statements.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/Support/MemoryBuffer.h>

namespace parcheck::cli {
namespace {

/// The innermost class or namespace in a function's key; empty for a C name.
std::string scopeOf(const std::string& key) {
  llvm::ItaniumPartialDemangler demangler;
  if (demangler.partialDemangle(key.c_str())) return "";
  const std::unique_ptr<char, decltype(&std::free)> scope(
      demangler.getFunctionDeclContextName(nullptr, nullptr), &std::free);
  const llvm::StringRef plain = llvm::StringRef(scope.get()).split('<').first;
  return plain.substr(plain.find_last_of(':') + 1).str();
}

class Search {
public:
  explicit Search(const ir::Program& program) : program_(program) {}

  void follow(const ir::Routine& routine, const ir::Node& code) {
    open_.emplace_back(&routine, &code);
    while (!open_.empty()) {
      const auto [from, node] = open_.pop_back_val();
      ir::walk(*node, [&, from = from](const ir::Node& each) { visit(*from, each); });
    }
  }

  Wants wants;

private:
  void visit(const ir::Routine& from, const ir::Node& node) {
    if (node.op != ir::Op::Call || node.kids.front().op != ir::Op::Function) return;
    const std::string& key = node.kids.front().text;
    const ir::Routine* callee = program_.find(*from.unit, key);
    if (callee == nullptr)
      wants.definitions.emplace(node.text, scopeOf(key));
    else if (seen_.insert(callee).second)
      open_.emplace_back(callee, &callee->function->body);
  }

  const ir::Program& program_;
  llvm::DenseSet<const ir::Routine*> seen_;
  llvm::SmallVector<std::pair<const ir::Routine*, const ir::Node*>> open_;
};

} // namespace

bool Wants::areMetIn(const std::string& file) const {
  const auto buffer = llvm::MemoryBuffer::getFile(file);
  if (!buffer) return false;
  const llvm::StringRef text = (*buffer)->getBuffer();
  std::set<llvm::StringRef> defined;
  std::set<llvm::StringRef> launched;
  for (const auto& [name, scope] : definitions)
    if (text.contains(name) && text.contains(scope)) defined.insert(name);
  for (const std::string& name : launches)
    if (text.contains(name)) launched.insert(name);
  if (defined.empty() && launched.empty()) return false;
  const std::string source = text.str();
  const rewrite::Tokens tokens(source);
  for (unsigned at = 0; at < tokens.size(); ++at)
    if (launched.contains(tokens[at].text) ||
        (defined.contains(tokens[at].text) && rewrite::definesFunction(tokens, at)))
      return true;
  return false;
}

Wants wantsOf(std::span<const ir::Unit> units, std::size_t chosen) {
  const ir::Program program(units);
  Search search(program);
  for (const ir::Routine& routine : program.routines()) {
    if (routine.unit >= units.data() + chosen) break;
    const ir::Function& function = *routine.function;
    // The host code around a launch computes its sizes.
    if (function.kernel || routine.launches || routine.orphans) search.follow(routine, function.body);
    for (const ir::Node* region : routine.regions) search.follow(routine, *region);
    if (function.kernel && !function.internal && routine.callers.empty())
      search.wants.launches.insert(function.name);
  }
  return std::move(search.wants);
}

} // namespace parcheck::cli
