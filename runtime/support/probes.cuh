// What the harness adds to a CUDA program that runs on a real GPU. Allocations get guard zones, and the
// accesses on a finding's lines pass through probes that record who touched what. It sees races in global
// memory and tails left out, which compute-sanitizer does not, at close to the program's own speed.
#pragma once

#include "fault.h"

#include <cuda_runtime.h>
#include <stdlib.h>

namespace __parcheck {

typedef unsigned long long Word;

enum : Word {
  guardBytes = 1 << 20,
  mostGuardBytes = 32 << 20,
  blocksAtOnce = 1 << 16, ///< More than any device holds.
  maxBuffers = 256,
  maxSites = 256,
  cellCount = 1 << 21,
  maxPhasedThreads = 1 << 22,
};
enum Fault { Overrun, Index, Race, TwoStores, ReadOfAtomic, HostAccess, faultKinds };
enum Mode { Read, Write, Atomic, modes };
/// The widest group whose threads are ordered by means that the probes do not follow.
enum Scope { Thread, Warp, Block, Grid };

struct Buffer {
  Word start, bytes;
};

/// An allocation that lacks its `sizeof` is overrun by up to seven times its length.
__host__ __device__ inline Word guardAfter(Word bytes) {
  return 8 * bytes < guardBytes ? guardBytes : 8 * bytes < mostGuardBytes ? 8 * bytes : mostGuardBytes;
}

/// One access, packed so that it can be swapped atomically. Zero is none.
union Access {
  Word word;
  struct {
    Word present : 1, site : 8, thread : 10, phase : 13, block : 32;
  } by;
};

struct Cell {
  Word key, firstRead, last[modes];
};

struct Event {
  unsigned seen, mode, otherMode, size;
  Access access, other;
  long long element, extent;
};

/// A barrier that a block did not come to as one.
struct Divergence {
  unsigned seen, line, otherLine, arrived, threads;
  Word block;
  char file[4096];
};

/// In the host's memory, where it survives a kernel that dies.
struct Seen {
  Event events[maxSites * faultKinds];
  Divergence divergence;
};

/// Cleared before each launch.
struct Scratch {
  Word reach[2][maxBuffers]; ///< How far into each buffer reads, and writes, have come.
  unsigned elementBytes[maxBuffers];
  unsigned taken[maxSites][faultKinds];
  unsigned diverged, barrierLines[blocksAtOnce];
  unsigned short phases[maxPhasedThreads];
  Cell cells[cellCount];
};

struct State {
  Scratch* scratch; ///< Null while the probes are off.
  Seen* seen;
  unsigned bufferCount, watchesHost, watchesBarriers;
  Buffer buffers[maxBuffers];
};

static __device__ State state;

__device__ inline Word blockRank() {
  return ((Word)blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
}
__device__ inline unsigned threadRank() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}
__device__ inline Word rankInGrid() {
  return blockRank() * blockDim.x * blockDim.y * blockDim.z + threadRank();
}

/// A device lets a barrier go without the threads that have returned, and takes any two barriers for one.
static __device__ __noinline__ void watchBarrier(const char* file, unsigned line) {
  volatile unsigned& common = state.scratch->barrierLines[blockRank() % blocksAtOnce];
  common = line;
  const unsigned arrived = __syncthreads_count(1), otherLine = common;
  __syncthreads();
  const unsigned threads = blockDim.x * blockDim.y * blockDim.z;
  if ((arrived == threads && otherLine == line) || atomicExch(&state.scratch->diverged, 1)) return;
  Divergence& slot = state.seen->divergence;
  if (slot.seen) return;
  for (unsigned at = 0; at + 1 < sizeof slot.file && file[at]; ++at) slot.file[at] = file[at];
  slot.line = line;
  slot.otherLine = otherLine;
  slot.arrived = arrived;
  slot.threads = threads;
  slot.block = blockRank();
  slot.seen = 1;
  __threadfence_system();
}

static __device__ __forceinline__ void barrier(const char* file, unsigned line) {
  if (state.scratch && rankInGrid() < maxPhasedThreads) ++state.scratch->phases[rankInGrid()];
  if (state.watchesBarriers)
    watchBarrier(file, line);
  else
    __syncthreads();
}

static __device__ Access accessAt(unsigned site) {
  Access access = {0};
  access.by.present = 1;
  access.by.site = site;
  access.by.thread = threadRank();
  access.by.phase = rankInGrid() < maxPhasedThreads ? state.scratch->phases[rankInGrid()] : 0;
  access.by.block = blockRank();
  return access;
}

static __device__ void record(Fault fault, Event event) {
  if (atomicExch(&state.scratch->taken[event.access.by.site][fault], 1)) return;
  Event& slot = state.seen->events[event.access.by.site * faultKinds + fault];
  if (slot.seen) return;
  event.seen = 1;
  slot = event;
  __threadfence_system();
}

static __device__ bool unordered(Access now, Access other, Scope scope) {
  if (!other.word || scope == Grid) return false;
  if (other.by.block != now.by.block) return true;
  if (scope == Block || rankInGrid() >= maxPhasedThreads || other.by.phase != now.by.phase) return false;
  return scope == Warp ? other.by.thread / 32 != now.by.thread / 32 : other.by.thread != now.by.thread;
}

static __device__ void checkRace(Word key, Event event, Scope scope) {
  // An address whose cell another has taken goes unwatched.
  Cell& cell = state.scratch->cells[key * 0x9e3779b97f4a7c15ull >> 43];
  const Word owner = atomicCAS(&cell.key, 0, key);
  if (owner != 0 && owner != key) return;
  if (event.mode == Read) atomicCAS(&cell.firstRead, 0, event.access.word);
  const Word before = atomicExch(&cell.last[event.mode], event.access.word);
  __threadfence();
  // The last turn is for the first read, since the last may be the writer's own.
  for (unsigned turn = 0; turn <= modes; ++turn) {
    event.otherMode = turn % modes;
    const bool alike = event.otherMode == event.mode;
    if (alike && event.mode != Write) continue;
    event.other.word = alike ? before : atomicOr(turn == modes ? &cell.firstRead : &cell.last[turn], 0);
    if (unordered(event.access, event.other, scope))
      record(alike                                             ? TwoStores
             : event.mode == Write || event.otherMode == Write ? Race
                                                               : ReadOfAtomic,
             event);
  }
}

static __device__ __noinline__ void check(const void* pointer, unsigned size, unsigned site, Mode mode,
                                          Scope scope) {
  if (!state.scratch || __isLocal(pointer)) return;
  Event event = {0, mode, 0, size, accessAt(site), {0}, -1, 0};
  const Word address = (Word)pointer;
  if (__isShared(pointer))
    return checkRace(1ull << 63 | blockRank() << 24 | __cvta_generic_to_shared(pointer), event, scope);
  for (unsigned i = 0; i < state.bufferCount; ++i) {
    const Buffer buffer = state.buffers[i];
    if (address + guardBytes - buffer.start >= guardBytes + buffer.bytes + guardAfter(buffer.bytes)) continue;
    event.element = (long long)(address - buffer.start) / (long long)size;
    event.extent = buffer.bytes / size;
    if (address < buffer.start || address + size > buffer.start + buffer.bytes) return record(Overrun, event);
    atomicMax(&state.scratch->reach[mode != Read][i], address + size - buffer.start);
    state.scratch->elementBytes[i] = size;
    return checkRace(address, event, scope);
  }
  if (state.watchesHost) {
    event.extent = address;
    record(HostAccess, event);
  }
  checkRace(address, event, scope);
}

template <unsigned Site, bool Writes, Scope Ordered, class T> __host__ __device__ T&& probe(T&& object) {
#ifdef __CUDA_ARCH__
  check((const void*)&object, sizeof object, Site, Writes ? Write : Read, Ordered);
#endif
  return static_cast<T&&>(object);
}

template <unsigned Site, bool Writes, Scope Ordered, class T, size_t N>
__host__ __device__ auto probe(T (&array)[N]) -> T (&)[N] {
  return array;
}

template <unsigned Site, bool Writes, Scope Ordered, class T> __host__ __device__ T* probe(T (&array)[]) {
  return array;
}

template <unsigned Site, Scope Ordered, class T> __host__ __device__ T* probeAtomic(T* pointer) {
#ifdef __CUDA_ARCH__
  check((const void*)pointer, sizeof(T), Site, Atomic, Ordered);
#endif
  return pointer;
}

template <unsigned Site, class Base, class I>
__host__ __device__ auto element(Base&& base, I index) -> decltype(base[index]) {
  return base[index];
}

/// Stands for `array[index]`, where the array's type gives its extent.
template <unsigned Site, class T, size_t N, class I> __host__ __device__ T& element(T (&array)[N], I index) {
#ifdef __CUDA_ARCH__
  if (state.scratch && (Word)index >= N) {
    record(Index, {0, 0, 0, 0, accessAt(Site), {0}, (long long)index, (long long)N});
    return array[0];
  }
#endif
  return array[index];
}

// The host's side. These are inline, so that all files of a program share them.

struct Host {
  State state;
  bool off;
  int files;
  void (*upload[64])(const State&); ///< Each file has its own copy of the device's state.
};

inline Host& host() {
  static Host only = {{}, getenv("PARCHECK_PROBES_OFF") != nullptr, 0, {}};
  return only;
}

inline bool watches(const char* kind) {
  const char* kinds = getenv("PARCHECK_WATCH");
  return kinds && strstr(kinds, kind);
}

static const bool enrolled =
    host().files < 64 &&
    (host().upload[host().files++] = [](const State& now) { cudaMemcpyToSymbol(state, &now, sizeof now); });

} // namespace __parcheck

