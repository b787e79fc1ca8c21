// The emulated device. CUDA's API and the compiler's instrumentation pass no context, so there is one.
#pragma once

#include "monitor.h"

#include <mutex>

namespace __parcheck {

/// The most that any current device allows.
struct Limits {
  static constexpr unsigned threadsPerBlock = 1024;
  static constexpr dim3 block{1024, 1024, 64};
  static constexpr dim3 grid{0x7fffffff, 65535, 65535};
  static constexpr std::size_t sharedBytes = std::size_t{48} << 10;
  static constexpr std::size_t optInSharedBytes = std::size_t{227} << 10;
};

void runThreads();

struct Device {
  Reporter reporter;
  Memory memory;
  Fibers fibers{runThreads};
  Monitor monitor{reporter, fibers};
  std::recursive_mutex mutex; ///< Host threads take turns.

  Buffer* dynamicShared = memory.allocate(Limits::optInSharedBytes, Buffer::Space::Shared);
  std::size_t sharedAllowance = Limits::sharedBytes;
  std::unordered_map<const void*, void (*)(const void*, void**)> kernels;

  // The kernel that is running.
  const void* closure = nullptr;
  std::size_t closureBytes = 0;
  void (*call)(void*) = nullptr;
  unsigned accesses = 0;

  const bool watchesHost = Reporter::watches("host-access");
};

/// It is never destroyed, since the program's own destructors may still free device memory.
inline Device& device() {
  static auto* const only = new Device;
  return *only;
}

/// Also keeps an error for cudaGetLastError.
cudaError_t fail(cudaError_t error);

} // namespace __parcheck
