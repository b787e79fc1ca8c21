// The C library as device code sees it, and the mathematics that CUDA adds to it.
#pragma once

#include "parcheck/qualifiers.h"

// nvcc includes these headers in every file, and lets device code call much of what they declare.
#ifdef __CUDA__
#include <cstddef> // The C++ library's configuration, whose own functions must stay on the host.
#pragma clang force_cuda_host_device begin
#define _GLIBCXX_INCLUDE_NEXT_C_HEADERS
#include <math.h>
#undef _GLIBCXX_INCLUDE_NEXT_C_HEADERS
#endif
#include <assert.h>
#include <cstdlib>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#ifdef __CUDA__
#pragma clang force_cuda_host_device end
#endif
#include <math.h>
#include <stdlib.h>

#ifdef __CUDA__
// The C++ library's other overloads are constexpr, which makes them callable on the device already.
__device__ float frexp(float, int*);
__device__ float modf(float, float*);
#endif

#define PARCHECK_MIN_MAX(R, A, B)                                                                            \
  PARCHECK_ANYWHERE R min(A a, B b) { return (R)b < (R)a ? b : a; }                                          \
  PARCHECK_ANYWHERE R max(A a, B b) { return (R)a < (R)b ? b : a; }
#define PARCHECK_INTEGER_MIN_MAX(T)                                                                          \
  PARCHECK_MIN_MAX(T, T, T)                                                                                  \
  PARCHECK_MIN_MAX(unsigned T, unsigned T, unsigned T)                                                       \
  PARCHECK_MIN_MAX(unsigned T, T, unsigned T)                                                                \
  PARCHECK_MIN_MAX(unsigned T, unsigned T, T)
PARCHECK_INTEGER_MIN_MAX(int)
PARCHECK_INTEGER_MIN_MAX(long)
PARCHECK_INTEGER_MIN_MAX(long long)
PARCHECK_MIN_MAX(float, float, float)
PARCHECK_MIN_MAX(double, double, double)
PARCHECK_MIN_MAX(double, float, double)
PARCHECK_MIN_MAX(double, double, float)
#undef PARCHECK_INTEGER_MIN_MAX
#undef PARCHECK_MIN_MAX
PARCHECK_ANYWHERE unsigned umin(unsigned a, unsigned b) { return min(a, b); }
PARCHECK_ANYWHERE unsigned umax(unsigned a, unsigned b) { return max(a, b); }
PARCHECK_ANYWHERE long long llmin(long long a, long long b) { return min(a, b); }
PARCHECK_ANYWHERE long long llmax(long long a, long long b) { return max(a, b); }
PARCHECK_ANYWHERE unsigned long long ullmin(unsigned long long a, unsigned long long b) { return min(a, b); }
PARCHECK_ANYWHERE unsigned long long ullmax(unsigned long long a, unsigned long long b) { return max(a, b); }

#define PARCHECK_REAL(name, value)                                                                           \
  PARCHECK_ANYWHERE double name(double x) { return value; }                                                  \
  PARCHECK_ANYWHERE float name(float x) { return (float)name((double)x); }                                   \
  PARCHECK_ANYWHERE float name##f(float x) { return name(x); }
// C23 took over some of CUDA's names.
#if !__GLIBC_PREREQ(2, 42)
PARCHECK_REAL(rsqrt, 1 / sqrt(x))
#endif
#if !__GLIBC_PREREQ(2, 41)
PARCHECK_REAL(sinpi, sin(M_PI* x))
PARCHECK_REAL(cospi, cos(M_PI* x))
#endif
PARCHECK_REAL(rcbrt, 1 / cbrt(x))
PARCHECK_REAL(normcdf, erfc(-x* M_SQRT1_2) / 2)
PARCHECK_REAL(erfcx, exp(x* x) * erfc(x))
#undef PARCHECK_REAL
PARCHECK_ANYWHERE void sincospi(double x, double* s, double* c) { *s = sinpi(x), *c = cospi(x); }
PARCHECK_ANYWHERE void sincospif(float x, float* s, float* c) { *s = sinpif(x), *c = cospif(x); }
PARCHECK_DEVICE float norm3df(float x, float y, float z) { return sqrtf(x * x + y * y + z * z); }
PARCHECK_DEVICE double norm3d(double x, double y, double z) { return sqrt(x * x + y * y + z * z); }
PARCHECK_DEVICE float rnorm3df(float x, float y, float z) { return 1 / norm3df(x, y, z); }
PARCHECK_DEVICE float rhypotf(float x, float y) { return 1 / hypotf(x, y); }
PARCHECK_DEVICE float fdividef(float x, float y) { return x / y; }
PARCHECK_DEVICE float __fdividef(float x, float y) { return x / y; }
PARCHECK_DEVICE float __saturatef(float x) { return fminf(fmaxf(x, 0), 1); }
PARCHECK_DEVICE float __frsqrt_rn(float x) { return rsqrtf(x); }
__host__ __device__ double erfinv(double), erfcinv(double), normcdfinv(double);
__host__ __device__ float erfinvf(float), erfcinvf(float), normcdfinvf(float);

