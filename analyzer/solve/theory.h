// What the atoms of a term mean, as conditions that a linear solver can use.
#pragma once

#include "model/algebra.h"

namespace parcheck::solve {

/// Ties an atom to its arguments; true for an atom that has no such definition.
model::Term definition(model::Term atom);

/// That equal arguments give equal results, and monotone functions do not fall, for every pair of
/// applications in the terms.
model::TermList congruences(llvm::ArrayRef<model::Term> terms);

/// A true statement about the signs of products in `literals` that the values break; null if none is found.
/// It splits `i*m + j` into dimensions without knowing that it is an index.
model::Term brokenProductLemma(llvm::ArrayRef<model::Term> literals,
                               llvm::function_ref<model::Int(model::Term)> valueOf);

} // namespace parcheck::solve
