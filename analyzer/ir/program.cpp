#include "ir/program.h"

#include <llvm/ADT/STLExtras.h>

namespace parcheck::ir {
namespace {

bool movesDataOnly(Construct construct) {
  return construct == Construct::TargetData || construct == Construct::EnterData ||
         construct == Construct::ExitData || construct == Construct::TargetUpdate ||
         construct == Construct::Require;
}

void markCallers(Routine& routine, bool Routine::* flag) {
  for (Routine* caller : routine.callers) {
    if (caller->*flag) continue;
    caller->*flag = true;
    markCallers(*caller, flag);
  }
}

} // namespace

Program::Program(std::span<const Unit> units) {
  for (const Unit& unit : units)
    for (const Function& function : unit.functions)
      definitions_[function.key].push_back(&routines_.emplace_back(Routine{&unit, &function}));
  for (Routine& routine : routines_) {
    if (definitions_[routine.function->key].front() == &routine)
      for (const std::string& key : routine.function->overrides) overriders_[key].push_back(&routine);
    scan(routine, routine.function->body, false, false);
    routine.reachesRegion = routine.function->kernel || !routine.regions.empty() || routine.launches;
  }
  for (Routine& routine : routines_)
    for (const auto flag : {&Routine::reachesRegion, &Routine::reachesTasks, &Routine::reachesMpi})
      if (routine.*flag) markCallers(routine, flag);
}

Routine* Program::lookUp(const Unit& from, llvm::StringRef key) const {
  const auto found = definitions_.find(key);
  if (found == definitions_.end()) return nullptr;
  const std::vector<Routine*>& candidates = found->second;
  for (Routine* candidate : candidates)
    if (candidate->unit == &from) return candidate;
  return candidates.size() == 1 && !candidates.front()->function->internal ? candidates.front() : nullptr;
}

llvm::ArrayRef<const Routine*> Program::overriders(llvm::StringRef key) const {
  const auto found = overriders_.find(key);
  return found == overriders_.end() ? llvm::ArrayRef<const Routine*>() : llvm::ArrayRef(found->second);
}

const Routine* Program::initializer(const Unit& from, const Global& global) const {
  return lookUp(from, initializerKey(global.key));
}

void Program::scan(Routine& routine, const Node& node, bool inRegion, bool inTeam) {
  std::span<const Node> kids = node.kids;
  switch (node.op) {
  case Op::Call:
    if (kids.front().op != Op::Function) break;
    if (Routine* callee = lookUp(*routine.unit, kids.front().text);
        callee && kids.front().value == 0 && callee != &routine &&
        !llvm::is_contained(callee->callers, &routine))
      callee->callers.push_back(&routine);
    kids = kids.subspan(1);
    break;
  case Op::Function:
    if (Routine* callee = lookUp(*routine.unit, node.text)) callee->addressTaken = true;
    break;
  case Op::Load: {
    // A global whose address goes straight into a load is only read there.
    const Node* address = &kids.front();
    for (; address->op == Op::Offset; address = &address->kids.front())
      for (const Node& kid : std::span(address->kids).subspan(1)) scan(routine, kid, inRegion, inTeam);
    if (address->op != Op::Global) scan(routine, *address, inRegion, inTeam);
    return;
  }
  case Op::Global:
    if (const Global& global = routine.unit->globals[node.value];
        routine.function->key != initializerKey(global.key))
      written_.insert(global.key);
    break;
  case Op::Message: routine.reachesMpi |= node.text.starts_with("MPI_"); break;
  case Op::Launch: routine.launches = true; break;
  case Op::Directive: {
    const auto construct = node.as<Construct>();
    if (movesDataOnly(construct)) break;
    const bool forks =
        construct == Construct::Parallel || construct == Construct::Teams || construct == Construct::Target;
    const bool waits = construct == Construct::TaskWait || construct == Construct::Ordered;
    const bool orphan = !inTeam && !forks && !waits && construct != Construct::Simd;
    if (!inRegion && !waits) routine.regions.push_back(&node);
    routine.orphans |= orphan;
    routine.reachesTasks |= construct == Construct::Task || construct == Construct::TaskLoop;
    inRegion = true;
    inTeam |= forks;
    break;
  }
  default: break;
  }
  for (const Node& kid : kids) scan(routine, kid, inRegion, inTeam);
}

} // namespace parcheck::ir
