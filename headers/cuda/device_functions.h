// Barriers, warp collectives, cache hints and integer intrinsics.
#pragma once

#include "math_functions.h"
#include "parcheck/hooks.h"

#ifdef __CUDA__
__device__ void __syncthreads(); // Clang knows it as a builtin, which may not be defined.
#else
PARCHECK_DEVICE void __syncthreads() { __parcheck::syncBlock(0); }
#endif
PARCHECK_DEVICE int __syncthreads_count(int predicate) { return __parcheck::syncBlock(predicate); }
PARCHECK_DEVICE int __syncthreads_or(int predicate) { return __parcheck::syncBlock(predicate) != 0; }
PARCHECK_DEVICE int __syncthreads_and(int predicate) { return __parcheck::syncBlock(!predicate) == 0; }
PARCHECK_DEVICE void __syncwarp(unsigned mask = ~0u) { __parcheck::match(mask, 0, 0); }
PARCHECK_DEVICE void __threadfence() { __parcheck::fence(); }
PARCHECK_DEVICE void __threadfence_block() { __parcheck::fence(); }
PARCHECK_DEVICE void __threadfence_system() { __parcheck::fence(); }
PARCHECK_DEVICE void __nanosleep(unsigned) { __parcheck::yield(); }
__attribute__((noreturn)) PARCHECK_DEVICE void __trap() { __builtin_trap(); }
PARCHECK_DEVICE void __brkpt() {}
PARCHECK_DEVICE long long clock64() { return clock(); }

PARCHECK_DEVICE unsigned __activemask() { return __parcheck::activeLanes(); }
PARCHECK_DEVICE unsigned __ballot_sync(unsigned mask, int predicate) {
  return __parcheck::match(mask, predicate != 0, 1);
}
PARCHECK_DEVICE int __any_sync(unsigned mask, int predicate) { return __ballot_sync(mask, predicate) != 0; }
PARCHECK_DEVICE int __all_sync(unsigned mask, int predicate) { return __ballot_sync(mask, !predicate) == 0; }
PARCHECK_DEVICE int __uni_sync(unsigned mask, int predicate) {
  return __parcheck::match(mask, predicate != 0, !predicate) == 0;
}
PARCHECK_DEVICE unsigned __ballot(int predicate) { return __ballot_sync(__activemask(), predicate); }
PARCHECK_DEVICE int __any(int predicate) { return __any_sync(__activemask(), predicate); }
PARCHECK_DEVICE int __all(int predicate) { return __all_sync(__activemask(), predicate); }
template <class T> PARCHECK_DEVICE unsigned __match_any_sync(unsigned mask, T value) {
  const unsigned long long bits = __parcheck::bitsAs<unsigned long long>(value);
  return __parcheck::match(mask, bits, bits);
}
template <class T> PARCHECK_DEVICE unsigned __match_all_sync(unsigned mask, T value, int* same) {
  *same = __match_any_sync(mask, value) == mask;
  return *same ? mask : 0;
}

namespace __parcheck {
template <class T> PARCHECK_DEVICE T fromLane(unsigned mask, T value, unsigned source) {
  unsigned long long words[(sizeof(T) + 7) / 8] = {};
  __builtin_memcpy(words, &value, sizeof(T));
  for (unsigned long long& word : words) word = shuffle(mask, word, source);
  __builtin_memcpy((void*)&value, words, sizeof(T));
  return value;
}

/// Combines, in lane order, the values of those lanes of `mask` that are also in `taken`.
template <class T, class Combine>
PARCHECK_DEVICE T fold(unsigned mask, unsigned taken, T value, Combine combine) {
  T total = T();
  bool first = true;
  for (unsigned source = 0; source < 32; ++source) {
    if (!(mask >> source & 1)) continue;
    const T next = fromLane(mask, value, source);
    if (!(taken >> source & 1)) continue;
    total = first ? next : combine(total, next);
    first = false;
  }
  return total;
}
} // namespace __parcheck

// `at` is the caller's place in its segment of `width` lanes; a source outside the segment means the caller.
#define PARCHECK_SHUFFLE(name, Operand, place)                                                               \
  template <class T>                                                                                         \
  PARCHECK_DEVICE T name##_sync(unsigned mask, T value, Operand operand, int width = 32) {                   \
    const unsigned lane = __parcheck::lane(), at = lane % width, source = place;                             \
    return __parcheck::fromLane(mask, value, source < (unsigned)width ? lane - at + source : lane);          \
  }                                                                                                          \
  template <class T> PARCHECK_DEVICE T name(T value, Operand operand, int width = 32) {                      \
    return name##_sync(__activemask(), value, operand, width);                                               \
  }
PARCHECK_SHUFFLE(__shfl, int, (unsigned)operand % width)
PARCHECK_SHUFFLE(__shfl_up, unsigned, at - operand)
PARCHECK_SHUFFLE(__shfl_down, unsigned, at + operand)
PARCHECK_SHUFFLE(__shfl_xor, int, at ^ operand)
#undef PARCHECK_SHUFFLE

#define PARCHECK_REDUCE(name, result)                                                                        \
  template <class T> PARCHECK_DEVICE T __reduce_##name##_sync(unsigned mask, T value) {                      \
    return __parcheck::fold(mask, mask, value, [](T a, T b) -> T { return result; });                        \
  }
