// Sample warps of a launch, and the addresses that they ask for.
#pragma once

#include "checks/perf/advisor.h"
#include "checks/perf/lanes.h"

namespace parcheck::checks::perf {

inline Int warpsIn(Int threads) { return (threads + laneCount - 1) / laneCount; }

struct Warp {
  Lanes values;
  std::uint32_t present = 0; ///< The lanes that have a thread.

  std::uint32_t active(Term guard) { return present & values.passing(guard); }
};

/// One warp's execution of one access.
struct Request {
  const Access* access = nullptr;
  llvm::SmallVector<std::pair<int, Int>, laneCount> offsets; ///< By active lane, in bytes.
};

struct Requests {
  std::vector<Request> samples;
  bool scattered = false; ///< Data decide the addresses.
  bool guessed = false;   ///< So do sizes that are out of view.
};

/// The executions of one access in the source: a call or an unrolled loop makes several.
using Executions = llvm::SmallVector<const Access*, 2>;

class Warps {
public:
  explicit Warps(RegionCheck& check);

  bool blockIsKnown() const { return blockIsKnown_; }
  /// "256", or "32x8".
  std::string blockText() const;
  Int threads() const { return block_[0] * block_[1] * block_[2]; }
  /// A warp of a block in the middle of the grid.
  Warp& inner(Int number, Int trip);
  /// From warps all over the grid. With `doubtful`, an input that is no length is taken to be 1.
  Requests requests(const Executions& executions, bool doubtful = false);
  /// From every warp of a block in the middle of the grid, on the first trip.
  std::vector<Request> ofBlock(const Access& access);
  /// The plain accesses that `wanted` accepts, in the order of the source.
  std::vector<Executions> accesses(llvm::function_ref<bool(const Access&)> wanted) const;
  /// Whether the access runs so much less often than the kernel's busiest that its cost is lost.
  bool isRare(const Executions& executions) const;

private:
  Warp& warp(const std::array<Int, 3>& block, Int number, Int trip, bool doubtful);

  const RegionCheck& check_;
  llvm::DenseSet<Term> lengths_;
  std::array<Int, 3> grid_{};
  std::array<Int, 3> block_{};
  bool blockIsKnown_ = true;
  Int busiest_ = 0;
  std::map<std::tuple<std::array<Int, 3>, Int, Int, bool>, Warp> warps_;
};

/// The number of distinct pieces of `bytes` bytes that the request touches.
Int piecesOf(const Request& request, Int bytes);
/// What a figure that rests on a guess is qualified with.
inline const char* caveat(const Requests& requests) { return requests.guessed ? " (for large sizes)" : ""; }

} // namespace parcheck::checks::perf
