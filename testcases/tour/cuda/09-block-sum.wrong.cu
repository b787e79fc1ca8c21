// Each level of the tree reads the sums of the level before, and no barrier waits for them.
#include <cstdio>

__global__ void block_sum(float *sums, const float *values) {
    __shared__ float part[256];
    unsigned me = threadIdx.x;
    part[me] = values[blockIdx.x * blockDim.x + me];
    __syncthreads();
    for (unsigned gap = blockDim.x / 2; gap > 0; gap /= 2) {
        if (me < gap) part[me] += part[me + gap]; // expect: error cuda-data-race
    }
    if (me == 0) sums[blockIdx.x] = part[0];
}

int main() {
    float *sums, *values;
    cudaMallocManaged(&sums, 4 * sizeof(float));
    cudaMallocManaged(&values, 1024 * sizeof(float));
    for (int i = 0; i < 1024; i++) values[i] = 1;
    block_sum<<<4, 256>>>(sums, values);
    cudaDeviceSynchronize();
    std::printf("%.1f\n", sums[0]);
}
