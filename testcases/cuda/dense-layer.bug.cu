#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>
#include <cuda_runtime.h>

#define CHECK(call) do { cudaError_t e_ = (call); if (e_ != cudaSuccess) { \
    std::fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, cudaGetErrorString(e_)); std::exit(1); } } while (0)

template <int TILE>
__global__ void dense_forward(const float *x, const float *w, float *y, int batch, int fan_in, int fan_out) {
    __shared__ float xs[TILE][TILE];
    __shared__ float ws[TILE][TILE];
    const int tx = threadIdx.x, ty = threadIdx.y;
    const int sample = blockIdx.y * TILE + ty;
    const int unit = blockIdx.x * TILE + tx;
    float acc = 0.0f;
    for (int k0 = 0; k0 < fan_in; k0 += TILE) {
        xs[ty][tx] = x[sample * fan_in + k0 + tx]; // expect: error cuda-missing-bounds-check
        ws[ty][tx] = w[(k0 + ty) * fan_out + unit];
        __syncthreads();
#pragma unroll
        for (int k = 0; k < TILE; ++k) acc += xs[ty][k] * ws[k][tx];
        __syncthreads();
    }
    if (sample < batch && unit < fan_out) y[sample * fan_out + unit] = acc;
}

void dense(const float *x, const float *w, float *y, int batch, int fan_in, int fan_out) {
    constexpr int T = 16;
    dim3 grid((fan_out + T - 1) / T, (batch + T - 1) / T);
    dense_forward<T><<<grid, dim3(T, T)>>>(x, w, y, batch, fan_in, fan_out);
    CHECK(cudaGetLastError());
}

int main() {
    const int batch = 50, fan_in = 120, fan_out = 84;
    std::vector<float> x(batch * fan_in), w(fan_in * fan_out), y(batch * fan_out);
    for (size_t i = 0; i < x.size(); ++i) x[i] = float(1 + i % 7);
    for (size_t i = 0; i < w.size(); ++i) w[i] = float(1 + i % 5);

    float *d_x, *d_w, *d_y;
    CHECK(cudaMalloc(&d_x, x.size() * sizeof(float)));
    CHECK(cudaMalloc(&d_w, w.size() * sizeof(float)));
    CHECK(cudaMalloc(&d_y, y.size() * sizeof(float)));
    CHECK(cudaMemcpy(d_x, x.data(), x.size() * sizeof(float), cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy(d_w, w.data(), w.size() * sizeof(float), cudaMemcpyHostToDevice));
    dense(d_x, d_w, d_y, batch, fan_in, fan_out);
    CHECK(cudaMemcpy(y.data(), d_y, y.size() * sizeof(float), cudaMemcpyDeviceToHost));

    int wrong = 0;
    for (int s = 0; s < batch; ++s)
        for (int u = 0; u < fan_out; ++u) {
            float want = 0.0f;
            for (int k = 0; k < fan_in; ++k) want += x[s * fan_in + k] * w[k * fan_out + u];
            wrong += y[s * fan_out + u] != want;
        }
    CHECK(cudaFree(d_x));
    CHECK(cudaFree(d_w));
    CHECK(cudaFree(d_y));
    std::printf("%d mismatches\n", wrong);
    return wrong == 0 ? 0 : 1;
}
