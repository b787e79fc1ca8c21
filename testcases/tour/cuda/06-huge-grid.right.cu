// One operand is widened before the multiplication.
#include <cstddef>

__global__ void clear(char *bytes, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) bytes[i] = 0;
}

void clear_six_gibibytes(char *bytes) {
    const size_t n = size_t{6} << 30;
    clear<<<n / 1024, 1024>>>(bytes, n);
}
