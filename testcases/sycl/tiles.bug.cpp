#include <cstdio>
#include <sycl/sycl.hpp>

int main() {
    sycl::queue queue;
    const sycl::range<3> whole(4, 5, 2), tile(4, 2, 1);
    int *cells = sycl::malloc_shared<int>(whole.size(), queue);
    queue.parallel_for(sycl::nd_range<3>(whole, tile), [=](sycl::nd_item<3> item) { // expect: error sycl-nd-range: in dimension 1
        cells[item.get_global_linear_id()] = static_cast<int>(item.get_group_linear_id());
    }).wait();
    std::printf("%d\n", cells[whole.size() - 1]);
    sycl::free(cells, queue);
}
