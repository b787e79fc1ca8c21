// What the harness adds to a CUDA program's text so that it builds as C++ and runs in the emulator.
#pragma once

#include <cuda_runtime.h>

namespace __parcheck {

void configure(dim3 grid, dim3 block, size_t sharedBytes);
/// Runs a copy of `closure` for each thread of the launch that was configured last.
void runGrid(const void* closure, size_t bytes, void (*call)(void* copy));
void* declareShared(const char* name, size_t bytes);
void* dynamicShared(const char* name);
bool declareGlobal(const char* name, const volatile void* address, size_t bytes);
void declareKernel(const void* kernel, void (*call)(const void* kernel, void** arguments));

/// `kernel<<<grid, block>>>(...)` becomes `launch(grid, block) ? void() : kernel(...)`, which leaves
/// overloads, conversions and the evaluation of arguments to the compiler.
PARCHECK_INLINE bool launch(dim3 grid, dim3 block, size_t sharedBytes = 0,
                            cudaStream_t /*stream*/ = nullptr) {
  configure(grid, block, sharedBytes);
  return false;
}

/// A kernel's body becomes a closure over its parameters.
template <class Body> void forEachThread(Body body) {
  runGrid(&body, sizeof body, [](void* copy) { (*static_cast<Body*>(copy))(); });
}

/// `__shared__ T name[N]` becomes `static T (&name)[N] = Shared{"name"}`.
struct Shared {
  const char* name;
  template <class T> operator T&() const { return *static_cast<T*>(declareShared(name, sizeof(T))); }
};

struct DynamicShared {
  const char* name;
  template <class T> operator T&() const { return *static_cast<T*>(dynamicShared(name)); }
};

template <class Index, Index... Indices> struct Unpacker {
  template <class... Parameters> static void call(const void* kernel, void** arguments) {
    ((void (*)(Parameters...))kernel)(*static_cast<Parameters*>(arguments[Indices])...);
  }
};

/// Notes a kernel's parameter types before cudaLaunchKernel's `void*` loses them.
template <class... Parameters> auto typed(void (*kernel)(Parameters...)) -> decltype(kernel) {
  declareKernel((const void*)kernel,
                __make_integer_seq<Unpacker, size_t, sizeof...(Parameters)>::template call<Parameters...>);
  return kernel;
}
inline const void* typed(const void* kernel) { return kernel; }

} // namespace __parcheck

#define PARCHECK_LAUNCH(grid, block, shared, ...)                                                            \
  __parcheck::launch(grid, block, shared) ? void() : __VA_ARGS__
