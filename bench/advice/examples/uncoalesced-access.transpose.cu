// A transposition that writes by columns; advised: a tile in shared memory.
#include "timing.h"

constexpr int side = 8192;

__global__ void transpose(float* out, const float* in) {
  const int x = blockIdx.x * 32, y = blockIdx.y * 32;
#ifdef ADVISED
  __shared__ float tile[32][33];
  for (int r = threadIdx.y; r < 32; r += 8) tile[r][threadIdx.x] = in[(y + r) * side + x + threadIdx.x];
  __syncthreads();
  for (int r = threadIdx.y; r < 32; r += 8) out[(x + r) * side + y + threadIdx.x] = tile[threadIdx.x][r];
#else
  for (int r = threadIdx.y; r < 32; r += 8)
    out[(x + threadIdx.x) * side + y + r] = in[(y + r) * side + x + threadIdx.x];
#endif
}

int main() {
  float* out = deviceFloats(side * side);
  const float* in = deviceFloats(side * side);
  return measure([&] { transpose<<<dim3(side / 32, side / 32), dim3(32, 8)>>>(out, in); }, out, side * side);
}
