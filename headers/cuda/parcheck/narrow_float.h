// What half and bfloat16 have in common: 16 bits of storage, and arithmetic by way of float.
#pragma once

#include "../cuda_runtime.h"

#define PARCHECK_NARROW_OPERATOR(T, op, name)                                                                \
  PARCHECK_ANYWHERE T operator op(T a, T b) { return T(float(a) op float(b)); }                              \
  PARCHECK_ANYWHERE T& operator op## = (T & a, T b) { return a = a op b; }                                   \
  PARCHECK_ANYWHERE T __h##name(T a, T b) { return a op b; }                                                 \
  PARCHECK_ANYWHERE T##2 operator op(T##2 a, T##2 b) { return {a.x op b.x, a.y op b.y}; }                    \
  PARCHECK_ANYWHERE T##2 & operator op## = (T##2 & a, T##2 b) { return a = a op b; }                         \
  PARCHECK_ANYWHERE T##2 __h##name##2(T##2 a, T##2 b) { return a op b; }
#define PARCHECK_NARROW_COMPARISON(T, op, name)                                                              \
  PARCHECK_ANYWHERE bool operator op(T a, T b) { return float(a) op float(b); }                              \
  PARCHECK_ANYWHERE bool __h##name(T a, T b) { return a op b; }
#define PARCHECK_NARROW_FUNCTION(T, name, value)                                                             \
  PARCHECK_ANYWHERE T h##name(T a) {                                                                         \
    const float x = a;                                                                                       \
    return T(value);                                                                                         \
  }                                                                                                          \
  PARCHECK_ANYWHERE T##2 h2##name(T##2 a) { return {h##name(a.x), h##name(a.y)}; }

