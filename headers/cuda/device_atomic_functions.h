// Atomic operations. They are templates, so that a program's own overload for a type never clashes.
#pragma once

#include "parcheck/hooks.h"
#include "parcheck/scoped_atomics.h"

#define PARCHECK_ATOMIC_IN_SCOPE(name, result, ...)                                                          \
  template <class T> PARCHECK_DEVICE T name(T* address, __VA_ARGS__) {                                       \
    T old;                                                                                                   \
    __parcheck::atomic(address, sizeof(T));                                                                  \
    __parcheck::copyUnseen(&old, address, sizeof(T));                                                        \
    const T next = result;                                                                                   \
    __parcheck::copyUnseen(address, &next, sizeof(T));                                                       \
    return old;                                                                                              \
  }
#define PARCHECK_OPERAND(name) typename __parcheck::Same<T>::type name
#define PARCHECK_ATOMIC(name, ...)                                                                           \
  PARCHECK_ATOMIC_IN_SCOPE(name, __VA_ARGS__)                                                                \
  PARCHECK_ATOMIC_IN_SCOPE(name##_block, __VA_ARGS__)                                                        \
  PARCHECK_ATOMIC_IN_SCOPE(name##_system, __VA_ARGS__)

PARCHECK_ATOMIC(atomicAdd, old + value, PARCHECK_OPERAND(value))
PARCHECK_ATOMIC(atomicSub, old - value, PARCHECK_OPERAND(value))
PARCHECK_ATOMIC(atomicExch, value, PARCHECK_OPERAND(value))
PARCHECK_ATOMIC(atomicMin, value < old ? value : old, PARCHECK_OPERAND(value))
PARCHECK_ATOMIC(atomicMax, old < value ? value : old, PARCHECK_OPERAND(value))
PARCHECK_ATOMIC(atomicAnd, old& value, PARCHECK_OPERAND(value))
PARCHECK_ATOMIC(atomicOr, old | value, PARCHECK_OPERAND(value))
PARCHECK_ATOMIC(atomicXor, old ^ value, PARCHECK_OPERAND(value))
PARCHECK_ATOMIC(atomicInc, old >= limit ? 0 : old + 1, PARCHECK_OPERAND(limit))
PARCHECK_ATOMIC(atomicDec, old == 0 || old > limit ? limit : old - 1, PARCHECK_OPERAND(limit))
PARCHECK_ATOMIC(atomicCAS, old == compare ? value : old, PARCHECK_OPERAND(compare), PARCHECK_OPERAND(value))

#undef PARCHECK_ATOMIC
#undef PARCHECK_OPERAND
#undef PARCHECK_ATOMIC_IN_SCOPE
