// A system of linear constraints over the integers, and the exact steps that settle most systems cheaply.
#pragma once

#include "model/algebra.h"

namespace parcheck::solve {

enum class Answer : std::uint8_t { No, Yes, Unknown };

/// The case splits that a constraint rests on: one bit for each level of the search.
using Reasons = std::uint64_t;

/// Bounds past this come from a type alone. Few answers need them, and they push points to extremes.
inline constexpr model::Int largestUsefulBound = model::Int{1} << 30;

struct Variable {
  model::Range bounds;
  model::Int value = 0; ///< Kept wherever it fits.
  Reasons reasons = 0;
  unsigned rank = 0; ///< From 1, for those that are to be as small as they can: the highest first.
};

struct Entry {
  model::Int coefficient = 0;
  unsigned variable = 0;
};

/// `constant + parts` is zero, or at least zero.
struct Row {
  bool equality = false;
  model::Int constant = 0;
  llvm::SmallVector<Entry, 4> parts; ///< In the order of variables.
  Reasons reasons = 0;
  bool settled = false; ///< It has been simplified since it last changed.

  model::Int coefficientOf(unsigned variable) const;
  void add(const Row& other, model::Int factor);
  bool isSmall() const;
};

class System {
public:
  /// `limit` is the largest bound that steps keep when they remove its variable.
  explicit System(long& work, model::Int limit = largestUsefulBound) : work_(&work), limit_(limit) {}

  std::vector<Variable> variables;
  std::vector<Row> rows;
  Reasons conflict = 0; ///< Why there is no solution.

  void keepAllBounds() { limit_ = model::unbounded; }
  /// False if it finds a contradiction. With `eliminate`, equations are solved for variables.
  bool simplify(bool eliminate);
  /// Projects the variables out one by one, and then chooses their values in turn. Unknown where that grows
  /// too large, or meets a gap between integers. A `dark` projection leaves no gap, but proves nothing.
  Answer project(bool dark);
  /// Asks isl, which is complete but far slower.
  Answer sample(struct IslContext& isl);
  /// Gives the eliminated variables their values. False if one is out of its bounds.
  bool restore();

  model::Int valueOf(const Row& row) const;
  bool holds(const Row& row) const { return row.equality ? valueOf(row) == 0 : valueOf(row) >= 0; }

private:
  model::Range span(llvm::ArrayRef<Entry> parts) const;
  void require(bool holds, const Row& row, Reasons more = 0);
  Reasons reasonsOf(const Row& row) const;
  bool reduce(Row& row);
  void mergeParallelRows();
  bool splitEquation();
  bool eliminateVariable();
  void substitute(unsigned variable, Row equation);
  void appendBounds(unsigned variable, std::vector<Row>& to) const;
  unsigned cheapestVariable() const;
  std::vector<Row> projectOut(unsigned variable, bool dark);

  long* work_;
  model::Int limit_;
  bool feasible_ = true;
  bool boundsChanged_ = false;
  std::vector<std::pair<unsigned, Row>> eliminated_;
};

} // namespace parcheck::solve
