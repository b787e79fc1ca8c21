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

struct CsrGraph {
    const int *row_start;
    int num_vertices;
    int num_edges;
};

__global__ void edge_share_kernel(CsrGraph g, float *share) {
    const int v = blockIdx.x * blockDim.x + threadIdx.x;
    if (v >= g.num_edges) return;
    const int degree = g.row_start[v + 1] - g.row_start[v];
    share[v] = float(degree) / float(g.num_edges); // expect: warning cuda-out-of-bounds
}

void edge_share(const CsrGraph &g, float *d_share) {
    const int block = 256;
    const int grid = (g.num_vertices + block - 1) / block;
    edge_share_kernel<<<grid, block>>>(g, d_share);
    CUDA_CHECK(cudaGetLastError());
}

int main() {
    const int vertices = 9000;
    std::vector<int> row_start(vertices + 1, 0);
    for (int v = 0; v < vertices; ++v) row_start[v + 1] = row_start[v] + 1 + v % 6;
    const int edges = row_start[vertices];

    int *d_row_start;
    float *d_share;
    CUDA_CHECK(cudaMalloc(&d_row_start, (vertices + 1) * sizeof(int)));
    CUDA_CHECK(cudaMalloc(&d_share, vertices * sizeof(float)));
    CUDA_CHECK(cudaMemcpy(d_row_start, row_start.data(), (vertices + 1) * sizeof(int), cudaMemcpyHostToDevice));
    edge_share(CsrGraph{d_row_start, vertices, edges}, d_share);
    std::vector<float> share(vertices);
    CUDA_CHECK(cudaMemcpy(share.data(), d_share, vertices * sizeof(float), cudaMemcpyDeviceToHost));

    int wrong = 0;
    for (int v = 0; v < vertices; ++v) wrong += !(std::fabs(share[v] * edges - (1 + v % 6)) < 1e-3f);
    CUDA_CHECK(cudaFree(d_row_start));
    CUDA_CHECK(cudaFree(d_share));
    std::printf("%d mismatches\n", wrong);
    return wrong == 0 ? 0 : 1;
}
