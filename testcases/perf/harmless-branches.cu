// options: --checks=perf-*
// A leader of each warp or of a few lanes, a choice between two values and a test of data get no advice.
// detail: of a block's 8 warps, the branch splits 8
__global__ void mark(float *leaders, float *quarters, float *out, const float *in) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (threadIdx.x % 32 == 0) leaders[i / 32] = 1;
    if (threadIdx.x % 4 == 0) quarters[i / 4] = 1;
    float sign = 1;
    if (threadIdx.x % 2 == 1) sign = -1;
    if (in[i] > 0) out[i] = sign;
}

void run(float *leaders, float *quarters, float *out, const float *in) { mark<<<4096, 256>>>(leaders, quarters, out, in); }
