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

llvm::SetVector<const Routine*> closure(const Routine& routine) {
  llvm::SetVector<const Routine*> found;
  found.insert(&routine);
  for (std::size_t next = 0; next < found.size(); ++next) found.insert_range(found[next]->callees);
  return found;
}

void Program::noteChange(Routine& routine, const Node& global, bool byName) {
  const Global& variable = routine.unit->globals[global.value];
  if (variable.constant || routine.function->key == initializerKey(variable.key)) return;
  written_.insert(variable.key);
  if (!byName) escaping_.insert(variable.key);
  if (!llvm::is_contained(routine.changes, &variable)) routine.changes.push_back(&variable);
}

void Program::scan(Routine& routine, const Node& node, bool inRegion, bool inTeam) {
  std::span<const Node> kids = node.kids;
  switch (node.op) {
  case Op::Call: {
    const bool named = kids.front().op == Op::Function;
    Routine* callee = named && kids.front().value == 0 ? lookUp(*routine.unit, kids.front().text) : nullptr;
    routine.callsUnseen |= callee == nullptr;
    if (callee && callee != &routine && !llvm::is_contained(routine.callees, callee)) {
      callee->callers.push_back(&routine);
      routine.callees.push_back(callee);
    }
    if (named) kids = kids.subspan(1);
    break;
  }
  case Op::Gap: routine.callsUnseen = true; break;
  case Op::Function:
    if (Routine* callee = lookUp(*routine.unit, node.text)) callee->addressTaken = true;
    break;
  case Op::Load:
  case Op::Store:
  case Op::Update: {
    const Node* address = &kids.front();
    for (; address->op == Op::Offset; address = &address->kids.front())
      for (const Node& kid : std::span(address->kids).subspan(1)) scan(routine, kid, inRegion, inTeam);
    if (address->op != Op::Global)
      scan(routine, *address, inRegion, inTeam);
    else if (node.op != Op::Load)
      noteChange(routine, *address, /*byName=*/true);
    kids = kids.subspan(1);
    break;
  }
  case Op::Global: noteChange(routine, node, /*byName=*/false); break;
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
