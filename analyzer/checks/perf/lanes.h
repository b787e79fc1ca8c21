// The values of terms for 32 instances at once, with typical values for what is out of view.
#pragma once

#include "checks/region_check.h"

namespace parcheck::checks::perf {

inline constexpr int laneCount = 32;
/// Stands for a size that is out of view. Rows of this length start at aligned addresses.
inline constexpr Int typicalSize = 1024;

struct Values {
  llvm::SmallVector<Int, 1> lanes; ///< One for each lane, one for all, or none if data decide them.
  bool guessed = false;            ///< They rest on a size that is out of view.
  bool loaded = false;             ///< They rest on a value that all lanes read from memory.

  bool known() const { return !lanes.empty(); }
  bool uniform() const { return lanes.size() == 1; }
  Int operator[](int lane) const { return lanes[uniform() ? 0 : lane]; }
};

class Lanes {
public:
  /// Every loop is on trip `trip`. With `lengths`, only those inputs are large, and the others are 1.
  Lanes(const RegionCheck& check, Int trip, const llvm::DenseSet<Term>* lengths = nullptr)
      : check_(check), trip_(trip), lengths_(lengths) {}

  /// Comes before the first use of a term that holds `symbol`.
  void bind(Term symbol, Values values) { known_[symbol] = &stored_.emplace_back(std::move(values)); }
  const Values& operator()(Term term);
  /// A bit for each lane that may pass the guard. Data and flags let all through.
  std::uint32_t passing(Term guard);

private:
  Values leaf(Term term);
  Values composite(Term term);

  const RegionCheck& check_;
  Int trip_;
  const llvm::DenseSet<Term>* lengths_;
  llvm::DenseMap<Term, const Values*> known_;
  std::deque<Values> stored_;
};

/// The inputs that bound an index somewhere in the region. Any other may be a stride that is always 1.
llvm::DenseSet<Term> lengthsIn(const RegionCheck& check);

} // namespace parcheck::checks::perf
