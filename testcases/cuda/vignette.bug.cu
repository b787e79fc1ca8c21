#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>
#include <cuda_runtime.h>

#define CUDA_CHECK(stmt)                                                          \
    do {                                                                          \
        const cudaError_t rc = (stmt);                                            \
        if (rc != cudaSuccess) {                                                  \
            std::fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorName(rc)); \
            std::exit(1);                                                         \
        }                                                                         \
    } while (0)

__host__ __device__ inline int falloff(int x, int y, int width, int height) {
    const int dx = x - width / 2, dy = y - height / 2;
    const int gain = 256 - (dx * dx + dy * dy) / 1024;
    return gain < 0 ? 0 : gain;
}

__global__ void vignette_kernel(unsigned char *pixels, int width, int height) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width) return;
    const int at = y * width + x;
    pixels[at] = (pixels[at] * falloff(x, y, width, height)) >> 8; // expect: error cuda-missing-bounds-check
}

static unsigned div_up(unsigned total, unsigned step) { return (total + step - 1) / step; }

void apply_vignette(unsigned char *d_pixels, int width, int height) {
    dim3 block(32, 16);
    dim3 grid(div_up(width, block.x), div_up(height, block.y));
    vignette_kernel<<<grid, block>>>(d_pixels, width, height);
    CUDA_CHECK(cudaGetLastError());
}

int main() {
    const int width = 854, height = 450;
    const size_t bytes = size_t(width) * height;
    std::vector<unsigned char> before(bytes), after(bytes);
    for (size_t i = 0; i < bytes; ++i) before[i] = (i * 7) & 0xff;

    unsigned char *d_pixels;
    CUDA_CHECK(cudaMalloc(&d_pixels, bytes));
    CUDA_CHECK(cudaMemcpy(d_pixels, before.data(), bytes, cudaMemcpyHostToDevice));
    apply_vignette(d_pixels, width, height);
    CUDA_CHECK(cudaMemcpy(after.data(), d_pixels, bytes, cudaMemcpyDeviceToHost));

    int wrong = 0;
    for (int y = 0; y < height; ++y)
        for (int x = 0; x < width; ++x)
            wrong += after[y * width + x] != (before[y * width + x] * falloff(x, y, width, height)) >> 8;
    CUDA_CHECK(cudaFree(d_pixels));
    std::printf("%d mismatches\n", wrong);
    return wrong == 0 ? 0 : 1;
}
