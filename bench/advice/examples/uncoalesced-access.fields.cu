// One field of records of four; advised: an array for the field.
#include "timing.h"

constexpr int count = 1 << 24;
#ifdef ADVISED
constexpr int fields = 1;
#else
constexpr int fields = 4;
#endif

__global__ void number(float* records) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  records[i * fields] = i % 7;
}

int main() {
  float* records = deviceFloats(count * fields);
  cudaMemset(records, 0, sizeof(float) * count * fields);
  return measure([&] { number<<<count / 256, 256>>>(records); }, records, count * fields);
}
