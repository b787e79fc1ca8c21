// A matrix product whose threadIdx.x picks the row; advised: x and y exchanged.
#include "timing.h"

constexpr int side = 1024;

__global__ void multiply(float* out, const float* lhs, const float* rhs) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
#ifdef ADVISED
  const int row = y, column = x;
#else
  const int row = x, column = y;
#endif
  float dot = 0;
  for (int t = 0; t < side; ++t) dot += lhs[row * side + t] * rhs[t * side + column];
  out[row * side + column] = dot;
}

int main() {
  float* out = deviceFloats(side * side);
  const float* lhs = deviceFloats(side * side);
  const float* rhs = deviceFloats(side * side);
  return measure([&] { multiply<<<dim3(side / 32, side / 32), dim3(32, 32)>>>(out, lhs, rhs); }, out,
                 side * side);
}
