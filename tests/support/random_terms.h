// Random terms over three symbols, each with its value at every point, worked out in plain arithmetic.
#pragma once

#include "model/substitution.h"

#include <array>
#include <random>

namespace parcheck::test {

struct Sample {
  model::Term term;
  std::vector<model::Int> values; ///< For each of RandomTerms::points().
  std::string text;               ///< How it was built, before any simplification.
};

class RandomTerms {
public:
  using Point = std::array<model::Int, 3>;

  explicit RandomTerms(unsigned seed);

  Sample integer(int depth);
  Sample condition(int depth);

  model::Terms& pool() { return pool_; }
  const std::array<Sample, 3>& symbols() const { return symbols_; }
  /// Every way of giving the symbols values from their ranges.
  const std::vector<Point>& points() const { return points_; }
  /// The value of a term by the model's own `compute`.
  model::Int evaluate(model::Term term, const Point& point) const;
  int between(int low, int high);

private:
  Sample constant(model::Int value);
  Sample divisor();
  Sample wrapped(int depth);
  Sample looked(int depth);

  std::mt19937 random_;
  model::Terms pool_;
  std::array<Sample, 3> symbols_;
  std::vector<Point> points_;
};

} // namespace parcheck::test