// The C library declares these names for its own use, so they cannot be defined as functions.
#define __expf expf
#define __exp10f exp10f
#define __logf logf
#define __log2f log2f
#define __log10f log10f
#define __powf powf
#define __sinf sinf
#define __cosf cosf
#define __tanf tanf
#define __tanhf tanhf
#define __sincosf sincosf

// The emulator honours a rounding mode in conversions to integers; arithmetic rounds to nearest.
#define PARCHECK_ROUNDED(mode, round)                                                                        \
  PARCHECK_DEVICE float __fadd_##mode(float a, float b) { return a + b; }                                    \
  PARCHECK_DEVICE float __fsub_##mode(float a, float b) { return a - b; }                                    \
  PARCHECK_DEVICE float __fmul_##mode(float a, float b) { return a * b; }                                    \
  PARCHECK_DEVICE float __fdiv_##mode(float a, float b) { return a / b; }                                    \
  PARCHECK_DEVICE float __fmaf_##mode(float a, float b, float c) { return fmaf(a, b, c); }                   \
  PARCHECK_DEVICE float __frcp_##mode(float a) { return 1 / a; }                                             \
  PARCHECK_DEVICE float __fsqrt_##mode(float a) { return sqrtf(a); }                                         \
  PARCHECK_DEVICE double __dadd_##mode(double a, double b) { return a + b; }                                 \
  PARCHECK_DEVICE double __dsub_##mode(double a, double b) { return a - b; }                                 \
  PARCHECK_DEVICE double __dmul_##mode(double a, double b) { return a * b; }                                 \
  PARCHECK_DEVICE double __ddiv_##mode(double a, double b) { return a / b; }                                 \
  PARCHECK_DEVICE double __fma_##mode(double a, double b, double c) { return fma(a, b, c); }                 \
  PARCHECK_DEVICE double __drcp_##mode(double a) { return 1 / a; }                                           \
  PARCHECK_DEVICE double __dsqrt_##mode(double a) { return sqrt(a); }                                        \
  PARCHECK_DEVICE int __float2int_##mode(float a) { return (int)round(a); }                                  \
  PARCHECK_DEVICE unsigned __float2uint_##mode(float a) { return (unsigned)round(a); }                       \
  PARCHECK_DEVICE long long __float2ll_##mode(float a) { return (long long)round(a); }                       \
  PARCHECK_DEVICE int __double2int_##mode(double a) { return (int)round(a); }                                \
  PARCHECK_DEVICE unsigned __double2uint_##mode(double a) { return (unsigned)round(a); }                     \
  PARCHECK_DEVICE long long __double2ll_##mode(double a) { return (long long)round(a); }                     \
  PARCHECK_DEVICE float __double2float_##mode(double a) { return (float)a; }                                 \
  PARCHECK_DEVICE float __int2float_##mode(int a) { return (float)a; }                                       \
  PARCHECK_DEVICE float __uint2float_##mode(unsigned a) { return (float)a; }                                 \
  PARCHECK_DEVICE float __ll2float_##mode(long long a) { return (float)a; }                                  \
  PARCHECK_DEVICE double __ll2double_##mode(long long a) { return (double)a; }
PARCHECK_ROUNDED(rn, rint)
PARCHECK_ROUNDED(rz, trunc)
PARCHECK_ROUNDED(ru, ceil)
PARCHECK_ROUNDED(rd, floor)
#undef PARCHECK_ROUNDED
PARCHECK_DEVICE double __int2double_rn(int a) { return a; }
PARCHECK_DEVICE double __uint2double_rn(unsigned a) { return a; }
