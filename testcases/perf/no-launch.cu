// options: --checks=perf-*
// detail: the block is out of view, and is taken to have 256 threads
// detail: 'in[order[i]]' reads addresses that depend on data
__global__ void row_sums(float *out, const float *in, int rows, int columns) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= rows) return;
    float sum = 0;
    for (int c = 0; c < columns; ++c)
        sum += in[row * columns + c]; // expect: remark perf-uncoalesced-access: let the threads of a warp share that loop
    out[row] = sum;
}

// Nothing says that this stride is ever more than 1.
__global__ void pick(float *out, const float *in, int n, int stride) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = in[i * stride];
}

__global__ void gather(float *out, const float *in, const int *order, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = in[order[i]];
}
