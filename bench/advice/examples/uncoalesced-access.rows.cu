// A thread for each row of a matrix; advised: a warp shares the row.
#include "timing.h"

constexpr int rows = 65536, columns = 1024;

__global__ void square(float* out, const float* in) {
  const int id = blockIdx.x * blockDim.x + threadIdx.x;
#ifdef ADVISED
  for (int i = id % 32; i < columns; i += 32) {
    const int at = id / 32 * columns + i;
#else
  for (int i = 0; i < columns; ++i) {
    const int at = id * columns + i;
#endif
    out[at] = in[at] * in[at];
  }
}

int main() {
#ifdef ADVISED
  constexpr int threads = 32 * rows;
#else
  constexpr int threads = rows;
#endif
  float* out = deviceFloats(rows * columns);
  const float* in = deviceFloats(rows * columns);
  return measure([&] { square<<<threads / 256, 256>>>(out, in); }, out, rows * columns);
}
