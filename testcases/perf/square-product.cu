// options: --checks=perf-*
// detail: 'lhs[r * side + t]' reads 1 sector per request, one address for the warp
// detail: 'rhs[t * side + c]' reads 4 sectors per request, coalesced
// detail: 'out[r * side + c]' writes 4 sectors per request, coalesced
#include <cstdio>
#include <cuda_runtime.h>

__global__ void square_product(float *out, const float *lhs, const float *rhs, int side) {
    int r = blockIdx.y * blockDim.y + threadIdx.y;
    int c = blockIdx.x * blockDim.x + threadIdx.x;
    if (r >= side || c >= side) return;
    float dot = 0.0f;
    for (int t = 0; t < side; ++t)
        dot += lhs[r * side + t] * rhs[t * side + c];
    out[r * side + c] = dot;
}

int main() {
    const int side = 512;
    float *out;
    cudaMalloc(&out, side * side * sizeof(float));
    cudaMemset(out, 0, side * side * sizeof(float));
    float *lhs;
    cudaMalloc(&lhs, side * side * sizeof(float));
    cudaMemset(lhs, 0, side * side * sizeof(float));
    float *rhs;
    cudaMalloc(&rhs, side * side * sizeof(float));
    cudaMemset(rhs, 0, side * side * sizeof(float));
    square_product<<<dim3(side / 32, side / 32), dim3(32, 32)>>>(out, lhs, rhs, side);
    cudaError_t status = cudaGetLastError();
    if (status == cudaSuccess) status = cudaDeviceSynchronize();
    std::puts(cudaGetErrorString(status));
    return status != cudaSuccess;
}
