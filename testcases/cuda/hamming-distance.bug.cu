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

constexpr int kThreads = 64;

__device__ void fold_last_warp(volatile int *bits, int lane) {
#pragma unroll
    for (int step = 32; step > 0; step >>= 1) {
        if (lane < step) bits[lane] += bits[lane + step]; // expect: error cuda-data-race
    }
}

__global__ void hamming(const unsigned *codes, const unsigned *query, int *distance, int words) {
    __shared__ int bits[kThreads];
    const int t = threadIdx.x;
    int differing = 0;
    for (int w = t; w < words; w += kThreads) differing += __popc(codes[blockIdx.x * words + w] ^ query[w]);
    bits[t] = differing;
    __syncthreads();
    if (t < 32) fold_last_warp(bits, t);
    if (t == 0) distance[blockIdx.x] = bits[0];
}

int main() {
    const int entries = 500, words = 200;
    std::vector<unsigned> codes(entries * words), query(words);
    for (size_t i = 0; i < codes.size(); ++i) codes[i] = 2246822519u * unsigned(i + 3);
    for (int w = 0; w < words; ++w) query[w] = 3266489917u * unsigned(w + 1);

    unsigned *d_codes, *d_query;
    int *d_distance;
    CUDA_TRY(cudaMalloc(&d_codes, entries * words * sizeof(unsigned)));
    CUDA_TRY(cudaMalloc(&d_query, words * sizeof(unsigned)));
    CUDA_TRY(cudaMalloc(&d_distance, entries * sizeof(int)));
    CUDA_TRY(cudaMemcpy(d_codes, codes.data(), entries * words * sizeof(unsigned), cudaMemcpyHostToDevice));
    CUDA_TRY(cudaMemcpy(d_query, query.data(), words * sizeof(unsigned), cudaMemcpyHostToDevice));
    hamming<<<entries, kThreads>>>(d_codes, d_query, d_distance, words);
    CUDA_TRY(cudaGetLastError());
    std::vector<int> distance(entries);
    CUDA_TRY(cudaMemcpy(distance.data(), d_distance, entries * sizeof(int), cudaMemcpyDeviceToHost));

    int wrong = 0;
    for (int e = 0; e < entries; ++e) {
        int want = 0;
        for (int w = 0; w < words; ++w) want += __builtin_popcount(codes[e * words + w] ^ query[w]);
        wrong += distance[e] != want;
    }
    CUDA_TRY(cudaFree(d_codes));
    CUDA_TRY(cudaFree(d_query));
    CUDA_TRY(cudaFree(d_distance));
    std::printf("%d mismatches\n", wrong);
    return wrong == 0 ? 0 : 1;
}
