#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>
#include <cuda_runtime.h>

#define CHECK(call) do { cudaError_t e_ = (call); if (e_ != cudaSuccess) { \
    std::fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, cudaGetErrorString(e_)); std::exit(1); } } while (0)
#define CEIL_DIV(a, b) (((a) + (b) - 1) / (b))

template <typename T>
__global__ void leaky_relu_kernel(T *out, const T *in, T slope) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    const T v = in[i];
    out[i] = v > T(0) ? v : v * slope; // expect: error cuda-missing-bounds-check
}

template <typename T>
void leaky_relu(T *out, const T *in, T slope, int n, cudaStream_t stream) {
    constexpr int kThreads = 256;
    leaky_relu_kernel<T><<<CEIL_DIV(n, kThreads), kThreads, 0, stream>>>(out, in, slope);
    CHECK(cudaGetLastError());
}

int main() {
    const int n = 50257;
    std::vector<float> x(n), y(n);
    for (int i = 0; i < n; ++i) x[i] = float(i % 41 - 20);

    float *d_x, *d_y;
    CHECK(cudaMalloc(&d_x, n * sizeof(float)));
    CHECK(cudaMalloc(&d_y, n * sizeof(float)));
    CHECK(cudaMemcpy(d_x, x.data(), n * sizeof(float), cudaMemcpyHostToDevice));
    leaky_relu(d_y, d_x, 0.125f, n, nullptr);
    CHECK(cudaMemcpy(y.data(), d_y, n * sizeof(float), cudaMemcpyDeviceToHost));

    int wrong = 0;
    for (int i = 0; i < n; ++i) wrong += y[i] != (x[i] > 0 ? x[i] : x[i] * 0.125f);
    CHECK(cudaFree(d_x));
    CHECK(cudaFree(d_y));
    std::printf("%d mismatches\n", wrong);
    return wrong == 0 ? 0 : 1;
}
