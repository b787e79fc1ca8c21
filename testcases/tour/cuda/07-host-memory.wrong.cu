// The kernel gets an address in the host's memory, which most devices cannot reach.
#include <cstdio>

__global__ void twice(float *v) { v[threadIdx.x] *= 2; }

int main() {
    float host[256];
    for (int i = 0; i < 256; i++) host[i] = i;
    twice<<<1, 256>>>(host); // expect: error cuda-host-pointer
    cudaDeviceSynchronize();
    std::printf("%.1f\n", host[255]);
}
