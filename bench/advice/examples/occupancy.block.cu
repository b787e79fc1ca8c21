// Blocks of one warp; advised: blocks of 512 threads.
#include "timing.h"

constexpr int count = 1 << 26;
#ifdef ADVISED
constexpr int threads = 512;
#else
constexpr int threads = 32;
#endif

__global__ void scale(float* out, const float* in) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = 2 * in[i];
}

int main() {
  float* out = deviceFloats(count);
  const float* in = deviceFloats(count);
  return measure([&] { scale<<<count / threads, threads>>>(out, in); }, out, count);
}
