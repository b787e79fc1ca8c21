#include <thrust/device_vector.h>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>
#include <cuda_runtime.h>

#define CHECK(call) do { cudaError_t e_ = (call); if (e_ != cudaSuccess) { \
    std::fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, cudaGetErrorString(e_)); std::exit(1); } } while (0)

struct Line {
    float slope, intercept, tolerance;
    __host__ __device__ bool accepts(float2 p) const { return fabsf(slope * p.x + intercept - p.y) <= tolerance; }
};

__global__ void vote(const float2 *points, int count, Line line, int *inliers) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count) return;
    if (line.accepts(points[i])) {
        *inliers += 1; // expect: warning cuda-data-race
    }
}

int count_inliers(const thrust::device_vector<float2> &points, Line line, int *d_inliers) {
    const int count = points.size();
    CHECK(cudaMemset(d_inliers, 0, sizeof(int)));
    vote<<<(count + 255) / 256, 256>>>(thrust::raw_pointer_cast(points.data()), count, line, d_inliers);
    CHECK(cudaGetLastError());
    int inliers = 0;
    CHECK(cudaMemcpy(&inliers, d_inliers, sizeof(int), cudaMemcpyDeviceToHost));
    return inliers;
}

int main() {
    const int count = 70000;
    const Line line{2.0f, 5.0f, 3.5f};
    std::vector<float2> cloud(count);
    for (int i = 0; i < count; ++i) cloud[i] = make_float2(float(i % 500), float(2 * (i % 500) + i % 13));

    thrust::device_vector<float2> points(cloud.begin(), cloud.end());
    int *d_inliers;
    CHECK(cudaMalloc(&d_inliers, sizeof(int)));
    const int got = count_inliers(points, line, d_inliers);

    int want = 0;
    for (const float2 &p : cloud) want += line.accepts(p);
    const int wrong = got != want;
    CHECK(cudaFree(d_inliers));
    std::printf("%d mismatches\n", wrong);
    return wrong == 0 ? 0 : 1;
}
