// Settles what is plain in a system of linear constraints, which for most questions is all of it.
#pragma once

#include "model/algebra.h"

#include <llvm/ADT/MapVector.h>

namespace parcheck::solve {

enum class Answer : std::uint8_t { No, Yes, Unknown };

using Values = llvm::DenseMap<model::Term, model::Int>;

/// Bounds past this come from a type alone. They slow isl down, and push its points to extremes.
inline constexpr model::Int largestUsefulBound = model::Int{1} << 30;

/// `constant + parts` is zero, or at least zero.
struct Row {
  bool equality = false;
  model::Int constant = 0;
  model::Monomials parts; ///< In the order of terms.

  model::Int value(const Values& values) const;
  bool holds(const Values& values) const { return equality ? value(values) == 0 : value(values) >= 0; }
};

class System {
public:
  explicit System(llvm::ArrayRef<model::Term> literals);

  /// False if it finds a contradiction. With `eliminate`, equations are solved for variables.
  bool simplify(bool eliminate);
  /// Gives the eliminated variables their values. False if one is out of its bounds.
  bool restore(Values& values) const;
  /// Projects the variables out one by one, and then chooses their values in turn, keeping those that fit.
  /// Unknown where that grows too large, or meets a gap between integers.
  Answer project(llvm::ArrayRef<model::Term> minimized, Values& values) const;

  llvm::MapVector<model::Term, model::Range> variables;
  std::vector<Row> rows;

private:
  model::Range span(llvm::ArrayRef<model::Monomial> parts) const;
  bool reduce(Row& row);
  bool mergeParallelRows();
  bool splitEquation();
  bool eliminateVariable();
  model::Term cheapestVariable(llvm::ArrayRef<model::Term> last) const;
  std::vector<Row> projectOut(model::Term variable);

  bool feasible_ = true;
  std::vector<std::pair<model::Term, Row>> eliminated_;
};

} // namespace parcheck::solve
