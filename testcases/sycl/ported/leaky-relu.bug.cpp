#include <cstdio>
#include <sycl/sycl.hpp>
#include <vector>

template <typename T> void leaky_relu(sycl::queue &q, T *out, const T *in, T slope, int n) {
    constexpr size_t width = 256;
    const size_t padded = (n + width - 1) / width * width;
    q.parallel_for(sycl::nd_range<1>(padded, width), [=](sycl::nd_item<1> item) {
        const int i = item.get_global_id(0);
        const T v = in[i];
        out[i] = v > T(0) ? v : v * slope; // expect: error sycl-out-of-bounds
    }).wait();
}

int main() {
    const int n = 50257;
    sycl::queue q;
    std::vector<float> x(n), y(n);
    for (int i = 0; i < n; ++i) x[i] = float(i % 41 - 20);
    float *d_x = sycl::malloc_device<float>(n, q), *d_y = sycl::malloc_device<float>(n, q);
    q.memcpy(d_x, x.data(), n * sizeof(float)).wait();
    leaky_relu(q, d_y, d_x, 0.125f, n);
    q.memcpy(y.data(), d_y, n * sizeof(float)).wait();
    std::printf("%g\n", y[n - 1]);
}