extern "C" {
cudaError_t __real_cudaMalloc(void**, size_t);
cudaError_t __real_cudaMallocManaged(void**, size_t, unsigned);
cudaError_t __real_cudaFree(void*);
}

namespace __parcheck {

template <class Allocate> cudaError_t guarded(void** pointer, size_t bytes, Allocate allocate) {
  State& now = host().state;
  if (host().off || now.bufferCount == maxBuffers) return allocate(bytes);
  const cudaError_t status = allocate(guardBytes + bytes + guardAfter(bytes));
  if (status != cudaSuccess) return status;
  *pointer = (char*)*pointer + guardBytes;
  now.buffers[now.bufferCount++] = {(Word)*pointer, bytes};
  return status;
}

extern const char* const sites[];

/// Lives for as long as the expression that launches a kernel.
class Launch {
public:
  Launch(const char* file, int line) : file_(file), line_(line), earlier_(cudaPeekAtLastError()) {
    State& now = host().state;
    if (host().off) return;
    if (!now.scratch) {
      cudaDeviceProp device;
      if (cudaGetDeviceProperties(&device, 0) != cudaSuccess ||
          __real_cudaMalloc((void**)&now.scratch, sizeof(Scratch)) != cudaSuccess ||
          cudaMallocHost((void**)&now.seen, sizeof(Seen)) != cudaSuccess) {
        fprintf(stderr, PARCHECK_HEADLINE "the GPU cannot be used: %s\n", "unsupported",
                cudaGetErrorString(cudaGetLastError()));
        _Exit(125);
      }
      fprintf(stderr, PARCHECK_HEADLINE "%s\n", "device", device.name);
      memset(now.seen, 0, sizeof(Seen));
      now.watchesBarriers = watches("barriers");
      now.watchesHost = watches("host-access");
    }
    cudaDeviceSynchronize();
    cudaMemset(now.scratch, 0, sizeof(Scratch));
    for (int file = 0; file < host().files; ++file) host().upload[file](now);
    cudaDeviceSynchronize();
  }