// `T` is the type, `name` its part in the names of conversions, and `Format` packs and unpacks its bits.
#define PARCHECK_NARROW_FLOAT(T, name, Format)                                                               \
  struct T##_raw {                                                                                           \
    unsigned short x;                                                                                        \
  };                                                                                                         \
  struct T {                                                                                                 \
    unsigned short __bits;                                                                                   \
    T() = default;                                                                                           \
    PARCHECK_ANYWHERE T(float value) : __bits(Format::pack(value)) {}                                        \
    PARCHECK_ANYWHERE constexpr T(T##_raw raw) : __bits(raw.x) {}                                            \
    PARCHECK_ANYWHERE operator float() const { return Format::unpack(__bits); }                              \
    PARCHECK_ANYWHERE operator T##_raw() const { return {__bits}; }                                          \
  };                                                                                                         \
  struct __align__(4) T##2 {                                                                                 \
    T x, y;                                                                                                  \
    T##2() = default;                                                                                        \
    PARCHECK_ANYWHERE constexpr T##2(T x, T y) : x(x), y(y) {}                                               \
  };                                                                                                         \
  PARCHECK_NARROW_OPERATOR(T, +, add);                                                                       \
  PARCHECK_NARROW_OPERATOR(T, -, sub);                                                                       \
  PARCHECK_NARROW_OPERATOR(T, *, mul);                                                                       \
  PARCHECK_NARROW_OPERATOR(T, /, div);                                                                       \
  PARCHECK_NARROW_COMPARISON(T, ==, eq);                                                                     \
  PARCHECK_NARROW_COMPARISON(T, !=, ne);                                                                     \
  PARCHECK_NARROW_COMPARISON(T, <, lt);                                                                      \
  PARCHECK_NARROW_COMPARISON(T, <=, le);                                                                     \
  PARCHECK_NARROW_COMPARISON(T, >, gt);                                                                      \
  PARCHECK_NARROW_COMPARISON(T, >=, ge);                                                                     \
  PARCHECK_NARROW_FUNCTION(T, exp, expf(x));                                                                 \
  PARCHECK_NARROW_FUNCTION(T, log, logf(x));                                                                 \
  PARCHECK_NARROW_FUNCTION(T, sqrt, sqrtf(x));                                                               \
  PARCHECK_NARROW_FUNCTION(T, rsqrt, rsqrtf(x));                                                             \
  PARCHECK_NARROW_FUNCTION(T, sin, sinf(x));                                                                 \
  PARCHECK_NARROW_FUNCTION(T, cos, cosf(x));                                                                 \
  PARCHECK_NARROW_FUNCTION(T, rcp, 1 / x);                                                                   \
  PARCHECK_NARROW_FUNCTION(T, floor, floorf(x));                                                             \
  PARCHECK_ANYWHERE T operator-(T a) { return T(-float(a)); }                                                \
  PARCHECK_ANYWHERE T##2 operator-(T##2 a) { return {-a.x, -a.y}; }                                          \
  PARCHECK_ANYWHERE T##2 __hneg2(T##2 a) { return -a; }                                                      \
  PARCHECK_ANYWHERE T __hneg(T a) { return -a; }                                                             \
  PARCHECK_ANYWHERE T __habs(T a) { return T(fabsf(a)); }                                                    \
  PARCHECK_ANYWHERE T __hmax(T a, T b) { return T(fmaxf(a, b)); }                                            \
  PARCHECK_ANYWHERE T __hmin(T a, T b) { return T(fminf(a, b)); }                                            \
  PARCHECK_ANYWHERE T __hfma(T a, T b, T c) { return T(fmaf(a, b, c)); }                                     \
  PARCHECK_ANYWHERE bool __hisnan(T a) { return a != a; }                                                    \
  PARCHECK_ANYWHERE T##2 __h2div(T##2 a, T##2 b) { return a / b; }                                           \
  PARCHECK_ANYWHERE T##2 __hmax2(T##2 a, T##2 b) { return {__hmax(a.x, b.x), __hmax(a.y, b.y)}; }            \
  PARCHECK_ANYWHERE T##2 __hmin2(T##2 a, T##2 b) { return {__hmin(a.x, b.x), __hmin(a.y, b.y)}; }            \
  PARCHECK_ANYWHERE T##2 __hfma2(T##2 a, T##2 b, T##2 c) {                                                   \
    return {__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)};                                                   \
  }                                                                                                          \
  PARCHECK_ANYWHERE float __low2float(T##2 a) { return a.x; }                                                \
  PARCHECK_ANYWHERE float __high2float(T##2 a) { return a.y; }                                               \
  PARCHECK_ANYWHERE T __low2##name(T##2 a) { return a.x; }                                                   \
  PARCHECK_ANYWHERE T __high2##name(T##2 a) { return a.y; }                                                  \
  PARCHECK_ANYWHERE T __float2##name(float a) { return a; }                                                  \
  PARCHECK_ANYWHERE T __float2##name##_rn(float a) { return a; }                                             \
  PARCHECK_ANYWHERE T __double2##name(double a) { return (float)a; }                                         \
  PARCHECK_ANYWHERE T __int2##name##_rn(int a) { return (float)a; }                                          \
  PARCHECK_ANYWHERE float __##name##2float(T a) { return a; }                                                \
  PARCHECK_ANYWHERE int __##name##2int_rn(T a) { return (int)rintf(a); }                                     \
  PARCHECK_ANYWHERE float2 __##name##22float2(T##2 a) { return {a.x, a.y}; }                                 \
  PARCHECK_ANYWHERE T##2 __##name##2##name##2(T a) { return {a, a}; }                                        \
  PARCHECK_ANYWHERE T##2 __float2##name##2_rn(float a) { return {a, a}; }                                    \
  PARCHECK_ANYWHERE T##2 __floats2##name##2_rn(float a, float b) { return {a, b}; }                          \
  PARCHECK_ANYWHERE T##2 __float22##name##2_rn(float2 a) { return {a.x, a.y}; }                              \
  PARCHECK_ANYWHERE T##2 __halves2##name##2(T a, T b) { return {a, b}; }                                     \
  PARCHECK_ANYWHERE T##2 make_##name##2(T a, T b) { return {a, b}; }                                         \
  PARCHECK_ANYWHERE T __ushort_as_##name(unsigned short bits) { return T##_raw{bits}; }                      \
  PARCHECK_ANYWHERE T __short_as_##name(short bits) { return T##_raw{(unsigned short)bits}; }                \
  PARCHECK_ANYWHERE unsigned short __##name##_as_ushort(T a) { return a.__bits; }                            \
  PARCHECK_ANYWHERE short __##name##_as_short(T a) { return (short)a.__bits; }
