#include <cstdio>
#include <sycl/sycl.hpp>
#include <vector>

constexpr int kGroup = 256;
constexpr int kReach = 12;

inline int day_or_zero(const int *rain, int day, int days) { return (day >= 0 && day < days) ? rain[day] : 0; }

int main() {
    const int days = 36525;
    sycl::queue q;
    int *rain = sycl::malloc_shared<int>(days, q), *total = sycl::malloc_shared<int>(days, q);
    for (int d = 0; d < days; ++d) rain[d] = (d * 17) % 43;
    q.submit([&](sycl::handler &h) {
        sycl::local_accessor<int> cache(kGroup + kReach, h);
        h.parallel_for(sycl::nd_range<1>((days + kGroup - 1) / kGroup * kGroup, kGroup), [=](sycl::nd_item<1> it) {
            const int day = it.get_global_id(0), me = it.get_local_id(0);
            const int slot = me + kReach;
            cache[slot] = day_or_zero(rain, day, days);
            if (me < kReach) {
                cache[slot - kReach] = day_or_zero(rain, day - kReach, days);
                cache[slot + kGroup] = day_or_zero(rain, day + kGroup, days); // expect: error sycl-out-of-bounds
            }
            it.barrier(sycl::access::fence_space::local_space);
            if (day >= days) return;
            int sum = 0;
            for (int d = -kReach; d <= kReach; ++d) sum += cache[slot + d];
            total[day] = sum;
        });
    }).wait();
    std::printf("%d\n", total[days - 1]);
}
