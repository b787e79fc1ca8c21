// Many threads read the same old count, and all but one of their increments are lost.
#include <cstdio>

__global__ void count_multiples(int *count, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && i % 3 == 0) *count += 1; // expect: error cuda-data-race
}

int main() {
    int *count;
    cudaMallocManaged(&count, sizeof(int));
    *count = 0;
    count_multiples<<<12, 256>>>(count, 3000);
    cudaDeviceSynchronize();
    std::printf("%d\n", *count);
}