  explicit operator bool() const { return false; }

  ~Launch() {
    if (host().off) return;
    const cudaError_t launched = cudaPeekAtLastError();
    if (launched != cudaSuccess && launched != earlier_)
      fprintf(stderr, PARCHECK_HEADLINE "the launch failed: %s\n" PARCHECK_FRAME "%s:%d\n", "refused-launch",
              cudaGetErrorString(launched), file_, line_);
    const cudaError_t ended = cudaDeviceSynchronize();
    for (unsigned at = 0; at < maxSites * faultKinds; ++at)
      print((Fault)(at % faultKinds), host().state.seen->events[at]);
    print(host().state.seen->divergence);
    if (ended != cudaSuccess && earlier_ == cudaSuccess)
      fprintf(stderr, PARCHECK_HEADLINE "the kernel died: %s\n" PARCHECK_FRAME "%s:%d\n", "crash",
              cudaGetErrorString(ended), file_, line_);
    if (ended == cudaSuccess && watches("uncovered")) printTail();
  }

private:
  static void print(Divergence& divergence) {
    if (divergence.seen != 1) return;
    divergence.seen = 2;
    if (divergence.otherLine != divergence.line)
      fprintf(stderr, PARCHECK_HEADLINE "threads of block %llu met at different barriers, on lines %u and %u",
              "divergence", divergence.block, divergence.line, divergence.otherLine);
    else
      fprintf(stderr, PARCHECK_HEADLINE "only %u of the %u threads of block %llu came to this barrier",
              "early-exit", divergence.arrived, divergence.threads, divergence.block);
    fprintf(stderr, "\n" PARCHECK_FRAME "%s:%u\n", divergence.file, divergence.line);
  }

