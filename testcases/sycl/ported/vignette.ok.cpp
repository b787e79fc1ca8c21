#include <cstdio>
#include <sycl/sycl.hpp>
#include <vector>

inline int falloff(int x, int y, int width, int height) {
    const int dx = x - width / 2, dy = y - height / 2;
    return sycl::max(256 - (dx * dx + dy * dy) / 1024, 0);
}

static size_t round_up(size_t total, size_t step) { return (total + step - 1) / step * step; }

void apply_vignette(sycl::queue &q, sycl::buffer<unsigned char, 2> &image) {
    const int height = image.get_range()[0], width = image.get_range()[1];
    const sycl::range<2> local{16, 32}, global{round_up(height, local[0]), round_up(width, local[1])};
    q.submit([&](sycl::handler &h) {
        sycl::accessor pixels{image, h};
        h.parallel_for<class vignette>(sycl::nd_range{global, local}, [=](sycl::nd_item<2> item) {
            const int y = item.get_global_id(0), x = item.get_global_id(1);
            if (x >= width || y >= height) return;
            pixels[y][x] = (pixels[y][x] * falloff(x, y, width, height)) >> 8;
        });
    });
}

int main() {
    const int width = 854, height = 450;
    std::vector<unsigned char> pixels(width * height, 200);
    sycl::queue q;
    {
        sycl::buffer<unsigned char, 2> image(pixels.data(), sycl::range<2>(height, width));
        apply_vignette(q, image);
    }
    std::printf("%d\n", pixels.back());
}
