// Cooperative groups: the grid, the block, tiles and coalesced lanes, with their collectives.
#pragma once

#include "cuda_runtime.h"

namespace cooperative_groups {

/// A group whose kind is known only at run time.
class thread_group {
public:
  PARCHECK_DEVICE thread_group(unsigned size, unsigned lanes) : size_(size), lanes_(lanes) {}
  PARCHECK_DEVICE unsigned size() const { return size_; }
  PARCHECK_DEVICE unsigned num_threads() const { return size_; }
  PARCHECK_DEVICE unsigned thread_rank() const {
    return lanes_ ? __popc(lanes_ & ((1u << __parcheck::lane()) - 1)) : __parcheck::rankInBlock() % size_;
  }
  PARCHECK_DEVICE void sync() const {
    if (lanes_)
      __syncwarp(lanes_);
    else if (size_ == blockDim.x * blockDim.y * blockDim.z)
      __syncthreads();
    else
      __parcheck::syncTile(size_);
  }

  unsigned size_;
  unsigned lanes_; ///< The members of a group within one warp; 0 for a wider group.
};

class thread_block : public thread_group {
public:
  PARCHECK_DEVICE thread_block() : thread_group(size(), 0) {}
  static PARCHECK_DEVICE void sync() { __syncthreads(); }
  static PARCHECK_DEVICE unsigned size() { return blockDim.x * blockDim.y * blockDim.z; }
  static PARCHECK_DEVICE unsigned num_threads() { return size(); }
  static PARCHECK_DEVICE unsigned thread_rank() { return __parcheck::rankInBlock(); }
  static PARCHECK_DEVICE dim3 group_index() { return blockIdx; }
  static PARCHECK_DEVICE dim3 thread_index() { return threadIdx; }
  static PARCHECK_DEVICE dim3 group_dim() { return blockDim; }
  static PARCHECK_DEVICE dim3 dim_threads() { return blockDim; }
};

class grid_group {
public:
  PARCHECK_DEVICE bool is_valid() const { return true; }
  PARCHECK_DEVICE void sync() const { __parcheck::syncGrid(); }
  static PARCHECK_DEVICE unsigned long long num_blocks() { return 1ull * gridDim.x * gridDim.y * gridDim.z; }
  static PARCHECK_DEVICE unsigned long long block_rank() {
    return (1ull * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  }
  static PARCHECK_DEVICE unsigned long long size() { return num_blocks() * thread_block::size(); }
  static PARCHECK_DEVICE unsigned long long num_threads() { return size(); }
  static PARCHECK_DEVICE unsigned long long thread_rank() {
    return block_rank() * thread_block::size() + thread_block::thread_rank();
  }
  static PARCHECK_DEVICE dim3 group_dim() { return gridDim; }
  static PARCHECK_DEVICE dim3 dim_blocks() { return gridDim; }
  static PARCHECK_DEVICE dim3 block_index() { return blockIdx; }
};

/// Lanes of one warp, ranked in lane order.
class coalesced_group : public thread_group {
public:
  using thread_group::thread_group;
  template <class T> PARCHECK_DEVICE T shfl(T value, unsigned rank) const {
    return fromRank(value, rank % size_);
  }
  template <class T> PARCHECK_DEVICE T shfl_up(T value, unsigned by) const {
    return fromRank(value, thread_rank() - by);
  }
  template <class T> PARCHECK_DEVICE T shfl_down(T value, unsigned by) const {
    return fromRank(value, thread_rank() + by);
  }
  template <class T> PARCHECK_DEVICE T shfl_xor(T value, unsigned with) const {
    return fromRank(value, thread_rank() ^ with);
  }
  PARCHECK_DEVICE int any(int predicate) const { return __any_sync(lanes_, predicate); }
  PARCHECK_DEVICE int all(int predicate) const { return __all_sync(lanes_, predicate); }
  PARCHECK_DEVICE unsigned ballot(int predicate) const { return ranksOf(__ballot_sync(lanes_, predicate)); }
  template <class T> PARCHECK_DEVICE unsigned match_any(T value) const {
    return ranksOf(__match_any_sync(lanes_, value));
  }
  PARCHECK_DEVICE unsigned meta_group_rank() const { return 0; }
  PARCHECK_DEVICE unsigned meta_group_size() const { return 1; }

private:
  template <class T> PARCHECK_DEVICE T fromRank(T value, unsigned rank) const {
    unsigned rest = lanes_;
    for (unsigned i = 0; i < rank && rest; ++i) rest &= rest - 1;
    return __parcheck::fromLane(lanes_, value, rest ? __ffs(rest) - 1 : __parcheck::lane());
  }
  PARCHECK_DEVICE unsigned ranksOf(unsigned lanes) const {
    unsigned ranks = 0;
    for (unsigned rest = lanes_, rank = 0; rest; rest &= rest - 1, ++rank)
      if (lanes & rest & -rest) ranks |= 1u << rank;
    return ranks;
  }
};

PARCHECK_DEVICE unsigned __lanesOfTile(unsigned size) {
  return size > 32 ? 0 : ~0u >> (32 - size) << (__parcheck::lane() / size * size);
}

template <unsigned Size, class Parent = void> class thread_block_tile : public coalesced_group {
public:
  PARCHECK_DEVICE explicit thread_block_tile(unsigned parentSize)
      : coalesced_group(Size, __lanesOfTile(Size)), parentSize_(parentSize) {}
  template <class Other>
  PARCHECK_DEVICE thread_block_tile(const thread_block_tile<Size, Other>& other)
      : coalesced_group(other), parentSize_(other.parentSize_) {}
  static PARCHECK_DEVICE constexpr unsigned size() { return Size; }
  static PARCHECK_DEVICE constexpr unsigned num_threads() { return Size; }
  static PARCHECK_DEVICE unsigned thread_rank() { return __parcheck::rankInBlock() % Size; }
  PARCHECK_DEVICE void sync() const { thread_group::sync(); }
  PARCHECK_DEVICE unsigned meta_group_rank() const { return __parcheck::rankInBlock() % parentSize_ / Size; }
  PARCHECK_DEVICE unsigned meta_group_size() const { return (parentSize_ + Size - 1) / Size; }

  unsigned parentSize_;
};

template <unsigned MaxBlockSize = 1024> struct block_tile_memory {};

PARCHECK_DEVICE thread_block this_thread_block() { return thread_block(); }
template <unsigned N> PARCHECK_DEVICE thread_block this_thread_block(block_tile_memory<N>&) {
  return thread_block();
}
PARCHECK_DEVICE grid_group this_grid() { return grid_group(); }
PARCHECK_DEVICE thread_block_tile<1> this_thread() { return thread_block_tile<1>(1); }
PARCHECK_DEVICE coalesced_group coalesced_threads() {
  const unsigned lanes = __activemask();
  return coalesced_group(__popc(lanes), lanes);
}
template <unsigned Size, class Parent>
PARCHECK_DEVICE thread_block_tile<Size, Parent> tiled_partition(const Parent& parent) {
  return thread_block_tile<Size, Parent>(parent.size());
}
PARCHECK_DEVICE thread_group tiled_partition(const thread_group&, unsigned size) {
  return thread_group(size, __lanesOfTile(size));
}
PARCHECK_DEVICE coalesced_group labeled_partition(const coalesced_group& parent, int label) {
  const unsigned lanes = __match_any_sync(parent.lanes_, label);
  return coalesced_group(__popc(lanes), lanes);
}
PARCHECK_DEVICE coalesced_group binary_partition(const coalesced_group& parent, bool side) {
  return labeled_partition(parent, side);
}
template <class Group> PARCHECK_DEVICE void sync(const Group& group) { group.sync(); }

template <class T> struct plus {
  __device__ T operator()(T a, T b) const { return a + b; }
};
template <class T> struct less {
  __device__ T operator()(T a, T b) const { return b < a ? b : a; }
};
template <class T> struct greater {
  __device__ T operator()(T a, T b) const { return a < b ? b : a; }
};
template <class T> struct bit_and {
  __device__ T operator()(T a, T b) const { return a & b; }
};
template <class T> struct bit_or {
  __device__ T operator()(T a, T b) const { return a | b; }
};
template <class T> struct bit_xor {
  __device__ T operator()(T a, T b) const { return a ^ b; }
};

/// The emulator has collectives only for groups within a warp.
PARCHECK_DEVICE unsigned __lanesOf(const thread_group& group) {
  if (!group.lanes_) __trap();
  return group.lanes_;
}
template <class Group, class T, class Combine>
PARCHECK_DEVICE T reduce(const Group& group, T value, Combine combine) {
  return __parcheck::fold(__lanesOf(group), ~0u, value, combine);
}
template <class Group, class T, class Combine = plus<T>>
PARCHECK_DEVICE T inclusive_scan(const Group& group, T value, Combine combine = Combine()) {
  return __parcheck::fold(__lanesOf(group), (2u << __parcheck::lane()) - 1, value, combine);
}
template <class Group, class T, class Combine = plus<T>>
PARCHECK_DEVICE T exclusive_scan(const Group& group, T value, Combine combine = Combine()) {
  return __parcheck::fold(__lanesOf(group), (1u << __parcheck::lane()) - 1, value, combine);
}

} // namespace cooperative_groups
