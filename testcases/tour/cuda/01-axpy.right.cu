// The guard stops the threads that have no element.
#include <cstdio>

__global__ void axpy(int len, double *out, double scale, const double *u, const double *v) {
    int at = blockIdx.x * blockDim.x + threadIdx.x;
    if (at < len) out[at] = scale * u[at] + v[at];
}

int main() {
    const int len = 1000;
    double *out, *u, *v;
    cudaMallocManaged(&out, len * sizeof(double));
    cudaMallocManaged(&u, len * sizeof(double));
    cudaMallocManaged(&v, len * sizeof(double));
    for (int i = 0; i < len; i++) u[i] = v[i] = i;
    axpy<<<(len + 255) / 256, 256>>>(len, out, 2.0, u, v);
    cudaDeviceSynchronize();
    std::printf("%.1f\n", out[len - 1]);
}
