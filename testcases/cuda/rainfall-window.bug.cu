#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>
#include <cuda_runtime.h>

#define CUDA_CHECK(stmt)                                                          \
    do {                                                                          \
        const cudaError_t rc = (stmt);                                            \
        if (rc != cudaSuccess) {                                                  \
            std::fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorName(rc)); \
            std::exit(1);                                                         \
        }                                                                         \
    } while (0)

constexpr int kBlock = 256;
constexpr int kReach = 12;

__device__ inline int day_or_zero(const int *rain, int day, int days) {
    return (day >= 0 && day < days) ? rain[day] : 0;
}

__global__ void window_total(const int *rain, int *total, int days) {
    __shared__ int cache[kBlock + kReach];
    const int day = blockIdx.x * kBlock + threadIdx.x;
    const int slot = threadIdx.x + kReach;
    cache[slot] = day_or_zero(rain, day, days);
    if (threadIdx.x < kReach) {
        cache[slot - kReach] = day_or_zero(rain, day - kReach, days);
        cache[slot + kBlock] = day_or_zero(rain, day + kBlock, days); // expect: error cuda-out-of-bounds
    }
    __syncthreads();
    if (day >= days) return;
    int sum = 0;
    for (int d = -kReach; d <= kReach; ++d) sum += cache[slot + d];
    total[day] = sum;
}

int main() {
    const int days = 36525;
    std::vector<int> rain(days), total(days);
    for (int d = 0; d < days; ++d) rain[d] = (d * 17) % 43;

    int *d_rain, *d_total;
    CUDA_CHECK(cudaMalloc(&d_rain, days * sizeof(int)));
    CUDA_CHECK(cudaMalloc(&d_total, days * sizeof(int)));
    CUDA_CHECK(cudaMemcpy(d_rain, rain.data(), days * sizeof(int), cudaMemcpyHostToDevice));
    window_total<<<(days + kBlock - 1) / kBlock, kBlock>>>(d_rain, d_total, days);
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaMemcpy(total.data(), d_total, days * sizeof(int), cudaMemcpyDeviceToHost));

    int wrong = 0;
    for (int d = 0; d < days; ++d) {
        int want = 0;
        for (int k = d - kReach; k <= d + kReach; ++k) want += (k >= 0 && k < days) ? rain[k] : 0;
        wrong += total[d] != want;
    }
    CUDA_CHECK(cudaFree(d_rain));
    CUDA_CHECK(cudaFree(d_total));
    std::printf("%d mismatches\n", wrong);
    return wrong == 0 ? 0 : 1;
}
