// A counter hands out distinct slots, unless something else sets it meanwhile.

__global__ void reset_afterwards(int *out) { // verdict: safe-if
  __shared__ int next;
  __shared__ int slots[1024];
  if (threadIdx.x == 0) next = 0;
  __syncthreads();
  slots[atomicAdd(&next, 1)] = threadIdx.x;
  __syncthreads();
  if (threadIdx.x == 0) {
    out[blockIdx.x] = slots[0];
    next = 0;
  }
}

__global__ void reset_meanwhile(int *out) {
  __shared__ int next;
  __shared__ int slots[1024];
  if (threadIdx.x == 0) next = 0;
  __syncthreads();
  slots[atomicAdd(&next, 1)] = threadIdx.x; // expect: warning cuda-data-race
  if (threadIdx.x == 0) atomicExch(&next, 0);
  __syncthreads();
  if (threadIdx.x == 0) out[blockIdx.x] = slots[0];
}

void launch(int *out) {
  reset_afterwards<<<4, 64>>>(out);
  reset_meanwhile<<<4, 64>>>(out);
}
