// A tree of sums by every 2nd, 4th, 8th thread; advised: by the first half, quarter, eighth.
#include "timing.h"

constexpr int blocks = 65536, threads = 512;

__global__ void sum(float* sums, const float* values) {
  __shared__ float part[threads];
  const unsigned me = threadIdx.x;
  part[me] = values[blockIdx.x * threads + me];
#ifdef ADVISED
  for (unsigned gap = threads / 2; gap > 0; gap /= 2) {
    __syncthreads();
    if (me < gap) part[me] += part[me + gap];
  }
#else
  for (unsigned gap = 1; gap < threads; gap *= 2) {
    __syncthreads();
    if (me % (2 * gap) == 0) part[me] += part[me + gap];
  }
#endif
  if (me == 0) sums[blockIdx.x] = part[0];
}

int main() {
  float* sums = deviceFloats(blocks);
  const float* values = deviceFloats(blocks * threads);
  return measure([&] { sum<<<blocks, threads>>>(sums, values); }, sums, blocks);
}
