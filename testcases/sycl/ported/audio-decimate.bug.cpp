#include <cstdio>
#include <sycl/sycl.hpp>
#include <vector>

template <typename Sample> struct HalveRate {
    Sample *dst;
    const Sample *src;
    int src_len;

    void operator()(sycl::id<1> at) const {
        const int i = at[0];
        const int first = src[2 * i];
        const int second = src[2 * i + 1]; // expect: error sycl-out-of-bounds
        dst[i] = static_cast<Sample>((first + second) / 2);
    }
};

int main() {
    const int src_len = 11025, dst_len = (src_len + 1) / 2;
    sycl::queue q;
    short *src = sycl::malloc_shared<short>(src_len, q), *dst = sycl::malloc_shared<short>(dst_len, q);
    for (int i = 0; i < src_len; ++i) src[i] = short(500 + (i * 13) % 9000);
    q.parallel_for(sycl::range<1>(dst_len), HalveRate<short>{dst, src, src_len}).wait();
    std::printf("%d\n", dst[dst_len - 1]);
}
