#include <cstdio>
#include <sycl/sycl.hpp>
#include <vector>

struct Line {
    float slope, intercept, tolerance;
    bool accepts(sycl::float2 p) const { return sycl::fabs(slope * p.x() + intercept - p.y()) <= tolerance; }
};

int count_inliers(sycl::queue &q, std::vector<sycl::float2> &cloud, Line line) {
    int found = 0;
    {
        sycl::buffer points_buffer(cloud);
        sycl::buffer<int> inliers_buffer(&found, 1);
        q.submit([&](sycl::handler &h) {
            auto points = points_buffer.get_access<sycl::access::mode::read>(h);
            auto inliers = inliers_buffer.get_access<sycl::access::mode::read_write>(h);
            h.parallel_for<class vote>(points_buffer.get_range(), [=](sycl::item<1> i) {
                if (line.accepts(points[i]))
                    inliers[0] += 1; // expect: warning sycl-data-race
            });
        });
    }
    return found;
}

int main() {
    std::vector<sycl::float2> cloud(70000);
    for (int i = 0; i < 70000; ++i) cloud[i] = {float(i % 500), float(2 * (i % 500) + i % 13)};
    sycl::queue q;
    std::printf("%d\n", count_inliers(q, cloud, Line{2.0f, 5.0f, 3.5f}));
}
