// options: --checks=perf-* --gpu-arch=sm_86
__global__ void clear(float *out) { out[blockIdx.x * blockDim.x + threadIdx.x] = 0; }

__global__ void mirror(float *out) {
    extern __shared__ float staged[];
    staged[threadIdx.x] = threadIdx.x;
    __syncthreads();
    out[blockIdx.x * blockDim.x + threadIdx.x] = staged[blockDim.x - 1 - threadIdx.x];
}

template <int threads> void tuned(float *out) { clear<<<65536, threads>>>(out); }

void tune(float *out, bool wide) { wide ? tuned<256>(out) : tuned<32>(out); }

void run(float *out) {
    clear<<<65536, 32>>>(out); // expect: remark perf-occupancy: at most 33% on sm_86
    clear<<<8, 32>>>(out);     // Too few blocks for the limit to matter.
    clear<<<65536, 256>>>(out);
    mirror<<<65536, 128, 40000>>>(out); // expect: remark perf-occupancy: 40000 bytes of shared memory; 24576 would reach 33%
}
