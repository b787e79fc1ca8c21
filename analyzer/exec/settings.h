// What a loop that reads options or records leaves behind. Those values are inputs of the program, which a
// witness may choose, rather than results that were not understood.
#pragma once

#include "exec/recurrence.h"

namespace parcheck::exec {

class Settings {
public:
  explicit Settings(Term counter) : counter_(counter) {}

  /// The value after the loop; null unless the program's input alone decides it.
  Term valueOf(const Carried& value);

private:
  struct Assignment {
    Term when;
    Term value;
  };

  bool readsInput(Term term) const;
  bool collect(const Carried& value, Term next, Term when, llvm::SmallVectorImpl<Assignment>& found) const;

  Term counter_;

  llvm::DenseMap<Term, Term> given_; ///< For a branch of the loop, whether some trip takes it.
};

} // namespace parcheck::exec
