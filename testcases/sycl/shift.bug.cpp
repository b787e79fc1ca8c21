#include <cstdio>
#include <sycl/sycl.hpp>
#include <vector>

int main() {
    std::vector<int> before(256, 3), after(256, 0);
    sycl::queue queue;
    {
        sycl::buffer source(before), target(after);
        queue.submit([&](sycl::handler &group) {
            sycl::accessor from(source, group, sycl::write_only, sycl::no_init);
            sycl::accessor to(target, group, sycl::write_only, sycl::no_init);
            group.parallel_for(sycl::range<1>(256), [=](sycl::id<1> at) {
                to[at] = from[at] + static_cast<int>(at[0]); // expect: error sycl-accessor-mode: no_init
            });
        });
    }
    std::printf("%d\n", after[255]);
}
