// The vector types with their constructors, and dim3.
#pragma once

#include "parcheck/qualifiers.h"

#define PARCHECK_VECTORS(name, T)                                                                            \
  struct name##1 { T x; };                                                                                   \
  struct __align__(2 * sizeof(T)) name##2 { T x, y; };                                                       \
  struct name##3 { T x, y, z; };                                                                             \
  struct __align__(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; };                            \
  PARCHECK_ANYWHERE name##1 make_##name##1(T x) { return {x}; }                                              \
  PARCHECK_ANYWHERE name##2 make_##name##2(T x, T y) { return {x, y}; }                                      \
  PARCHECK_ANYWHERE name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }                              \
  PARCHECK_ANYWHERE name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }

PARCHECK_VECTORS(char, signed char)
PARCHECK_VECTORS(uchar, unsigned char)
PARCHECK_VECTORS(short, short)
PARCHECK_VECTORS(ushort, unsigned short)
PARCHECK_VECTORS(int, int)
PARCHECK_VECTORS(uint, unsigned)
PARCHECK_VECTORS(long, long)
PARCHECK_VECTORS(ulong, unsigned long)
PARCHECK_VECTORS(longlong, long long)
PARCHECK_VECTORS(ulonglong, unsigned long long)
PARCHECK_VECTORS(float, float)
PARCHECK_VECTORS(double, double)
#undef PARCHECK_VECTORS

struct dim3 {
  unsigned x, y, z;
  __host__ __device__ constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
  __host__ __device__ constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
  __host__ __device__ constexpr operator uint3() const { return uint3{x, y, z}; }
};
