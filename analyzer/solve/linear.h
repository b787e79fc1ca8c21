// Finds integers that satisfy a conjunction of literals, taking each monomial as a variable of its own.
#pragma once

#include "solve/system.h"

#include <memory>

struct isl_ctx;

namespace parcheck::solve {

using Values = llvm::DenseMap<model::Term, model::Int>;
/// A condition, and the case splits that it rests on.
using Premise = std::pair<model::Term, Reasons>;

/// Made when it is first needed, which for most files is never.
struct IslContext {
  struct Free {
    void operator()(isl_ctx* context) const;
  };
  std::unique_ptr<isl_ctx, Free> handle;
};

class LinearSolver {
public:
  /// Each literal is a Ge or an Eq. On Yes, `values` satisfies them, and keeps its old entries where they
  /// fit. With `minimized`, those variables get their least values, in that order.
  Answer solve(llvm::ArrayRef<Premise> literals, llvm::ArrayRef<model::Term> minimized, Values& values);

  /// Why the last answer was No.
  Reasons conflict() const { return conflict_; }
  /// The effort so far, in steps that each take about the same time.
  long work() const { return work_; }

private:
  Answer decide(System& system);

  IslContext isl_;
  Reasons conflict_ = 0;
  long work_ = 0;
};

} // namespace parcheck::solve
