#include <cstdio>
#include <sycl/sycl.hpp>
#include <vector>

constexpr unsigned kWidth = 512;

static int group_total(sycl::group<1> group, int *scratch, int value) {
    const unsigned me = group.get_local_linear_id();
    scratch[me] = value;
    sycl::group_barrier(group);
    for (unsigned gap = group.get_local_linear_range() / 2; gap > 0; gap /= 2) {
        if (me < gap) scratch[me] += scratch[me + gap];
        sycl::group_barrier(group);
    }
    return scratch[0];
}

int main() {
    const int orders = 200000, pages = (orders + kWidth - 1) / kWidth;
    sycl::queue q;
    int *cents = sycl::malloc_shared<int>(orders, q), *totals = sycl::malloc_shared<int>(pages, q);
    for (int i = 0; i < orders; ++i) cents[i] = 99 + (i * 31) % 4000;
    q.submit([&](sycl::handler &h) {
        sycl::local_accessor<int, 1> scratch(sycl::range<1>(kWidth), h);
        h.parallel_for(sycl::nd_range<1>(pages * kWidth, kWidth), [=](sycl::nd_item<1> item) {
            const int i = item.get_global_id(0);
            int *memory = scratch.get_multi_ptr<sycl::access::decorated::no>().get();
            const int sum = group_total(item.get_group(), memory, i < orders ? cents[i] : 0);
            if (item.get_group().leader()) totals[item.get_group_linear_id()] = sum;
        });
    }).wait();
    std::printf("%d\n", totals[0]);
}
