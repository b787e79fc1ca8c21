// Which parts of a program can involve other ranks. All else is executed with its paths merged.
#pragma once

#include "ir/program.h"

#include <llvm/ADT/DenseSet.h>

namespace parcheck::exec::mpi {

class Reach {
public:
  explicit Reach(const ir::Program& program);

  bool communicates(const ir::Node& node) const { return nodes_.contains(&node); }
  bool communicates(const ir::Routine& routine) const { return communicates(routine.function->body); }

private:
  bool mark(const ir::Unit& unit, const ir::Node& node);

  const ir::Program& program_;
  llvm::DenseSet<const ir::Node*> nodes_;
  bool throughPointers_ = false; ///< Some function that communicates has its address taken.
};

} // namespace parcheck::exec::mpi
