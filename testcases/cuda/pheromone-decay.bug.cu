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

template <typename Real>
__global__ void evaporate(Real *trail, Real keep, int cells) {
    const int first = blockIdx.x * blockDim.x + threadIdx.x;
    const int stride = blockDim.x;
    for (int c = first; c < cells; c += stride) {
        trail[c] *= keep; // expect: error cuda-data-race
    }
}

template <typename Real>
void evaporate_trails(Real *d_trail, Real keep, int cells) {
    const int threads = 256, max_blocks = 48;
    int blocks = (cells + threads - 1) / threads;
    if (blocks > max_blocks) blocks = max_blocks;
    evaporate<Real><<<blocks, threads>>>(d_trail, keep, cells);
    CUDA_CHECK(cudaGetLastError());
}

int main() {
    const int cells = 250 * 250;
    std::vector<double> trail(cells), got(cells);
    for (int c = 0; c < cells; ++c) trail[c] = 1.0 + c % 64;

    double *d_trail;
    CUDA_CHECK(cudaMalloc(&d_trail, cells * sizeof(double)));
    CUDA_CHECK(cudaMemcpy(d_trail, trail.data(), cells * sizeof(double), cudaMemcpyHostToDevice));
    evaporate_trails(d_trail, 0.75, cells);
    CUDA_CHECK(cudaMemcpy(got.data(), d_trail, cells * sizeof(double), cudaMemcpyDeviceToHost));

    int wrong = 0;
    for (int c = 0; c < cells; ++c) wrong += got[c] != trail[c] * 0.75;
    CUDA_CHECK(cudaFree(d_trail));
    std::printf("%d mismatches\n", wrong);
    return wrong == 0 ? 0 : 1;
}
