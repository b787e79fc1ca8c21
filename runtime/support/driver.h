// What a generated driver needs: data for its buffers. PARCHECK_DATA chooses among a few kinds, since a
// witness says nothing of contents and a fault may hide behind a test on them.
#pragma once

#include "fault.h"

#include <stdlib.h>
#ifdef __cplusplus
#include <new>
#endif
#ifdef PARCHECK_MPI
#include <mpi.h>
#endif

static int parcheck_data;

#ifdef PARCHECK_MPI
static void parcheck_finish(void) { MPI_Finalize(); }
#endif

static inline void parcheck_start(void) {
#ifdef PARCHECK_MPI
  int provided = 0;
  MPI_Init_thread(NULL, NULL, MPI_THREAD_MULTIPLE, &provided);
  atexit(parcheck_finish);
#endif
  const char* text = getenv("PARCHECK_DATA");
  parcheck_data = text ? (int)strtol(text, NULL, 10) : 0;
}

/// A witness's size, or PARCHECK_SIZE.
static inline long parcheck_size(long least) {
  const char* text = getenv("PARCHECK_SIZE");
  return text ? strtol(text, NULL, 10) : least;
}

/// Small enough to serve as an index: with repeats, ascending, all zero, all one, or in no order.
static inline long parcheck_integer(long at) {
  switch (parcheck_data) {
  case 0: return at / 2 % 8;
  case 1: return at % 128;
  case 2: return 0;
  case 3: return 1;
  default: return (at * 7 + 5) % 11;
  }
}

/// Small, whole, negative, large, or of both signs with zeros among them.
static inline double parcheck_real(long at) {
  const double scale[] = {0.5, 1, -1, 1000};
  return parcheck_data < 4 ? scale[parcheck_data] * (double)(1 + at % 7) : (double)(parcheck_integer(at) - 5);
}

#ifdef __CUDACC__
/// Memory that the host can fill and the device can use. On a real device it is pinned host memory, since
/// too much managed memory can hang the card.
static inline void* parcheck_shared_with_device(size_t bytes) {
  void* memory = NULL;
#ifdef __NVCC__
  const size_t mostBytes = (size_t)4 << 30;
  const auto pin = [&](size_t all) { return cudaHostAlloc(&memory, all, cudaHostAllocMapped); };
  const bool given = bytes <= mostBytes && __parcheck::guarded(&memory, bytes, pin) == cudaSuccess;
#else
  const bool given = cudaMallocManaged(&memory, bytes ? bytes : 1) == cudaSuccess;
#endif
  if (!given) {
    fprintf(stderr,
            PARCHECK_HEADLINE "the witness needs a buffer of %zu bytes, which the device cannot give\n",
            "unsupported", bytes);
    exit(125);
  }
  return memory;
}
#endif
