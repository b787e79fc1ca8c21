#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>
#include <cuda_runtime.h>

static void require_success(cudaError_t status, const char *what) {
    if (status == cudaSuccess) return;
    std::fprintf(stderr, "%s: %s\n", what, cudaGetErrorString(status));
    std::exit(1);
}
#define CUDA_TRY(expr) require_success((expr), #expr)

__global__ void interest_due(const double *principal, double *interest, double rate, int loans) {
    int k = blockIdx.x * blockDim.x + threadIdx.x;
    if (k < loans) interest[k] = principal[k] * rate; // expect: error cuda-out-of-bounds
}

__global__ void settle_month(double *principal, const double *interest, double payment, int loans) {
    int k = blockIdx.x * blockDim.x + threadIdx.x;
    if (k < loans) principal[k] += interest[k] - payment; // expect: error cuda-out-of-bounds
}

int main() {
    const int loans = 400000, months = 2;
    const double rate = 1.0 / 128, payment = 250.0;
    std::vector<double> principal(loans), got(loans);
    for (int k = 0; k < loans; ++k) principal[k] = 10000.0 + k % 5000;

    double *d_principal = nullptr, *d_interest = nullptr;
    CUDA_TRY(cudaMalloc((void **)&d_principal, loans * sizeof(double)));
    CUDA_TRY(cudaMalloc((void **)&d_interest, loans));
    CUDA_TRY(cudaMemcpy(d_principal, principal.data(), loans * sizeof(double), cudaMemcpyHostToDevice));

    const int threads = 256, blocks = (loans + threads - 1) / threads;
    for (int m = 0; m < months; ++m) {
        interest_due<<<blocks, threads>>>(d_principal, d_interest, rate, loans);
        settle_month<<<blocks, threads>>>(d_principal, d_interest, payment, loans);
    }
    CUDA_TRY(cudaGetLastError());
    CUDA_TRY(cudaMemcpy(got.data(), d_principal, loans * sizeof(double), cudaMemcpyDeviceToHost));

    int wrong = 0;
    for (int k = 0; k < loans; ++k) {
        double want = principal[k];
        for (int m = 0; m < months; ++m) want += want * rate - payment;
        wrong += !(std::fabs(got[k] - want) < 1e-6);
    }
    CUDA_TRY(cudaFree(d_principal));
    CUDA_TRY(cudaFree(d_interest));
    std::printf("%d mismatches\n", wrong);
    return wrong == 0 ? 0 : 1;
}
