#include <cstdio>
#include <sycl/sycl.hpp>
#include <vector>

template <typename Real> void evaporate(sycl::queue &q, Real *trail, Real keep, int cells) {
    const int width = 256, groups = std::min((cells + width - 1) / width, 48);
    q.parallel_for(sycl::nd_range<1>(groups * width, width), [=](sycl::nd_item<1> item) {
        const int stride = item.get_local_range(0);
        for (int c = item.get_global_id(0); c < cells; c += stride) trail[c] *= keep; // expect: error sycl-data-race
    }).wait();
}

int main() {
    const int cells = 250 * 250;
    sycl::queue q;
    double *trail = sycl::malloc_shared<double>(cells, q);
    q.fill(trail, 8.0, cells).wait();
    evaporate(q, trail, 0.75, cells);
    std::printf("%g\n", trail[cells - 1]);
}
