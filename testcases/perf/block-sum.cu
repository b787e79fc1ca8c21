// options: --checks=perf-*
// detail: makes 1000 copies of the shared 'part', of 8192 bytes each
// detail: of a block's 32 warps, the branch splits 0 at gap = 1, 32 at gap = 2,
// detail: 32 at gap = 16, 32 at gap = 32, 16 at gap = 64
#include <cstdio>
#include <cuda_runtime.h>

__global__ void block_sum(float *sums, const float *values) {
    __shared__ float part[2048];
    unsigned me = threadIdx.x, base = 2 * blockIdx.x * blockDim.x;
    part[me] = values[base + me];
    part[me + blockDim.x] = values[base + me + blockDim.x];
    for (unsigned gap = 1; gap <= blockDim.x; gap *= 2) {
        __syncthreads();
        if (me % gap == 0) part[2 * me] += part[2 * me + gap]; // expect: remark perf-warp-divergence: 32 of a block's 32 warps at gap = 2
    }
    if (me == 0) sums[blockIdx.x] = part[0];
}

int main() {
    const int blocks = 1000;
    float *sums;
    cudaMalloc(&sums, blocks * sizeof(float));
    cudaMemset(sums, 0, blocks * sizeof(float));
    float *values;
    cudaMalloc(&values, blocks * 2048 * sizeof(float));
    cudaMemset(values, 0, blocks * 2048 * sizeof(float));
    block_sum<<<blocks, 1024>>>(sums, values);
    cudaError_t status = cudaGetLastError();
    if (status == cudaSuccess) status = cudaDeviceSynchronize();
    std::puts(cudaGetErrorString(status));
    return status != cudaSuccess;
}
