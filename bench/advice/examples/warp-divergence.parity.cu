// Odd and even threads with different work; advised: the halves of the block.
#include "timing.h"

constexpr int count = 1 << 22, threads = 256;

__global__ void iterate(float* out) {
  const unsigned me = threadIdx.x;
  float value = 1;
#ifdef ADVISED
  const unsigned item = me % (threads / 2) * 2 + me / (threads / 2);
  if (me < threads / 2)
#else
  const unsigned item = me;
  if (me % 2 == 0)
#endif
    for (int i = 0; i < 200; ++i) value = sqrtf(value + item);
  else
    for (int i = 0; i < 200; ++i) value = 1 / (value + item);
  out[blockIdx.x * threads + item] = value;
}

int main() {
  float* out = deviceFloats(count);
  return measure([&] { iterate<<<count / threads, threads>>>(out); }, out, count);
}
