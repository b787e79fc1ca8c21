// Comes before a CUDA file that is parsed with the toolkit's headers: Clang's view of them, and what nvcc has
// besides. Declarations are enough, since the analysis knows the library by name.
#pragma once
#pragma clang system_header

// A failed assert ends the thread, which Clang's own declaration does not say.
extern "C" {
__attribute__((device, noreturn)) static inline void __assert_fail(const char*, const char*, unsigned,
                                                                   const char*);
}

#include <__clang_cuda_runtime_wrapper.h>

#define __CUDACC_VER_MAJOR__ (CUDA_VERSION / 1000)
#define __CUDACC_VER_MINOR__ (CUDA_VERSION % 1000 / 10)
#define __CUDACC_VER_BUILD__ 0

// On the host too.
#define PARCHECK_EXTREMES(Result, A, B)                                                                      \
  Result min(A, B);                                                                                          \
  Result max(A, B);
#define PARCHECK_INTEGER_EXTREMES(T)                                                                         \
  PARCHECK_EXTREMES(T, T, T)                                                                                 \
  PARCHECK_EXTREMES(unsigned T, unsigned T, unsigned T)                                                      \
  PARCHECK_EXTREMES(unsigned T, T, unsigned T) PARCHECK_EXTREMES(unsigned T, unsigned T, T)
PARCHECK_INTEGER_EXTREMES(int)
PARCHECK_INTEGER_EXTREMES(long)
PARCHECK_INTEGER_EXTREMES(long long)
PARCHECK_EXTREMES(float, float, float)
PARCHECK_EXTREMES(double, double, double)
PARCHECK_EXTREMES(double, float, double)
PARCHECK_EXTREMES(double, double, float)
#undef PARCHECK_INTEGER_EXTREMES
#undef PARCHECK_EXTREMES

#include <math.h>

// Loads and stores with a cache hint. The toolkit's overloads for half precision are preferred to these.
namespace __parcheck {
template <class T> struct Same {
  typedef T type;
};
} // namespace __parcheck
template <class T> __device__ T __ldca(const T*);
template <class T> __device__ T __ldcg(const T*);
template <class T> __device__ T __ldcs(const T*);
template <class T> __device__ T __ldcv(const T*);
template <class T> __device__ T __ldlu(const T*);
template <class T> __device__ void __stcg(T*, typename __parcheck::Same<T>::type);
template <class T> __device__ void __stcs(T*, typename __parcheck::Same<T>::type);
template <class T> __device__ void __stwb(T*, typename __parcheck::Same<T>::type);
template <class T> __device__ void __stwt(T*, typename __parcheck::Same<T>::type);

#if CUDA_VERSION >= 13000
extern "C" cudaError_t cudaThreadSynchronize(), cudaThreadExit();
#endif

#include "../cuda/parcheck/scoped_atomics.h"

// Users guard kernels with __NVCC__. The toolkit's C++ libraries must learn first that this is Clang.
#if __has_include(<cuda/__cccl_config>)
#include <cuda/__cccl_config>
#endif
#if __has_include(<nv/target>) && __cplusplus >= 201103L
#include <nv/target>
#endif
#define __NVCC__ 1
