// A transposition through a square tile; advised: each row padded by one.
#include "timing.h"

constexpr int side = 8192;

__global__ void transpose(float* out, const float* in) {
  const int x = blockIdx.x * 32, y = blockIdx.y * 32;
#ifdef ADVISED
  __shared__ float tile[32][33];
#else
  __shared__ float tile[32][32];
#endif
  for (int r = threadIdx.y; r < 32; r += 8) tile[r][threadIdx.x] = in[(y + r) * side + x + threadIdx.x];
  __syncthreads();
  for (int r = threadIdx.y; r < 32; r += 8) out[(x + r) * side + y + threadIdx.x] = tile[threadIdx.x][r];
}

int main() {
  float* out = deviceFloats(side * side);
  const float* in = deviceFloats(side * side);
  return measure([&] { transpose<<<dim3(side / 32, side / 32), dim3(32, 8)>>>(out, in); }, out, side * side);
}
