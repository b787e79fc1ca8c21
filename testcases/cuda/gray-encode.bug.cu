#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>
#include <cuda_runtime.h>

static void require_success(cudaError_t status, const char *what) {
    if (status == cudaSuccess) return;
    std::fprintf(stderr, "%s: %s\n", what, cudaGetErrorString(status));
    std::exit(1);
}
#define CUDA_TRY(expr) require_success((expr), #expr)

__device__ __forceinline__ unsigned to_gray(unsigned v) { return v ^ (v >> 1); }

__global__ void gray_encode_kernel(const unsigned *position, unsigned *code, unsigned count) {
    const unsigned idx = threadIdx.x;
    if (idx < count) {
        code[idx] = to_gray(position[idx]); // expect: error cuda-data-race
    }
}

void gray_encode(const unsigned *d_position, unsigned *d_code, unsigned count) {
    dim3 block(256);
    dim3 grid((count + block.x - 1) / block.x);
    gray_encode_kernel<<<grid, block>>>(d_position, d_code, count);
    CUDA_TRY(cudaGetLastError());
}

int main() {
    const unsigned count = 7200;
    const size_t bytes = count * sizeof(unsigned);
    std::vector<unsigned> position(count), code(count);
    for (unsigned i = 0; i < count; ++i) position[i] = 3 * i + 1;

    unsigned *d_position, *d_code;
    CUDA_TRY(cudaMalloc(&d_position, bytes));
    CUDA_TRY(cudaMalloc(&d_code, bytes));
    CUDA_TRY(cudaMemset(d_code, 0, bytes));
    CUDA_TRY(cudaMemcpy(d_position, position.data(), bytes, cudaMemcpyHostToDevice));
    gray_encode(d_position, d_code, count);
    CUDA_TRY(cudaMemcpy(code.data(), d_code, bytes, cudaMemcpyDeviceToHost));

    int wrong = 0;
    for (unsigned i = 0; i < count; ++i) wrong += code[i] != (position[i] ^ (position[i] >> 1));
    CUDA_TRY(cudaFree(d_position));
    CUDA_TRY(cudaFree(d_code));
    std::printf("%d mismatches\n", wrong);
    return wrong == 0 ? 0 : 1;
}
