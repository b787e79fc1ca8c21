// CUDA's qualifiers: Clang's attributes where the code is parsed as CUDA, and plain C++ in the emulator.
#pragma once

#ifndef __cplusplus
#error "a C file that calls CUDA needs the CUDA Toolkit's headers; CUDA_HOME can name the toolkit"
#endif

#ifndef __CUDACC__
#define __CUDACC__ 1
#endif
#define CUDART_VERSION 12090
#define CUDA_VERSION 12090
#ifndef __CUDACC_VER_MAJOR__
#define __CUDACC_VER_MAJOR__ 12
#define __CUDACC_VER_MINOR__ 9
#define __CUDACC_VER_BUILD__ 0
#endif
// Libraries test these to learn which of the toolkit's headers are in scope.
#define __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_API_H__
#define __DRIVER_TYPES_H__
#define __VECTOR_TYPES_H__

#ifdef __CUDA__
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __managed__ __attribute__((device))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#define PARCHECK_INLINE inline
#define PARCHECK_BUILTIN extern const __device__
#else
#define __host__
#define __device__
#define __global__
// The harness turns each shared variable into a static reference. The section tells the emulator that the
// reference is not the host's memory.
#define __shared__ __attribute__((section("parcheck_own")))
#define __constant__
#define __managed__
#define __launch_bounds__(...)
// Without debug information of its own, an intrinsic's work is put down to the line that calls it.
#define PARCHECK_INLINE inline __attribute__((always_inline, nodebug))
#define PARCHECK_BUILTIN extern
#endif

#define __forceinline__ __inline__ __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)
#define __grid_constant__
#define __maxnreg__(registers)
#define __cluster_dims__(...)
#define CUDART_CB
#define CUDARTAPI

#define PARCHECK_DEVICE PARCHECK_INLINE __device__
#define PARCHECK_ANYWHERE PARCHECK_INLINE __host__ __device__

namespace __parcheck {
/// Keeps a parameter out of template argument deduction.
template <class T> struct Same {
  typedef T type;
};

template <class To, class From> PARCHECK_ANYWHERE To bitsAs(From from) {
  To to = To();
  __builtin_memcpy(&to, &from, sizeof to < sizeof from ? sizeof to : sizeof from);
  return to;
}
} // namespace __parcheck
