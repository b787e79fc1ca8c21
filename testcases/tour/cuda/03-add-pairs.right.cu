// Each of the two elements has a guard.
#include <cstdio>

__global__ void add_pairs(int len, float *out, const float *u, const float *v) {
    int first = (blockIdx.x * blockDim.x + threadIdx.x) * 2;
    if (first < len) {
        out[first] = u[first] + v[first];
        if (first + 1 < len) out[first + 1] = u[first + 1] + v[first + 1];
    }
}

int main() {
    const int len = 1001;
    float *out, *u, *v;
    cudaMallocManaged(&out, len * sizeof(float));
    cudaMallocManaged(&u, len * sizeof(float));
    cudaMallocManaged(&v, len * sizeof(float));
    for (int i = 0; i < len; i++) u[i] = v[i] = i;
    add_pairs<<<(len + 511) / 512, 256>>>(len, out, u, v);
    cudaDeviceSynchronize();
    std::printf("%.1f\n", out[len - 1]);
}
