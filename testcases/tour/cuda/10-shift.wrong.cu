// The threads past the end skip a barrier that the rest of their block waits at.
#include <cstdio>

__global__ void shift(int *v, int n) {
    int i = threadIdx.x, next = 0;
    if (i + 1 < n) {
        next = v[i + 1];
        __syncthreads(); // expect: error cuda-barrier-divergence
        v[i] = next;
    }
}

int main() {
    const int n = 100;
    int *v;
    cudaMallocManaged(&v, n * sizeof(int));
    for (int i = 0; i < n; i++) v[i] = i;
    shift<<<1, 128>>>(v, n);
    cudaDeviceSynchronize();
    std::printf("%d\n", v[n - 2]);
}
