// options: --checks=perf-*
// detail: 'in[row * 1024 + column]' reads 4 sectors per request, coalesced; 32 bursts of 128 bytes per block
// detail: 'in[row * 1024 + column + 1]' reads 5 sectors per request, coalesced; 64 bursts of 128 bytes per block
// detail: 'tile[threadIdx.y][threadIdx.x]' writes shared memory with no bank conflict
// detail: 'padded[threadIdx.x][threadIdx.y]' reads shared memory with no bank conflict
__global__ void flip_tiles(float *out, const float *in) {
    __shared__ float tile[32][32];
    __shared__ float padded[32][33];
    int row = blockIdx.y * 32 + threadIdx.y, column = blockIdx.x * 32 + threadIdx.x;
    tile[threadIdx.y][threadIdx.x] = in[row * 1024 + column];
    padded[threadIdx.y][threadIdx.x] = in[row * 1024 + column + 1];
    __syncthreads();
    float sum = tile[threadIdx.x][threadIdx.y]; // expect: remark perf-bank-conflict: a 32-way bank conflict
    out[row * 1024 + column] = sum + padded[threadIdx.x][threadIdx.y];
}

void run(float *out, const float *in) { flip_tiles<<<dim3(32, 32), dim3(32, 32)>>>(out, in); }
