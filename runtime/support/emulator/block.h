// One block's threads, and the barriers and warp collectives at which they wait for each other.
#pragma once

#include "fibers.h"

#include <algorithm>
#include <span>

namespace __parcheck {

struct Thread {
  enum class State : std::uint8_t { Ready, AtWarp, AtReconvergence, AtTile, AtBlock, AtGrid, Done };

  State state = State::Ready;
  std::uint16_t rank = 0;
  uint3 index{};
  Fiber* fiber = nullptr;
  Trace waitsAt{};

  // What it brings to a collective, and takes away.
  unsigned members = 0; ///< A mask of lanes, or a tile's size.
  bool shuffles = false;
  std::uint64_t value = 0;
  std::uint64_t wanted = 0; ///< The lane to read, or the value to match.
  std::uint64_t result = 0;

  /// Accesses before these times, by each lane of its warp and by its tile, are ordered before its own. Times
  /// only grow, so what an earlier block left here is harmless.
  std::array<std::uint32_t, 32> laneTimes{};
  std::uint32_t tileTime = 0;
  unsigned tileSize = 1;
};

class Block {
public:
  using State = Thread::State;

  Block(dim3 shape, std::uint32_t& clock, Reporter& reporter)
      : threads(std::size_t{shape.x} * shape.y * shape.z), clock_(clock), reporter_(reporter) {
    for (unsigned rank = 0; Thread& thread : threads) {
      thread.index = {rank % shape.x, rank / shape.x % shape.y, rank / shape.x / shape.y};
      thread.rank = rank++;
    }
  }

  void start(std::uint64_t newRank) {
    rank = newRank;
    barrierTime = acquireTime = 0;
    for (Thread& thread : threads) thread.state = State::Ready;
  }

  void wake() {
    for (Thread& thread : threads)
      if (thread.state != State::Done) thread.state = State::Ready;
  }

  [[nodiscard]] std::size_t count(State state) const {
    return std::ranges::count(threads, state, &Thread::state);
  }

  /// Lets go the threads whose wait is over. False once all are done or wait for the grid.
  bool advance() {
    const std::size_t live = threads.size() - count(State::Done);
    if (live == 0 || count(State::AtGrid) == live) return false;
    if (count(State::AtBlock) != live) {
      for (std::size_t first = 0; first < threads.size(); first += 32) releaseWarp(groupAt(first, 32), false);
      releaseTiles();
      if (count(State::Ready) != 0) return true;
    }
    if (const auto stuck = std::ranges::find(threads, State::AtWarp, &Thread::state);
        stuck != threads.end()) {
      diverged("divergence", *stuck, "waits for lanes that its mask names and that never come");
      releaseWarp(groupAt(stuck->rank / 32 * 32, 32), true);
    } else {
      releaseBarrier(live);
    }
    return true;
  }

  std::vector<Thread> threads;
  std::uint64_t rank = 0;
  std::uint32_t barrierTime = 0;
  std::uint32_t acquireTime = 0;              ///< Of the last atomic operation.
  std::vector<std::vector<char>> savedShared; ///< While it waits for the grid.

private:
  std::span<Thread> groupAt(std::size_t first, std::size_t size) {
    return std::span(threads).subspan(first, std::min(size, threads.size() - first));
  }

  template <class Test> static unsigned lanesWhere(std::span<Thread> warp, Test test) {
    unsigned lanes = 0;
    for (unsigned lane = 0; lane < warp.size(); ++lane) lanes |= unsigned{test(warp[lane])} << lane;
    return lanes;
  }

  void releaseWarp(std::span<Thread> warp, bool force) {
    for (const Thread& first : warp) {
      const State state = first.state;
      if (state != State::AtWarp && state != State::AtReconvergence) continue;
      const unsigned here = lanesWhere(warp, [&](const Thread& other) {
        return other.state == state &&
               (state == State::AtWarp ? other.members == first.members : other.waitsAt == first.waitsAt);
      });
      const unsigned live = lanesWhere(warp, [](const Thread& other) { return other.state != State::Done; });
      if (state == State::AtWarp && (first.members & live & ~here) != 0 && !force) continue;
      if (state == State::AtWarp) order(warp, here);
      for (unsigned lane = 0; lane < warp.size(); ++lane) {
        if ((here >> lane & 1) == 0) continue;
        warp[lane].result = state == State::AtWarp ? resultOf(warp[lane], warp, here) : here;
        warp[lane].state = State::Ready;
      }
    }
  }

  static std::uint64_t resultOf(const Thread& thread, std::span<Thread> warp, unsigned here) {
    if (thread.shuffles) return (here >> thread.wanted & 1) != 0 ? warp[thread.wanted].value : 0;
    return here & lanesWhere(warp, [&](const Thread& other) { return other.value == thread.wanted; });
  }

  /// Each of the lanes learns all that any of them knew.
  void order(std::span<Thread> warp, unsigned lanes) {
    std::array<std::uint32_t, 32> joined{};
    ++clock_;
    for (unsigned lane = 0; lane < warp.size(); ++lane) {
      if ((lanes >> lane & 1) == 0) continue;
      for (unsigned other = 0; other < 32; ++other)
        joined[other] = std::max(joined[other], warp[lane].laneTimes[other]);
      joined[lane] = clock_;
    }
    for (unsigned lane = 0; lane < warp.size(); ++lane)
      if ((lanes >> lane & 1) != 0) warp[lane].laneTimes = joined;
  }

  void releaseTiles() {
    for (const Thread& first : threads) {
      if (first.state != State::AtTile) continue;
      const std::span<Thread> tile = groupAt(first.rank / first.members * first.members, first.members);
      if (!std::ranges::all_of(
              tile, [](const Thread& t) { return t.state == State::AtTile || t.state == State::Done; }))
        continue;
      ++clock_;
      for (Thread& thread : tile) {
        if (thread.state == State::Done) continue;
        thread.state = State::Ready;
        thread.tileTime = clock_;
        thread.tileSize = thread.members;
      }
    }
  }

  /// No thread can run. Even where they wait at different barriers they all go on, as they do on a device.
  void releaseBarrier(std::size_t live) {
    const auto waits = [](const Thread& thread) { return thread.state != State::Done; };
    const Thread& first = *std::ranges::find_if(threads, waits);
    std::uint64_t votes = 0;
    for (const Thread& thread : threads) {
      if (!waits(thread)) continue;
      votes += thread.value;
      if (thread.waitsAt == first.waitsAt) continue;
      diverged("divergence", first,
               "waits at this barrier while another thread of the block waits at a different one");
      diverged("divergence", thread,
               "waits at this barrier while another thread of the block waits at a different one");
    }
    if (live != threads.size())
      diverged("early-exit", first, "waits at this barrier after other threads of the block have returned");
    barrierTime = ++clock_;
    for (Thread& thread : threads) thread.result = votes;
    wake();
  }

  void diverged(const char* kind, const Thread& thread, const char* what) {
    if (reporter_.isNew(kind, Reporter::fingerprint(thread.waitsAt)))
      Reporter::print(kind,
                      format("thread %s of block %s %s", coordinates(thread.rank, blockDim).c_str(),
                             coordinates(rank, gridDim).c_str(), what),
                      thread.waitsAt);
  }

  std::uint32_t& clock_;
  Reporter& reporter_;
};

} // namespace __parcheck
