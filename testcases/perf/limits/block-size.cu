// options: --checks=perf-*
// detail: the best block size is 512 (17% with 32, 33% with 64, 67% with 128, 100% with 256, 100% with 512, 67% with 1024)
__global__ void clear(float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = 0;
}

void run(float *out, int n) {
    clear<<<(n + 63) / 64, 64>>>(out, n); // expect: remark perf-occupancy: blocks of 512 threads would reach 100%
}
