#include <cooperative_groups.h>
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

namespace cg = cooperative_groups;
constexpr unsigned kWidth = 512;

__device__ int group_total(cg::thread_block block, int *scratch, int value) {
    const unsigned me = block.thread_rank();
    scratch[me] = value;
    block.sync();
    for (unsigned gap = block.size() / 2; gap > 0; gap /= 2) {
        if (me < gap) scratch[me] += scratch[me + gap]; // expect: error cuda-data-race
    }
    return scratch[0];
}

__global__ void page_totals(const int *cents, int *totals, int orders) {
    __shared__ int scratch[kWidth];
    cg::thread_block block = cg::this_thread_block();
    const int i = blockIdx.x * kWidth + block.thread_rank();
    const int sum = group_total(block, scratch, i < orders ? cents[i] : 0);
    if (block.thread_rank() == 0) totals[blockIdx.x] = sum;
}

int main() {
    const int orders = 200000, pages = (orders + kWidth - 1) / kWidth;
    std::vector<int> cents(orders), want(pages, 0), totals(pages);
    for (int i = 0; i < orders; ++i) {
        cents[i] = 99 + (i * 31) % 4000;
        want[i / kWidth] += cents[i];
    }

    int *d_cents, *d_totals;
    CUDA_CHECK(cudaMalloc(&d_cents, orders * sizeof(int)));
    CUDA_CHECK(cudaMalloc(&d_totals, pages * sizeof(int)));
    CUDA_CHECK(cudaMemcpy(d_cents, cents.data(), orders * sizeof(int), cudaMemcpyHostToDevice));
    page_totals<<<pages, kWidth>>>(d_cents, d_totals, orders);
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaMemcpy(totals.data(), d_totals, pages * sizeof(int), cudaMemcpyDeviceToHost));

    int wrong = 0;
    for (int p = 0; p < pages; ++p) wrong += totals[p] != want[p];
    CUDA_CHECK(cudaFree(d_cents));
    CUDA_CHECK(cudaFree(d_totals));
    std::printf("%d mismatches\n", wrong);
    return wrong == 0 ? 0 : 1;
}
