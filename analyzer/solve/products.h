// Lemmas about products of unknowns, which the linear solver takes for variables of their own.
#pragma once

#include "solve/linear.h"

namespace parcheck::solve {

/// A polynomial as the product of a stride and a number of steps, such as a row's length and its number.
struct Factoring {
  model::Term unit;
  model::Term count;

  bool operator==(const Factoring&) const = default;
};

class Products {
public:
  using Point = llvm::function_ref<model::Int(model::Term)>;

  /// The factorings of the literals whose products the point gets wrong; the likeliest to matter come first.
  std::vector<Factoring> miscomputed(llvm::ArrayRef<Premise> literals, Point valueOf);

  const llvm::SmallVector<Factoring, 2>& of(model::Term polynomial);

private:
  llvm::DenseMap<model::Term, llvm::SmallVector<Factoring, 2>> known_;
};

/// Cases, of which one always holds and none does at the point: the unit is negative, or the count and the
/// product lie on the same side of a small multiple. Empty if the point meets all such lemmas.
model::TermList stepCases(const Factoring& product, Products::Point valueOf);
/// The same for a bound by the signs of the factors, which is exact where either is 0, 1 or -1.
model::TermList signCases(const Factoring& product, Products::Point valueOf);

} // namespace parcheck::solve