  static void print(Fault fault, Event& event) {
    if (event.seen != 1) return;
    event.seen = 2;
    cudaPointerAttributes memory;
    if (fault == HostAccess && cudaPointerGetAttributes(&memory, (void*)event.extent) == cudaSuccess &&
        memory.type != cudaMemoryTypeUnregistered)
      return;
    // The probes do not see what two stores hold, so such a pair only bears out a finding.
    const char* const kinds[] = {"overrun", "overrun", "race", "same-value", "read-of-atomic", "host-access"};
    const char* const verbs[] = {"read", "wrote", "atomically updated"};
    const bool isRace = fault == Race || fault == TwoStores || fault == ReadOfAtomic;
    fprintf(stderr, PARCHECK_HEADLINE "thread %u of block %u ", kinds[fault],
            (unsigned)event.access.by.thread, (unsigned)event.access.by.block);
    if (fault == Overrun)
      fprintf(stderr, "%s element %lld of a buffer, which holds %lld elements of %u byte%s",
              verbs[event.mode], event.element, event.extent, event.size, event.size == 1 ? "" : "s");
    if (fault == Index) fprintf(stderr, "used index %lld of an array of %lld", event.element, event.extent);
    if (fault == HostAccess) fprintf(stderr, "used an address in the host's memory");
    if (isRace)
      fprintf(stderr, "%s what thread %u of block %u %s, with no barrier for both in between",
              verbs[event.mode], (unsigned)event.other.by.thread, (unsigned)event.other.by.block,
              verbs[event.otherMode]);
    fprintf(stderr, "\n" PARCHECK_FRAME "%s\n", sites[event.access.by.site]);
    if (isRace) fprintf(stderr, "  and\n" PARCHECK_FRAME "%s\n", sites[event.other.by.site]);
  }

  void printTail() const {
    const State& now = host().state;
    struct {
      Word reach[2][maxBuffers];
      unsigned elementBytes[maxBuffers];
    } used;
    cudaMemcpy(&used, now.scratch, sizeof used, cudaMemcpyDeviceToHost);
    for (int writes = 1; writes >= 0; --writes)
      for (unsigned i = 0; i < now.bufferCount; ++i) {
        const Word reach = used.reach[writes][i], size = used.elementBytes[i];
        if (reach == 0 || reach >= now.buffers[i].bytes || (!writes && used.reach[1][i])) continue;
        fprintf(stderr,
                PARCHECK_HEADLINE
                "the launch never %s elements %llu to %llu, the end of a buffer\n" PARCHECK_FRAME "%s:%d\n",
                "uncovered", writes ? "wrote" : "read", reach / size, now.buffers[i].bytes / size - 1, file_,
                line_);
        return;
      }
  }

  const char* file_;
  int line_;
  cudaError_t earlier_;
};

} // namespace __parcheck

// The linker sends the program's calls here.
extern "C" {
__attribute__((weak)) cudaError_t __wrap_cudaMalloc(void** pointer, size_t bytes) {
  return __parcheck::guarded(pointer, bytes, [&](size_t all) { return __real_cudaMalloc(pointer, all); });
}

__attribute__((weak)) cudaError_t __wrap_cudaMallocManaged(void** pointer, size_t bytes, unsigned flags) {
  return __parcheck::guarded(pointer, bytes,
                             [&](size_t all) { return __real_cudaMallocManaged(pointer, all, flags); });
}

__attribute__((weak)) cudaError_t __wrap_cudaFree(void* pointer) {
  __parcheck::State& now = __parcheck::host().state;
  for (unsigned i = 0; i < now.bufferCount; ++i) {
    if (now.buffers[i].start != (__parcheck::Word)pointer) continue;
    now.buffers[i] = now.buffers[--now.bufferCount];
    return __real_cudaFree((char*)pointer - __parcheck::guardBytes);
  }
  return __real_cudaFree(pointer);
}
}

#define __syncthreads() __parcheck::barrier(__FILE__, __LINE__)
#define PARCHECK_LAUNCH(grid, block, shared, ...)                                                            \
  __parcheck::Launch(__FILE__, __LINE__) ? void() : __VA_ARGS__<<<grid, block, shared>>>
