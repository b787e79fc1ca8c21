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

struct Extent {
    int w, h;
};

__global__ void accumulate_frame(int *stack, const unsigned short *frame, Extent e) {
    int px = blockIdx.x * blockDim.x + threadIdx.x;
    int py = blockIdx.y * blockDim.y + threadIdx.y;
    if (px < e.w || py < e.h) {
        int k = py * e.w + px;
        stack[k] += frame[k]; // expect: error cuda-data-race // expect: error cuda-out-of-bounds
    }
}

void add_exposure(int *d_stack, const unsigned short *d_frame, Extent e) {
    dim3 threads(16, 16);
    dim3 blocks((e.w + 15) / 16, (e.h + 15) / 16);
    accumulate_frame<<<blocks, threads>>>(d_stack, d_frame, e);
    CUDA_TRY(cudaGetLastError());
}

int main() {
    const Extent e{1000, 750};
    const int count = e.w * e.h, exposures = 3;
    std::vector<unsigned short> frame(count);
    for (int k = 0; k < count; ++k) frame[k] = 1 + k % 1021;

    int *d_stack;
    unsigned short *d_frame;
    CUDA_TRY(cudaMalloc(&d_stack, count * sizeof(int)));
    CUDA_TRY(cudaMalloc(&d_frame, count * sizeof(unsigned short)));
    CUDA_TRY(cudaMemset(d_stack, 0, count * sizeof(int)));
    CUDA_TRY(cudaMemcpy(d_frame, frame.data(), count * sizeof(unsigned short), cudaMemcpyHostToDevice));
    for (int shot = 0; shot < exposures; ++shot) add_exposure(d_stack, d_frame, e);
    std::vector<int> stack(count);
    CUDA_TRY(cudaMemcpy(stack.data(), d_stack, count * sizeof(int), cudaMemcpyDeviceToHost));

    int wrong = 0;
    for (int k = 0; k < count; ++k) wrong += stack[k] != exposures * frame[k];
    CUDA_TRY(cudaFree(d_stack));
    CUDA_TRY(cudaFree(d_frame));
    std::printf("%d mismatches\n", wrong);
    return wrong == 0 ? 0 : 1;
}
