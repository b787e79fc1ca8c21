// Decides conditions over the integers: a proof that none holds, checked values that satisfy all, or neither.
#pragma once

#include "solve/products.h"

#include <llvm/ADT/DenseSet.h>

namespace parcheck::solve {

/// A value for every term.
class Valuation {
public:
  Valuation() = default;
  explicit Valuation(Values values) : values_(std::move(values)) {}

  /// An atom that was given no value gets the one nearest to zero; other terms are computed.
  model::Int operator()(model::Term term) const;
  bool holds(model::Term condition) const { return (*this)(condition) != 0; }

private:
  mutable Values values_;
};

struct Solution {
  Answer answer = Answer::Unknown;
  Valuation values; ///< For Yes.

  bool possible() const { return answer == Answer::Yes; }
  bool impossible() const { return answer == Answer::No; }
};

class Solver {
public:
  /// Cases are split in the order of `conditions`, so the ones likeliest to contradict come first.
  /// Unless it is `thorough`, the search gives up early.
  Solution solve(llvm::ArrayRef<model::Term> conditions, bool thorough = true) {
    return search(conditions, {}, thorough);
  }
  /// Values that a person can follow: `wanted` as small as can be, in order, and not negative if they can.
  Valuation smallest(llvm::ArrayRef<model::Term> conditions, llvm::ArrayRef<model::Term> wanted,
                     const Valuation& known);

  /// The work that may still be done; at zero every answer that needs any is Unknown.
  void setBudget(long work) { budget_ = work; }
  long budget() const { return budget_; }
  bool exhausted() const { return budget_ <= 0; }
  /// All that has been done so far.
  long work() const { return linear_.work(); }

private:
  Solution search(llvm::ArrayRef<model::Term> asked, llvm::ArrayRef<model::Term> minimized, bool thorough);

  LinearSolver linear_;
  Products products_;
  llvm::DenseMap<model::Term, Solution> solved_;
  llvm::DenseSet<model::Term> glanced_; ///< Questions that have had their short attempts.
  long budget_ = LONG_MAX;
};

} // namespace parcheck::solve
