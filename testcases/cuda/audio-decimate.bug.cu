#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>
#include <cuda_runtime.h>

#define CHECK(call) do { cudaError_t e_ = (call); if (e_ != cudaSuccess) { \
    std::fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, cudaGetErrorString(e_)); std::exit(1); } } while (0)

template <typename Sample>
__global__ void halve_rate_kernel(Sample *dst, const Sample *src, int dst_len, int src_len) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < dst_len) {
        const int first = src[2 * i];
        const int second = src[2 * i + 1]; // expect: error cuda-out-of-bounds
        dst[i] = static_cast<Sample>((first + second) / 2);
    }
}

static int halved(int len) { return (len + 1) / 2; }

template <typename Sample>
void halve_rate(Sample *dst, const Sample *src, int src_len) {
    const int dst_len = halved(src_len);
    halve_rate_kernel<<<(dst_len + 255) / 256, 256>>>(dst, src, dst_len, src_len);
    CHECK(cudaGetLastError());
}

int main() {
    const int src_len = 11025, dst_len = halved(src_len);
    std::vector<short> src(src_len), dst(dst_len);
    for (int i = 0; i < src_len; ++i) src[i] = short(500 + (i * 13) % 9000);

    short *d_src, *d_dst;
    CHECK(cudaMalloc(&d_src, src_len * sizeof(short)));
    CHECK(cudaMalloc(&d_dst, dst_len * sizeof(short)));
    CHECK(cudaMemcpy(d_src, src.data(), src_len * sizeof(short), cudaMemcpyHostToDevice));
    halve_rate(d_dst, d_src, src_len);
    CHECK(cudaMemcpy(dst.data(), d_dst, dst_len * sizeof(short), cudaMemcpyDeviceToHost));

    int wrong = dst[dst_len - 1] != src[src_len - 1];
    for (int i = 0; i < src_len / 2; ++i) wrong += dst[i] != (src[2 * i] + src[2 * i + 1]) / 2;
    CHECK(cudaFree(d_src));
    CHECK(cudaFree(d_dst));
    std::printf("%d mismatches\n", wrong);
    return wrong == 0 ? 0 : 1;
}
