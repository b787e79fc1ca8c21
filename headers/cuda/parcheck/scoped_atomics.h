// nvcc's built-in __nv_atomic functions, in terms of older ones. They are macros, so that each access stays
// on the user's line. The analysis takes no account of memory orders.
#pragma once

// Some toolkits declare these as enumerators, and others not at all.
#define __NV_ATOMIC_RELAXED 0
#define __NV_ATOMIC_CONSUME 1
#define __NV_ATOMIC_ACQUIRE 2
#define __NV_ATOMIC_RELEASE 3
#define __NV_ATOMIC_ACQ_REL 4
#define __NV_ATOMIC_SEQ_CST 5
#define __NV_THREAD_SCOPE_THREAD 0
#define __NV_THREAD_SCOPE_BLOCK 1
#define __NV_THREAD_SCOPE_CLUSTER 2
#define __NV_THREAD_SCOPE_DEVICE 3
#define __NV_THREAD_SCOPE_SYSTEM 4

namespace __parcheck {
template <int Order, int Scope = __NV_THREAD_SCOPE_SYSTEM> struct Atomic {
  static_assert(Scope != __NV_THREAD_SCOPE_THREAD && Scope != __NV_THREAD_SCOPE_CLUSTER,
                "parcheck has no model of atomics with the scope of a thread or a cluster");
  enum { inBlock = Scope == __NV_THREAD_SCOPE_BLOCK };
};
} // namespace __parcheck

#define PARCHECK_SCOPED(name, address, value, ...)                                                           \
  (__parcheck::Atomic<__VA_ARGS__>::inBlock ? name##_block(address, value) : name(address, value))
#define __nv_atomic_exchange_n(...) PARCHECK_SCOPED(atomicExch, __VA_ARGS__)
#define __nv_atomic_fetch_add(...) PARCHECK_SCOPED(atomicAdd, __VA_ARGS__)
#define __nv_atomic_fetch_sub(...) PARCHECK_SCOPED(atomicSub, __VA_ARGS__)
#define __nv_atomic_fetch_and(...) PARCHECK_SCOPED(atomicAnd, __VA_ARGS__)
#define __nv_atomic_fetch_or(...) PARCHECK_SCOPED(atomicOr, __VA_ARGS__)
#define __nv_atomic_fetch_xor(...) PARCHECK_SCOPED(atomicXor, __VA_ARGS__)
#define __nv_atomic_fetch_min(...) PARCHECK_SCOPED(atomicMin, __VA_ARGS__)
#define __nv_atomic_fetch_max(...) PARCHECK_SCOPED(atomicMax, __VA_ARGS__)
#define __nv_atomic_store_n (void)__nv_atomic_exchange_n
#define __nv_atomic_add (void)__nv_atomic_fetch_add
#define __nv_atomic_sub (void)__nv_atomic_fetch_sub
#define __nv_atomic_and (void)__nv_atomic_fetch_and
#define __nv_atomic_or (void)__nv_atomic_fetch_or
#define __nv_atomic_xor (void)__nv_atomic_fetch_xor
#define __nv_atomic_min (void)__nv_atomic_fetch_min
#define __nv_atomic_max (void)__nv_atomic_fetch_max
#define __nv_atomic_load_n(address, ...) __atomic_load_n(address, __ATOMIC_SEQ_CST)
#define __nv_atomic_thread_fence(...) __threadfence()
