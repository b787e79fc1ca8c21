// Checks each access of a kernel for overruns and races. Threads run one at a time, so a race is two accesses
// that nothing orders, however far apart they happened to run.
#pragma once

#include "block.h"

#include <optional>
#include <unordered_map>

extern "C" char __executable_start[]; // NOLINT(modernize-avoid-c-arrays): the linker defines it.

namespace __parcheck {

enum class Mode : std::uint8_t { Read, Write, Atomic };

class Monitor {
public:
  Monitor(Reporter& reporter, const Fibers& fibers) : reporter_(reporter), fibers_(fibers) {}

  /// All that came before is ordered before all that follows: a launch, or a barrier of the grid.
  void beginPhase() {
    phaseTime_ = ++clock;
    fenceTimes_.clear();
  }

  void fence() { fenceTimes_[block->rank] = ++clock; }

  void check(Buffer& buffer, const char* address, std::size_t size, Mode mode, const char* site) {
    settle();
    const Access now{clock, static_cast<std::int32_t>(site - __executable_start),
                     static_cast<std::uint32_t>(block->rank), thread->rank, mode == Mode::Atomic};
    if (!buffer.holds(address, size)) {
      overrun(buffer, address, size, mode, site);
      return;
    }
    buffer.lastUsed = clock;
    buffer.elementBytes = size;
    if (mode != Mode::Read) buffer.lastWritten = clock;
    if (mode == Mode::Atomic) block->acquireTime = clock;
    const bool shared = buffer.space == Buffer::Space::Shared;
    Cell* cell = buffer.cellsFor(address - buffer.start, size);
    const auto conflict = [&](const Access& earlier, bool wrote) {
      race({&buffer, address, size, mode, site, earlier, wrote});
    };
    for (const Cell* end = cell + (size >> buffer.shift); cell != end; ++cell) {
      if (!ordered(cell->write, shared)) conflict(cell->write, true);
      if (!now.atomic && !ordered(cell->atomic, shared)) conflict(cell->atomic, true);
      if (mode == Mode::Read) {
        cell->reads[ordered(cell->reads[0], shared) ? 0 : 1] = now;
        continue;
      }
      for (const Access& read : cell->reads)
        if (!ordered(read, shared)) conflict(read, false);
      (now.atomic ? cell->atomic : cell->write) = now;
    }
  }

  /// A store is announced before it happens, so whether it changed anything is known only afterwards.
  void settle() {
    if (!store_) return;
    const bool same = memcmp(store_->race.address, store_->before.data(), store_->race.size) == 0;
    print(same ? "same-value" : "race", store_->race, store_->trace);
    store_.reset();
  }

  [[nodiscard]] std::string who() const { return who(thread->rank, block->rank); }

  std::uint32_t clock = 0;
  Block* block = nullptr;
  Thread* thread = nullptr;

private:
  struct Race {
    const Buffer* buffer;
    const char* address;
    std::size_t size;
    Mode mode;
    const char* site;
    Access earlier;
    bool earlierWrote;
  };
  struct Store {
    Race race;
    Trace trace;
    std::array<char, 64> before;
  };

  [[nodiscard]] bool ordered(const Access& earlier, bool shared) const {
    if (earlier.time < phaseTime_) return true;
    if (earlier.block != static_cast<std::uint32_t>(block->rank)) return shared || published(earlier);
    if (earlier.time < block->barrierTime || earlier.thread == thread->rank) return true;
    if (earlier.thread / 32 == thread->rank / 32 && earlier.time < thread->laneTimes[earlier.thread % 32])
      return true;
    if (earlier.time < thread->tileTime &&
        earlier.thread / thread->tileSize == thread->rank / thread->tileSize)
      return true;
    return published(earlier);
  }

  /// A fence after the access and an atomic operation since may be a hand-over. Taking every such pair for
  /// one can hide a race, and never invents one.
  [[nodiscard]] bool published(const Access& earlier) const {
    if (earlier.time >= block->acquireTime) return false;
    const auto fenced = fenceTimes_.find(earlier.block);
    return fenced != fenceTimes_.end() && earlier.time < fenced->second;
  }

  static std::string who(unsigned thread, std::uint64_t block) {
    return "thread " + coordinates(thread, blockDim) + " of block " + coordinates(block, gridDim);
  }
  static const char* verb(Mode mode) {
    return std::array{"read", "wrote", "atomically updated"}[static_cast<std::size_t>(mode)];
  }

  __attribute__((noinline)) void overrun(const Buffer& buffer, const char* address, std::size_t size,
                                         Mode mode, const char* site) {
    if (!reporter_.isNew("overrun", site)) return;
    Reporter::print("overrun",
                    format("%s %s %s, which holds %s", who().c_str(), verb(mode),
                           buffer.place(address, size).c_str(), buffer.extent(size).c_str()),
                    fibers_.trace());
  }

  __attribute__((noinline)) void race(const Race& race) {
    const bool twoStores = race.mode == Mode::Write && race.earlierWrote && !race.earlier.atomic;
    if (!twoStores || race.size > sizeof(Store::before)) {
      // A loop around atomicCAS starts with such a read, and is right whichever value it gets.
      const bool readsAtomic =
          race.mode == Mode::Read ? race.earlier.atomic : race.mode == Mode::Atomic && !race.earlierWrote;
      print(readsAtomic ? "read-of-atomic" : "race", race, fibers_.trace());
      return;
    }
    store_ = Store{race, fibers_.trace(), {}};
    memcpy(store_->before.data(), race.address, race.size);
  }

  void print(const char* kind, const Race& race, const Trace& trace) {
    const Access& earlier = race.earlier;
    const char* earlierSite = __executable_start + earlier.site;
    if (!reporter_.isNew(kind, race.site, earlierSite)) return;
    const Mode earlierMode = earlier.atomic ? Mode::Atomic : race.earlierWrote ? Mode::Write : Mode::Read;
    Reporter::print(kind,
                    format("%s %s %s, and %s %s it with no barrier for both in between",
                           who(earlier.thread, earlier.block).c_str(), verb(earlierMode),
                           race.buffer->place(race.address, race.size).c_str(), who().c_str(),
                           verb(race.mode)),
                    trace, earlierSite);
  }

  Reporter& reporter_;
  const Fibers& fibers_;
  std::uint32_t phaseTime_ = 0;
  std::unordered_map<std::uint32_t, std::uint32_t> fenceTimes_;
  std::optional<Store> store_;
};

} // namespace __parcheck
