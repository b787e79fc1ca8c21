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

} // namespace parcheck::exec::mpi
