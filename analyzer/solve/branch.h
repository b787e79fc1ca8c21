// What one line of the search has committed to, and on which of its case splits each part rests.
#pragma once

#include "solve/linear.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>

namespace parcheck::solve {

struct Branch {
  llvm::SmallMapVector<model::Term, Reasons, 16> literals;
  llvm::SmallVector<Premise, 8> choices;                ///< Each an Or or a Ne, the most pressing first.
  llvm::SmallDenseMap<model::Term, Reasons, 16> stated; ///< Every choice so far, settled or not.
  llvm::SmallSetVector<model::Term, 16> atoms;          ///< The monomials of the literals, and their factors.
  Values values;
  llvm::SmallDenseMap<model::Term, unsigned, 8> compared; ///< How often Ranges has been given each literal.
  bool asDigits = false;                                  ///< See `definition`. A point is then no solution.
  unsigned depth = 0;
  unsigned guesses = 0;
  Reasons conflict = 0; ///< Set where a method gives false.

  bool assume(model::Term condition, Reasons reasons);
  /// Settles the choices that have one alternative left. False if one has none.
  bool propagate();
  /// Whether the condition plainly contradicts the branch; the cause is added to `reasons`.
  bool refutes(model::Term condition, Reasons& reasons) const;
};

} // namespace parcheck::solve
