// What the atoms of a term mean, as conditions that a linear solver can use.
#pragma once

#include "model/algebra.h"

namespace parcheck::solve {

/// Ties an atom to its arguments; true for an atom that has no such definition. With `asDigits`, a division
/// by an unknown is only bounded, which keeps products out of the question.
model::Term definition(model::Term atom, bool asDigits);

/// The conditions with each unknown base as one atom, and lemmas by which digits, taken together, give their
/// number. Nothing if they have no such bases.
model::TermList inDigits(llvm::ArrayRef<model::Term> conditions);

/// That equal arguments give equal results, and monotone functions do not fall, for every pair of
/// applications in the terms.
model::TermList congruences(llvm::ArrayRef<model::Term> terms);

/// An equation's shorter form, where it puts together again the digits that remainders took apart; or true.
model::Term recombined(model::Term literal);

} // namespace parcheck::solve
