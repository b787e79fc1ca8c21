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

__host__ __device__ inline int leaving(int cars) { return cars / 3 + 1; }

__global__ void road_step(int *cars, int *outflow, int cells) {
    const int c = blockIdx.x * blockDim.x + threadIdx.x;
    if (c < cells) outflow[c] = leaving(cars[c]); // expect: error cuda-data-race
    __syncthreads();
    if (c < cells) {
        const int upstream = (c + 1) % cells;
        cars[c] += outflow[upstream] - outflow[c];
    }
}

void simulate(int *d_cars, int *d_outflow, int cells) {
    const int threads = 256, blocks = (cells + threads - 1) / threads;
    road_step<<<blocks, threads>>>(d_cars, d_outflow, cells);
    CUDA_CHECK(cudaGetLastError());
}

int main() {
    const int cells = 1000000;
    const size_t bytes = cells * sizeof(int);
    std::vector<int> cars(cells), got(cells);
    for (int c = 0; c < cells; ++c) cars[c] = 5 + c % 47;

    int *d_cars, *d_outflow;
    CUDA_CHECK(cudaMalloc(&d_cars, bytes));
    CUDA_CHECK(cudaMalloc(&d_outflow, bytes));
    CUDA_CHECK(cudaMemset(d_outflow, 0, bytes));
    CUDA_CHECK(cudaMemcpy(d_cars, cars.data(), bytes, cudaMemcpyHostToDevice));
    simulate(d_cars, d_outflow, cells);
    CUDA_CHECK(cudaMemcpy(got.data(), d_cars, bytes, cudaMemcpyDeviceToHost));

    int wrong = 0;
    for (int c = 0; c < cells; ++c) wrong += got[c] != cars[c] + leaving(cars[(c + 1) % cells]) - leaving(cars[c]);
    CUDA_CHECK(cudaFree(d_cars));
    CUDA_CHECK(cudaFree(d_outflow));
    std::printf("%d mismatches\n", wrong);
    return wrong == 0 ? 0 : 1;
}
