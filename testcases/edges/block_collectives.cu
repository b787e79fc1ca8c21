// CUB's collectives wait for the block, and use their storage until the next barrier.
#ifndef LIBRARY
#define LIBRARY
#include __FILE__

using Reduce = cub::BlockReduce<float, 64>;

__global__ void storage_used_again(const float *x, float *sums) {
  __shared__ Reduce::TempStorage storage;
  const float first = Reduce(storage).Sum(x[threadIdx.x]);
  const float second = Reduce(storage).Sum(x[64 + threadIdx.x]); // expect: error cuda-data-race
  if (threadIdx.x == 0) *sums = first + second;
}

__global__ void barrier_between(const float *x, float *sums) { // verdict: safe-if
  __shared__ Reduce::TempStorage storage;
  Reduce reduce(storage);
  const float first = reduce.Sum(x[threadIdx.x]);
  __syncthreads();
  const float second = reduce.Sum(x[64 + threadIdx.x]);
  if (threadIdx.x == 0) *sums = first + second;
}

void launch(const float *x, float *sums) {
  storage_used_again<<<1, 64>>>(x, sums);
  barrier_between<<<1, 64>>>(x, sums);
}

#else
// What the test needs of the library, so that it runs without one.
#pragma clang system_header
namespace cub {
template <class T, int Threads> struct BlockReduce {
  struct TempStorage {
    T sums[Threads / 32];
  };
  __device__ BlockReduce(TempStorage &);
  __device__ T Sum(T);
  TempStorage &storage;
};
} // namespace cub
#endif
