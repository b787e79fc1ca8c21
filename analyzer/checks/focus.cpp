#include "checks/focus.h"

#include <llvm/ADT/STLExtras.h>

namespace parcheck::checks {

Affected::Affected(const ir::Program& program, const model::Focus& focus) : all_(focus.empty()) {
  if (all_) return;
  for (const ir::Routine& routine : program.routines())
    if (focus.contains({routine.unit->files[routine.function->span.file], routine.function->name}))
      edited_.insert(&routine);
  for (llvm::SmallVector<const ir::Routine*> open(edited_.begin(), edited_.end()); !open.empty();)
    if (const ir::Routine* routine = open.pop_back_val(); reaching_.insert(routine).second)
      llvm::append_range(open, routine->callers);
}

bool Affected::hasMessages() const {
  return all_ || llvm::any_of(edited_, [](const ir::Routine* routine) { return routine->reachesMpi; });
}

} // namespace parcheck::checks
