#include "exec/mpi/reach.h"

#include "ir/mpi/message.h"

#include <llvm/ADT/STLExtras.h>

namespace parcheck::exec::mpi {

using ir::Op;

Reach::Reach(const ir::Program& program) : program_(program) {
  for (std::size_t before = 1; before != nodes_.size();) {
    before = nodes_.size();
    for (const ir::Routine& routine : program.routines())
      if ((routine.reachesMpi || throughPointers_) && mark(*routine.unit, routine.function->body))
        throughPointers_ |= routine.addressTaken;
  }
}

bool Reach::mark(const ir::Unit& unit, const ir::Node& node) {
  bool found = false;
  if (node.op == Op::Message) found = ir::mpi::signatureOf(node.text).involvesOthers();
  if (node.op == Op::Call) {
    const bool direct = node.kids.front().op == Op::Function;
    const ir::Routine* callee = direct ? program_.find(unit, node.kids.front().text) : nullptr;
    found = direct ? callee && communicates(*callee) : throughPointers_;
  }
  for (const ir::Node& kid : node.kids) found |= mark(unit, kid);
  if (found) nodes_.insert(&node);
  return found;
}

llvm::SetVector<const ir::Routine*> Reach::closure(const ir::Routine& routine) const {
  llvm::SetVector<const ir::Routine*> found;
  found.insert(&routine);
  for (std::size_t next = 0; next < found.size(); ++next)
    ir::walk(found[next]->function->body, [&](const ir::Node& node) {
      if (node.op != Op::Call || node.kids.front().op != Op::Function) return;
      if (const ir::Routine* callee = program_.find(*found[next]->unit, node.kids.front().text))
        found.insert(callee);
    });
  return found;
}

bool Reach::changesGlobals(const ir::Routine& routine) const {
  int unloaded = 0;
  for (const ir::Routine* each : closure(routine))
    ir::walk(each->function->body, [&](const ir::Node& node) {
      unloaded += node.op == Op::Global && !each->unit->globals[node.value].constant ? 1 : 0;
      if (node.op != Op::Load) return;
      const ir::Node* address = node.kids.data();
      while (address->op == Op::Offset) address = address->kids.data();
      unloaded -= address->op == Op::Global && !each->unit->globals[address->value].constant ? 1 : 0;
    });
  return unloaded > 0;
}

} // namespace parcheck::exec::mpi
