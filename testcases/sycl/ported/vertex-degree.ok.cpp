#include <cstdio>
#include <sycl/sycl.hpp>
#include <vector>

struct CsrGraph {
    const int *row_start;
    int num_vertices;
    int num_edges;
};

void edge_share(sycl::queue &q, const CsrGraph &graph, float *share) {
    const size_t groups = (graph.num_vertices + 255) / 256;
    q.parallel_for(sycl::nd_range<1>(groups * 256, 256), [share, g = graph](auto item) {
        const int v = item.get_global_linear_id();
        if (v >= g.num_vertices) return;
        const int degree = g.row_start[v + 1] - g.row_start[v];
        share[v] = float(degree) / float(g.num_edges);
    }).wait();
}

int main() {
    const int vertices = 9000, edges = 3 * vertices;
    sycl::queue q;
    int *row_start = sycl::malloc_shared<int>(vertices + 1, q);
    float *share = sycl::malloc_shared<float>(vertices, q);
    for (int v = 0; v <= vertices; ++v) row_start[v] = 3 * v;
    edge_share(q, CsrGraph{row_start, vertices, edges}, share);
    std::printf("%g\n", share[0]);
}
