// Runs a launch: checks its shape, then takes its blocks one at a time, with a fiber for each thread.
#include "device.h"
#include "emulator.h"

#include <utility>

#define PARCHECK_OWN __attribute__((section("parcheck_own")))
PARCHECK_OWN uint3 threadIdx;
PARCHECK_OWN uint3 blockIdx;
PARCHECK_OWN dim3 blockDim;
PARCHECK_OWN dim3 gridDim;

// NOLINTNEXTLINE(modernize-avoid-c-arrays): the linker defines them.
extern "C" char __start_parcheck_own[], __stop_parcheck_own[], __data_start[], _end[];

namespace __parcheck {
namespace {

using State = Thread::State;

struct Configuration {
  dim3 grid;
  dim3 block;
  std::size_t sharedBytes = 0;
};

thread_local Configuration configured;
/// Set while this host thread runs device code.
thread_local Device* running = nullptr;

std::uint64_t volume(dim3 shape) { return std::uint64_t{shape.x} * shape.y * shape.z; }

std::string axisFault(const char* name, dim3 shape, dim3 limit) {
  const std::array sizes{shape.x, shape.y, shape.z}, limits{limit.x, limit.y, limit.z};
  for (unsigned axis = 0; axis < sizes.size(); ++axis)
    if (sizes[axis] == 0 || sizes[axis] > limits[axis])
      return format("%s.%c is %u, outside 1 to %u", name, "xyz"[axis], sizes[axis], limits[axis]);
  return "";
}

std::string launchFault(const Configuration& launch, std::size_t sharedAllowance) {
  if (volume(launch.block) > Limits::threadsPerBlock)
    return format("a block has %lu threads, and the limit is %u", volume(launch.block),
                  Limits::threadsPerBlock);
  if (launch.sharedBytes > sharedAllowance)
    return format("a block asks for %zu bytes of shared memory, and the limit is %zu", launch.sharedBytes,
                  sharedAllowance);
  const std::string fault = axisFault("blockDim", launch.block, Limits::block);
  return fault.empty() ? axisFault("gridDim", launch.grid, Limits::grid) : fault;
}

__attribute__((always_inline)) inline std::uint64_t suspend(State state) {
  if (running == nullptr) Reporter::giveUp("host code called a function that only the device has");
  Thread& thread = *running->monitor.thread;
  running->monitor.settle();
  if (state != State::Ready && state != State::Done) thread.waitsAt = running->fibers.trace();
  thread.state = state;
  running->fibers.leave(*thread.fiber);
  return thread.result;
}

/// True where the block stops to wait for the grid.
bool runBlock(Device& device, Block& block) {
  blockIdx = {static_cast<unsigned>(block.rank % gridDim.x),
              static_cast<unsigned>(block.rank / gridDim.x % gridDim.y),
              static_cast<unsigned>(block.rank / gridDim.x / gridDim.y)};
  device.monitor.block = &block;
  do {
    for (Thread& thread : block.threads) {
      if (thread.state != State::Ready) continue;
      if (thread.fiber == nullptr) thread.fiber = device.fibers.take();
      device.monitor.thread = &thread;
      threadIdx = thread.index;
      device.fibers.enter(*thread.fiber);
      if (thread.state == State::Done) device.fibers.giveBack(std::exchange(thread.fiber, nullptr));
    }
  } while (block.advance());
  return block.count(State::AtGrid) != 0;
}

/// All blocks use the same addresses for shared memory, so one that waits for the grid keeps a copy.
void saveShared(const Memory& memory, Block& block) {
  block.savedShared.clear();
  for (const auto& buffer : memory.buffers)
    if (buffer->space == Buffer::Space::Shared)
      block.savedShared.emplace_back(buffer->start, buffer->start + buffer->bytes);
}

void restoreShared(const Memory& memory, const Block& block) {
  auto saved = block.savedShared.begin();
  for (const auto& buffer : memory.buffers)
    if (buffer->space == Buffer::Space::Shared && saved != block.savedShared.end())
      std::ranges::copy(*saved++, buffer->start);
}

/// PARCHECK_BLOCKS names blocks, as "x,y,z x,y,z", to run first: a large grid may not end in time.
std::vector<std::uint64_t> firstBlocks() {
  std::vector<std::uint64_t> ranks;
  const char* text = getenv("PARCHECK_BLOCKS");
  while (text != nullptr && *text != '\0') {
    std::array<std::uint64_t, 3> at{};
    for (std::uint64_t& coordinate : at) {
      char* end = nullptr;
      coordinate = strtoul(text, &end, 10);
      text = *end != '\0' ? end + 1 : end;
    }
    const std::uint64_t rank = (at[2] * gridDim.y + at[1]) * gridDim.x + at[0];
    if (rank < volume(gridDim) && std::ranges::count(ranks, rank) == 0) ranks.push_back(rank);
  }
  return ranks;
}

void runBlocks(Device& device) {
  std::vector<std::unique_ptr<Block>> waiting;
  std::unique_ptr<Block> block;
  const auto run = [&](std::uint64_t rank) {
    if (!block) block = std::make_unique<Block>(blockDim, device.monitor.clock, device.reporter);
    block->start(rank);
    if (!runBlock(device, *block)) return;
    saveShared(device.memory, *block);
    waiting.push_back(std::exchange(block, nullptr));
  };
  const std::vector<std::uint64_t> first = firstBlocks();
  for (const std::uint64_t rank : first) run(rank);
  // PARCHECK_EDGE_BLOCKS keeps so many at each end of the grid, and skips those between.
  const char* text = getenv("PARCHECK_EDGE_BLOCKS");
  const std::uint64_t count = volume(gridDim), edge = text != nullptr ? strtoul(text, nullptr, 10) : count;
  for (std::uint64_t rank = 0; rank < count; ++rank) {
    if (rank == edge) rank = std::max(edge, count - edge);
    if (std::ranges::count(first, rank) == 0) run(rank);
  }
  while (!waiting.empty()) {
    device.monitor.beginPhase();
    std::erase_if(waiting, [&](const std::unique_ptr<Block>& each) {
      restoreShared(device.memory, *each);
      each->wake();
      const bool waitsAgain = runBlock(device, *each);
      saveShared(device.memory, *each);
      return !waitsAgain;
    });
  }
}

/// Tells of a buffer that the launch used only in part: one that it wrote if there is such, or one that it
/// read.
void reportCoverage(Device& device, std::uint32_t since) {
  for (const bool written : {true, false})
    for (const auto& buffer : device.memory.buffers) {
      if (buffer->space != Buffer::Space::Global || buffer->lastUsed < since ||
          (buffer->lastWritten >= since) != written)
        continue;
      const Cell* cells = buffer->cellsFor(0, 4);
      std::size_t missed = 0, first = 0;
      for (std::size_t at = buffer->bytes >> buffer->shift; at-- > 0;)
        if ((written ? std::max(cells[at].write.time, cells[at].atomic.time) : cells[at].reads[0].time) <
            since)
          ++missed, first = at;
      if (missed == 0) continue;
      const std::size_t size = buffer->elementBytes;
      device.reporter.onHost("uncovered",
                             format("the launch never %s %zu of a buffer's %s, the first being element %zu",
                                    written ? "wrote" : "read", (missed << buffer->shift) / size,
                                    buffer->extent(size).c_str(), (first << buffer->shift) / size));
      return;
    }
}

__attribute__((noinline)) void noteHostAccess(Device& device, const void* site) {
  if (device.reporter.isNew("host-access", site))
    Reporter::print("host-access", device.monitor.who() + " used an address in the host's memory",
                    device.fibers.trace());
}

__attribute__((always_inline)) inline void access(const void* pointer, std::size_t size, Mode mode) {
  const char* address = static_cast<const char*>(pointer);
  Device* device = running;
  if (device == nullptr || device->fibers.holds(address) ||
      (address >= __start_parcheck_own && address < __stop_parcheck_own))
    return;
  const char* site = static_cast<const char*>(__builtin_return_address(0));
  Buffer* buffer = device->memory.near(address);
  if (buffer == nullptr) {
    // Constants lie before the data, and the guards of static variables are single bytes within it.
    const bool compilers = address >= __executable_start && address < (size == 1 ? _end : __data_start);
    if (device->watchesHost && !compilers) noteHostAccess(*device, site);
    return;
  }
  // A thread that spins on memory must let the others run.
  constexpr unsigned turnLength = 4096;
  if (++device->accesses % turnLength == 0) suspend(State::Ready);
  if (size != 0) device->monitor.check(*buffer, address, size, mode, site);
}

__attribute__((always_inline)) inline std::uint64_t meet(State state, unsigned members,
                                                         std::uint64_t value = 0, std::uint64_t wanted = 0,
                                                         bool shuffles = false) {
  if (running != nullptr) {
    Thread& thread = *running->monitor.thread;
    thread.members = members;
    thread.value = value;
    thread.wanted = wanted;
    thread.shuffles = shuffles;
  }
  return suspend(state);
}

__attribute__((noinline)) void runThread(const Device& device) {
  // Parameters belong to each thread, and a launch copies them as bytes.
  void* copy = __builtin_alloca_with_align(device.closureBytes, 1024);
  memcpy(copy, device.closure, device.closureBytes);
  device.call(copy);
}

} // namespace

void runThreads() {
  while (true) {
    runThread(*running);
    suspend(State::Done);
  }
}

void configure(dim3 grid, dim3 block, size_t sharedBytes) { configured = {grid, block, sharedBytes}; }

void runGrid(const void* closure, size_t bytes, void (*call)(void*)) {
  if (!runsKernels) return;
  if (running != nullptr) Reporter::giveUp("the emulator cannot launch a kernel from a kernel");
  Device& state = device();
  const std::scoped_lock lock(state.mutex);
  if (const std::string fault = launchFault(configured, state.sharedAllowance); !fault.empty()) {
    // Programs do launch empty grids for empty inputs, and nothing is lost by it.
    state.reporter.onHost(volume(configured.grid) == 0 ? "refused-launch" : "launch",
                          "the launch failed: " + fault);
    fail(cudaErrorInvalidConfiguration);
    return;
  }
  gridDim = configured.grid;
  blockDim = configured.block;
  state.dynamicShared->bytes = configured.sharedBytes;
  state.closure = closure;
  state.closureBytes = bytes;
  state.call = call;
  state.monitor.beginPhase();
  const std::uint32_t since = state.monitor.clock;
  running = &state;
  runBlocks(state);
  running = nullptr;
  if (Reporter::watches("uncovered")) reportCoverage(state, since);
}

void* declareShared(const char* name, size_t bytes) {
  const Buffer* buffer = device().memory.allocate(bytes, Buffer::Space::Shared, name);
  if (buffer == nullptr) Reporter::giveUp("the emulator has no room for another shared variable");
  return buffer->start;
}

void* dynamicShared(const char* name) {
  // All such arrays are one, so a name is right only while there has been no other.
  Buffer& buffer = *device().dynamicShared;
  buffer.name = buffer.name == nullptr || strcmp(buffer.name, name) == 0 ? name : "extern __shared__";
  return buffer.start;
}

int syncBlock(int predicate) { return static_cast<int>(meet(State::AtBlock, 0, predicate != 0)); }
void syncGrid() { meet(State::AtGrid, 0); }
void syncTile(unsigned size) { meet(State::AtTile, size); }
unsigned activeLanes() { return meet(State::AtReconvergence, 0); }
void yield() { suspend(State::Ready); }

unsigned long long shuffle(unsigned mask, unsigned long long value, unsigned source) {
  return meet(State::AtWarp, mask, value, source % 32, true);
}

unsigned match(unsigned mask, unsigned long long value, unsigned long long wanted) {
  return meet(State::AtWarp, mask, value, wanted);
}

void fence() {
  if (running != nullptr) running->monitor.fence();
}

void atomic(const void* address, unsigned bytes) { access(address, bytes, Mode::Atomic); }
unsigned rankInBlock() { return running != nullptr ? running->monitor.thread->rank : 0; }
void copyUnseen(void* to, const void* from, unsigned bytes) { memcpy(to, from, bytes); }

} // namespace __parcheck

