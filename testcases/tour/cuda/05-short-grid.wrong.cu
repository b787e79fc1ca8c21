// The division rounds down to 29 blocks, which leave the last 304 elements as they were.
#include <cstdio>

__global__ void add_offset(int len, int *out, const int *in) {
    int at = threadIdx.x + blockIdx.x * blockDim.x;
    if (at < len) out[at] = in[at] + at + 10;
}

int main() {
    const int len = 30000;
    int *out, *in;
    cudaMallocManaged(&out, len * sizeof(int));
    cudaMallocManaged(&in, len * sizeof(int));
    for (int i = 0; i < len; i++) out[i] = in[i] = 0;
    add_offset<<<len / 1024, 1024>>>(len, out, in); // expect: error cuda-incomplete-coverage: out[29696]
    cudaDeviceSynchronize();
    std::printf("%d\n", out[len - 1]);
}
