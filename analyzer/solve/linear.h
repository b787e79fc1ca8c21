// Integer points of linear constraints. This is the only door to isl.
#pragma once

#include "solve/presolve.h"

#include <memory>

struct isl_ctx;

namespace parcheck::solve {

class LinearSolver {
public:
  /// Finds values for the monomials of `literals`, each a Ge or an Eq, taking a product as a variable of
  /// its own. With `minimized`, those variables get their least values, in that order.
  Answer solve(llvm::ArrayRef<model::Term> literals, llvm::ArrayRef<model::Term> minimized, Values& values);

  /// How often isl has been needed, which costs far more than the rest.
  long hardProblems() const { return hardProblems_; }

private:
  Answer sample(const System& system, llvm::ArrayRef<model::Term> minimized, Values& values);

  struct Free {
    void operator()(isl_ctx* context) const;
  };
  std::unique_ptr<isl_ctx, Free> context_;
  long hardProblems_ = 0;
};

} // namespace parcheck::solve
