#include <cstdio>
#include <sycl/sycl.hpp>
#include <vector>

static unsigned to_gray(unsigned v) { return v ^ (v >> 1); }

int main() {
    const unsigned count = 7200;
    sycl::queue q;
    sycl::usm_allocator<unsigned, sycl::usm::alloc::shared> shared(q);
    std::vector<unsigned, decltype(shared)> positions(count, shared), codes(count, shared);
    for (unsigned i = 0; i < count; ++i) positions[i] = 3 * i + 1;
    const unsigned *position = positions.data();
    unsigned *code = codes.data();
    q.parallel_for(sycl::nd_range<1>((count + 255) / 256 * 256, 256), [=](sycl::nd_item<1> item) {
        const unsigned idx = item.get_global_id(0);
        if (idx < count) code[idx] = to_gray(position[idx]);
    }).wait();
    std::printf("%u\n", codes.back());
}
