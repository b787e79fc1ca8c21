#include <cstdio>
#include <sycl/sycl.hpp>
#include <vector>

inline int leaving(int cars) { return cars / 3 + 1; }

void simulate(sycl::queue &q, int *cars, int *outflow, int cells) {
    const sycl::nd_range<1> road((cells + 255) / 256 * 256, 256);
    sycl::event left = q.parallel_for(road, [=](sycl::nd_item<1> item) {
        const int c = item.get_global_id(0);
        if (c < cells) outflow[c] = leaving(cars[c]);
    });
    q.parallel_for(road, left, [=](sycl::nd_item<1> item) {
        const int c = item.get_global_id(0);
        if (c < cells) cars[c] += outflow[(c + 1) % cells] - outflow[c];
    }).wait();
}

int main() {
    const int cells = 1000000;
    sycl::queue q;
    int *cars = sycl::malloc_shared<int>(cells, q), *outflow = sycl::malloc_device<int>(cells, q);
    for (int c = 0; c < cells; ++c) cars[c] = 5 + c % 47;
    simulate(q, cars, outflow, cells);
    std::printf("%d\n", cars[0]);
}
