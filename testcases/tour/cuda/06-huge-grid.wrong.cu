// The product is computed in 32 bits and wraps, however wide the variable that receives it.
#include <cstddef>

__global__ void clear(char *bytes, size_t n) {
    size_t i = blockIdx.x * blockDim.x + threadIdx.x; // expect: error cuda-index-overflow
    if (i < n) bytes[i] = 0;
}

void clear_six_gibibytes(char *bytes) {
    const size_t n = size_t{6} << 30;
    clear<<<n / 1024, 1024>>>(bytes, n);
}
