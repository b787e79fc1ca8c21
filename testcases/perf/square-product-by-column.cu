// options: --checks=perf-*
// detail: 'lhs[r * side + t]' reads 32 sectors per request, strided
// detail: 'rhs[t * side + c]' reads 1 sector per request, one address for the warp
// detail: 'out[r * side + c]' writes 32 sectors per request, strided
#include <cstdio>
#include <cuda_runtime.h>

__global__ void square_product(float *out, const float *lhs, const float *rhs, int side) {
    int r = blockIdx.x * blockDim.x + threadIdx.x;
    int c = blockIdx.y * blockDim.y + threadIdx.y;
    if (r >= side || c >= side) return;
    float dot = 0.0f;
    for (int t = 0; t < side; ++t)
        dot += lhs[r * side + t] * rhs[t * side + c]; // expect: remark perf-uncoalesced-access: exchange the roles of x and y
    out[r * side + c] = dot; // expect: remark perf-uncoalesced-access: 32 sectors of 32 bytes per warp request, where 4 would do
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
