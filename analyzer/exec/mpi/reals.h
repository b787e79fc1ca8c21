// Floating-point arithmetic on constants. Other checks leave it uninterpreted, but with the rank and the size
// known it decides grids and trip counts.
#pragma once

#include "ir/node.h"
#include "model/algebra.h"

namespace parcheck::exec::mpi {

/// The node's value, computed if all its operands are constants. Comparisons get one form, so that `a >= b`
/// is known to be the opposite of `a < b`.
model::Term foldReals(const ir::Node& node, model::Term value);

} // namespace parcheck::exec::mpi
