// Rounding up is one cure. This is the other: a loop that steps by the whole grid suits a grid of any size.
#include <cstdio>

__global__ void add_offset(int len, int *out, const int *in) {
    for (int at = threadIdx.x + blockIdx.x * blockDim.x; at < len; at += gridDim.x * blockDim.x)
        out[at] = in[at] + at + 10;
}

int main() {
    const int len = 30000;
    int *out, *in;
    cudaMallocManaged(&out, len * sizeof(int));
    cudaMallocManaged(&in, len * sizeof(int));
    for (int i = 0; i < len; i++) out[i] = in[i] = 0;
    add_offset<<<len / 1024, 1024>>>(len, out, in);
    cudaDeviceSynchronize();
    std::printf("%d\n", out[len - 1]);
}
