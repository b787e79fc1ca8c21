// The size of a launch needs no rule of advice.
// detail: 50x38 blocks of 16x16 threads: 1900 blocks, 486400 threads, 15200 warps
#include <cstdio>
#include <cuda_runtime.h>

__global__ void brighten(float *out, const float *in, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height) out[y * width + x] = 1.5f * in[y * width + x];
}

int main() {
    const int width = 800, height = 600;
    float *out;
    cudaMalloc(&out, width * height * sizeof(float));
    cudaMemset(out, 0, width * height * sizeof(float));
    float *in;
    cudaMalloc(&in, width * height * sizeof(float));
    cudaMemset(in, 0, width * height * sizeof(float));
    brighten<<<dim3((width + 15) / 16, (height + 15) / 16), dim3(16, 16)>>>(out, in, width, height);
    cudaError_t status = cudaGetLastError();
    if (status == cudaSuccess) status = cudaDeviceSynchronize();
    std::puts(cudaGetErrorString(status));
    return status != cudaSuccess;
}
