// An atomic update loses nothing, within a block or between blocks.
#include <cstdio>

__global__ void count_multiples(int *count, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && i % 3 == 0) atomicAdd(count, 1);
}

int main() {
    int *count;
    cudaMallocManaged(&count, sizeof(int));
    *count = 0;
    count_multiples<<<12, 256>>>(count, 3000);
    cudaDeviceSynchronize();
    std::printf("%d\n", *count);
}
