// Device memory. Each buffer lies alone in a wide stretch of address space, so an address names its buffer,
// and an overrun harms nothing and the run goes on.
#pragma once

#include "report.h"

#include <sys/mman.h>

#include <memory>
#include <vector>

namespace __parcheck {

/// The harness defines this to test a program's host code under ThreadSanitizer, which cannot follow fibers
/// and leaves little address space.
#ifdef PARCHECK_HOST_ONLY
inline constexpr bool runsKernels = false;
#else
inline constexpr bool runsKernels = true;
#endif

/// Address space that costs memory only where it is touched.
inline char* reserve(std::size_t bytes) {
  void* start =
      mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED) Reporter::giveUp("the emulator could not reserve address space; see 'ulimit -v'");
  return static_cast<char*>(start);
}

struct Access {
  std::uint32_t time; ///< 0 for none.
  std::int32_t site;  ///< Its return address, counted from the start of the program.
  std::uint32_t block;
  std::uint16_t thread;
  bool atomic;
};

/// What is remembered of one word or byte. Two reads are enough to hold one that is not the next writer's
/// own.
struct Cell {
  Access write;
  Access atomic; ///< Kept apart, or the next atomic would hide the store that both race with.
  std::array<Access, 2> reads;
};

class Buffer {
public:
  enum class Space : std::uint8_t { Global, Shared, Variable };

  Buffer(char* start, std::size_t bytes, Space space, const char* name)
      : start(start), bytes(bytes), space(space), name(name), capacity_(bytes) {}
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer() { dropCells(); }

  [[nodiscard]] bool holds(const char* address, std::size_t size) const {
    return address >= start && size <= bytes && static_cast<std::size_t>(address - start) <= bytes - size;
  }

  /// A cell stands for a word until the first narrower access; the history before that is forgotten.
  Cell* cellsFor(std::size_t offset, std::size_t size) {
    if (shift != 0 && (offset | size) % 4 != 0) {
      dropCells();
      shift = 0;
    }
    if (cells_ == nullptr) cells_ = reinterpret_cast<Cell*>(reserve(cellBytes()));
    return cells_ + (offset >> shift);
  }

  /// "element 7 of 'tile'", where elements have `size` bytes.
  [[nodiscard]] std::string place(const char* address, std::size_t size) const {
    const long offset = address - start, width = static_cast<long>(size);
    return (offset % width == 0 ? format("element %ld of ", offset / width)
                                : format("byte %ld of ", offset)) +
           title();
  }
  [[nodiscard]] std::string title() const { return name != nullptr ? format("'%s'", name) : "a buffer"; }
  [[nodiscard]] std::string extent(std::size_t size) const {
    return size > 1 && bytes % size == 0 ? format("%zu elements of %zu bytes", bytes / size, size)
                                         : format("%zu bytes", bytes);
  }

  char* const start;
  std::size_t bytes;
  const Space space;
  const char* name;
  unsigned shift = 2;
  std::uint32_t lastWritten = 0;
  std::uint32_t lastUsed = 0;
  std::size_t elementBytes = 1;

private:
  [[nodiscard]] std::size_t cellBytes() const { return ((capacity_ >> shift) + 1) * sizeof(Cell); }
  void dropCells() {
    if (cells_ != nullptr) munmap(cells_, cellBytes());
    cells_ = nullptr;
  }

  std::size_t capacity_;
  Cell* cells_ = nullptr;
};

class Memory {
public:
  static constexpr std::size_t totalBytes = std::size_t{80} << 30;

  /// Null where there is no room.
  Buffer* allocate(std::size_t bytes, Buffer::Space space, const char* name = nullptr) {
    if (bytes > totalBytes) return nullptr;
    // An index that wraps lands as far before its buffer as the buffer is long.
    const std::size_t margin = (bytes >> slotBits) + 1, needed = 3 * margin;
    for (std::size_t tried = 0, run = 0; tried < slots_.size() + needed; ++tried) {
      next_ %= slots_.size();
      if (next_ == 0) run = 0;
      run = slots_[next_++] == nullptr ? run + 1 : 0;
      if (run < needed) continue;
      char* start = arena_ + ((next_ - 2 * margin) << slotBits);
      Buffer* buffer = buffers.emplace_back(std::make_unique<Buffer>(start, bytes, space, name)).get();
      std::fill_n(&slots_[next_ - needed], needed, buffer);
      return buffer;
    }
    return nullptr;
  }

  bool release(const void* start) {
    const Buffer* buffer = near(start);
    if (buffer == nullptr || buffer->start != start || buffer->space != Buffer::Space::Global) return false;
    const std::size_t margin = (buffer->bytes >> slotBits) + 1;
    madvise(buffer->start, buffer->bytes, MADV_DONTNEED);
    std::fill_n(&slots_[((buffer->start - arena_) >> slotBits) - margin], 3 * margin, nullptr);
    std::erase_if(buffers, [&](const auto& each) { return each.get() == buffer; });
    return true;
  }

  void declare(const char* name, char* start, std::size_t bytes) {
    variables_.push_back(std::make_unique<Buffer>(start, bytes, Buffer::Space::Variable, name));
  }

  /// The buffer that holds the address, or that an access there has overrun.
  [[nodiscard]] Buffer* near(const void* address) const {
    const std::size_t slot =
        (reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(arena_)) >> slotBits;
    if (slot < slots_.size()) return slots_[slot];
    for (const auto& variable : variables_)
      if (variable->holds(static_cast<const char*>(address), 1)) return variable.get();
    return nullptr;
  }

  std::vector<std::unique_ptr<Buffer>> buffers;

private:
  static constexpr unsigned slotBits = runsKernels ? 27 : 19;
  std::vector<Buffer*> slots_ = std::vector<Buffer*>(std::size_t{1} << 17);
  char* arena_ = reserve(slots_.size() << slotBits);
  std::size_t next_ = 0;
  std::vector<std::unique_ptr<Buffer>> variables_;
};

} // namespace __parcheck