PARCHECK_REDUCE(add, a + b)
PARCHECK_REDUCE(min, a < b ? a : b)
PARCHECK_REDUCE(max, a < b ? b : a)
PARCHECK_REDUCE(and, a& b)
PARCHECK_REDUCE(or, a | b)
PARCHECK_REDUCE(xor, a ^ b)
#undef PARCHECK_REDUCE

template <class T> PARCHECK_DEVICE T __ldg(const T* address) { return *address; }
template <class T> PARCHECK_DEVICE T __ldca(const T* address) { return *address; }
template <class T> PARCHECK_DEVICE T __ldcg(const T* address) { return *address; }
template <class T> PARCHECK_DEVICE T __ldcs(const T* address) { return *address; }
template <class T> PARCHECK_DEVICE T __ldcv(const T* address) { return *address; }
template <class T> PARCHECK_DEVICE T __ldlu(const T* address) { return *address; }
template <class T> PARCHECK_DEVICE void __stcg(T* address, typename __parcheck::Same<T>::type value) {
  *address = value;
}
template <class T> PARCHECK_DEVICE void __stcs(T* address, typename __parcheck::Same<T>::type value) {
  *address = value;
}
template <class T> PARCHECK_DEVICE void __stwb(T* address, typename __parcheck::Same<T>::type value) {
  *address = value;
}
template <class T> PARCHECK_DEVICE void __stwt(T* address, typename __parcheck::Same<T>::type value) {
  *address = value;
}
__device__ size_t __cvta_generic_to_shared(const void*);
__device__ unsigned __isShared(const void*), __isGlobal(const void*);

PARCHECK_DEVICE int __popc(unsigned x) { return __builtin_popcount(x); }
PARCHECK_DEVICE int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
PARCHECK_DEVICE int __clz(int x) { return x ? __builtin_clz(x) : 32; }
PARCHECK_DEVICE int __clzll(long long x) { return x ? __builtin_clzll(x) : 64; }
PARCHECK_DEVICE int __ffs(int x) { return __builtin_ffs(x); }
PARCHECK_DEVICE int __ffsll(long long x) { return __builtin_ffsll(x); }
PARCHECK_DEVICE unsigned __brev(unsigned x) { return __builtin_bitreverse32(x); }
PARCHECK_DEVICE unsigned long long __brevll(unsigned long long x) { return __builtin_bitreverse64(x); }
PARCHECK_DEVICE int __mul24(int a, int b) { return (int)((long long)(a << 8 >> 8) * (b << 8 >> 8)); }
PARCHECK_DEVICE unsigned __umul24(unsigned a, unsigned b) { return (a & 0xffffff) * (b & 0xffffff); }
PARCHECK_DEVICE int __mulhi(int a, int b) { return (int)((long long)a * b >> 32); }
PARCHECK_DEVICE unsigned __umulhi(unsigned a, unsigned b) {
  return (unsigned)((unsigned long long)a * b >> 32);
}
PARCHECK_DEVICE long long __mul64hi(long long a, long long b) { return (long long)((__int128)a * b >> 64); }
PARCHECK_DEVICE unsigned long long __umul64hi(unsigned long long a, unsigned long long b) {
  return (unsigned long long)((unsigned __int128)a * b >> 64);
}
PARCHECK_DEVICE int __hadd(int a, int b) { return (int)(((long long)a + b) >> 1); }
PARCHECK_DEVICE int __rhadd(int a, int b) { return (int)(((long long)a + b + 1) >> 1); }
PARCHECK_DEVICE unsigned __sad(int a, int b, unsigned c) {
  return (a < b ? (unsigned)b - a : (unsigned)a - b) + c;
}
PARCHECK_DEVICE unsigned __usad(unsigned a, unsigned b, unsigned c) { return (a < b ? b - a : a - b) + c; }
PARCHECK_DEVICE unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
  return (unsigned)(((unsigned long long)high << 32 | low) << (shift & 31) >> 32);
}
PARCHECK_DEVICE unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
  return (unsigned)(((unsigned long long)high << 32 | low) >> (shift & 31));
}
PARCHECK_DEVICE unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
  unsigned result = 0;
  for (int i = 0; i < 4; ++i)
    result |= (unsigned)(((unsigned long long)high << 32 | low) >> 8 * (selector >> 4 * i & 7) & 255)
              << 8 * i;
  return result;
}
PARCHECK_DEVICE int __dp4a(int a, int b, int sum) {
  for (int shift = 0; shift < 32; shift += 8) sum += (signed char)(a >> shift) * (signed char)(b >> shift);
  return sum;
}

PARCHECK_DEVICE int __float_as_int(float x) { return __parcheck::bitsAs<int>(x); }
PARCHECK_DEVICE unsigned __float_as_uint(float x) { return __parcheck::bitsAs<unsigned>(x); }
PARCHECK_DEVICE float __int_as_float(int x) { return __parcheck::bitsAs<float>(x); }
PARCHECK_DEVICE float __uint_as_float(unsigned x) { return __parcheck::bitsAs<float>(x); }
PARCHECK_DEVICE long long __double_as_longlong(double x) { return __parcheck::bitsAs<long long>(x); }
PARCHECK_DEVICE double __longlong_as_double(long long x) { return __parcheck::bitsAs<double>(x); }
PARCHECK_DEVICE int __double2loint(double x) { return (int)__double_as_longlong(x); }
PARCHECK_DEVICE int __double2hiint(double x) { return (int)(__double_as_longlong(x) >> 32); }
PARCHECK_DEVICE double __hiloint2double(int high, int low) {
  return __parcheck::bitsAs<double>((unsigned long long)high << 32 | (unsigned)low);
}
