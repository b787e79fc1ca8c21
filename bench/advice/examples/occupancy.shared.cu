// A shared array that is far larger than the block; advised: a smaller one.
#include "timing.h"

constexpr int count = 1 << 26, threads = 128;
#ifdef ADVISED
constexpr int room = 6000;
#else
constexpr int room = 12000;
#endif

__global__ void mirror(float* out, const float* in) {
  __shared__ float staged[room];
  const int i = blockIdx.x * threads + threadIdx.x;
  staged[threadIdx.x] = in[i];
  __syncthreads();
  out[i] = staged[threads - 1 - threadIdx.x];
}

int main() {
  float* out = deviceFloats(count);
  const float* in = deviceFloats(count);
  return measure([&] { mirror<<<count / threads, threads>>>(out, in); }, out, count);
}
