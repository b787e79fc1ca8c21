// Narrows the analysis to the regions that an edit of some functions can affect.
#pragma once

#include "checks/analyze.h"
#include "ir/program.h"
#include "model/focus.h"
#include "model/region.h"

#include <llvm/ADT/DenseSet.h>

namespace parcheck::checks {

/// Gives what `analyze` would of the affected regions, in the same contexts.
model::Results analyze(std::span<const ir::Unit> units, const Options& options, const model::Focus& focus);

/// The edited functions, and those that call them at any depth.
class Affected {
public:
  Affected(const ir::Program& program, const model::Focus& focus);

  bool has(const ir::Routine* routine) const { return all_ || reaching_.contains(routine); }
  bool has(const model::Region& region) const {
    return has(region.routine) || (region.launch && edited_.contains(region.launch->host));
  }
  bool hasMessages() const;

private:
  bool all_;
  llvm::DenseSet<const ir::Routine*> edited_;
  llvm::DenseSet<const ir::Routine*> reaching_;
};

} // namespace parcheck::checks
