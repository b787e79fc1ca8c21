// What the intrinsics ask of the emulator. Where code is only parsed, these stay undefined.
#pragma once

#include "../device_launch_parameters.h"

namespace __parcheck {

/// Waits for the block, and counts the threads whose predicate holds.
__device__ int syncBlock(int predicate);
__device__ void syncGrid();
/// Waits for the `size` threads of the caller's tile, which is wider than a warp.
__device__ void syncTile(unsigned size);
/// Waits for the lanes of `mask`, and returns the value that lane `source` brought.
__device__ unsigned long long shuffle(unsigned mask, unsigned long long value, unsigned source);
/// Waits for the lanes of `mask`, and returns those that brought `wanted`.
__device__ unsigned match(unsigned mask, unsigned long long value, unsigned long long wanted);
__device__ unsigned activeLanes();
__device__ void fence();
__device__ void yield();
/// Announces the atomic operation that follows, which nothing interrupts.
__device__ void atomic(const void* address, unsigned bytes);
__device__ unsigned rankInBlock();
/// Copies without the emulator seeing an access.
__device__ void copyUnseen(void* to, const void* from, unsigned bytes);

PARCHECK_DEVICE unsigned lane() { return rankInBlock() % 32; }

} // namespace __parcheck