#ifndef PARCHECK_HOST_ONLY
// The program is compiled with ThreadSanitizer's instrumentation and linked with these in place of its
// runtime, which could not hold a million threads. NOLINTBEGIN(misc-use-internal-linkage)
extern "C" {
using __parcheck::Mode;

#define PARCHECK_ACCESSES(size)                                                                              \
  void __tsan_read##size(void* at) { __parcheck::access(at, size, Mode::Read); }                             \
  void __tsan_write##size(void* at) { __parcheck::access(at, size, Mode::Write); }                           \
  void __tsan_unaligned_read##size(void* at) { __parcheck::access(at, size, Mode::Read); }                   \
  void __tsan_unaligned_write##size(void* at) { __parcheck::access(at, size, Mode::Write); }
PARCHECK_ACCESSES(1)
PARCHECK_ACCESSES(2)
PARCHECK_ACCESSES(4)
PARCHECK_ACCESSES(8)
PARCHECK_ACCESSES(16)

void* __tsan_memmove(void* to, const void* from, size_t bytes) {
  __parcheck::access(from, bytes, Mode::Read);
  __parcheck::access(to, bytes, Mode::Write);
  return memmove(to, from, bytes);
}
void* __tsan_memcpy(void* to, const void* from, size_t bytes) __attribute__((alias("__tsan_memmove")));
void* __tsan_memset(void* to, int value, size_t bytes) {
  __parcheck::access(to, bytes, Mode::Write);
  return memset(to, value, bytes);
}
void __tsan_init() {}
void __tsan_vptr_read(void** /*object*/) {}
void __tsan_vptr_update(void** /*object*/, void* /*table*/) {}

// UndefinedBehaviorSanitizer sees what addresses do not show: an index past a local array, and overflow.
void __ubsan_get_current_report_data(const char** kind, const char** message, const char** file,
                                     unsigned* line, unsigned* column, char** address);
void __ubsan_on_report() {
  const char *kind = nullptr, *message = nullptr, *file = nullptr;
  unsigned line = 0, column = 0;
  char* address = nullptr;
  __ubsan_get_current_report_data(&kind, &message, &file, &line, &column, &address);
  const bool isIndex = strstr(kind, "out-of-bounds") != nullptr;
  const __parcheck::Device* device = __parcheck::running;
  if (isIndex && device == nullptr) return;
  fprintf(stderr, PARCHECK_HEADLINE "in %s, %c%s\n" PARCHECK_FRAME "%s:%u\n",
          isIndex ? "overrun" : "overflow", device != nullptr ? device->monitor.who().c_str() : "host code",
          tolower(*message), message + 1, file, line);
}
}
// NOLINTEND(misc-use-internal-linkage)
#endif
