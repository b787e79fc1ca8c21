// The data is copied to the device and back.
#include <cstdio>

__global__ void twice(float *v) { v[threadIdx.x] *= 2; }

int main() {
    float host[256];
    for (int i = 0; i < 256; i++) host[i] = i;
    float *device;
    cudaMalloc(&device, sizeof host);
    cudaMemcpy(device, host, sizeof host, cudaMemcpyHostToDevice);
    twice<<<1, 256>>>(device);
    cudaMemcpy(host, device, sizeof host, cudaMemcpyDeviceToHost);
    std::printf("%.1f\n", host[255]);
}
