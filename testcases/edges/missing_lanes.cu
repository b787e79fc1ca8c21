// Values that are taken from threads which never gave one.
__global__ void bins_unset(const unsigned char *in, int *out) {
  __shared__ int bins[256];
  atomicAdd(&bins[in[threadIdx.x]], 1); // expect: warning cuda-incomplete-coverage: first value
  __syncthreads();
  out[threadIdx.x] = bins[threadIdx.x];
}

__global__ void bins_cleared(const unsigned char *in, int *out) { // verdict: safe-if
  __shared__ int bins[256];
  bins[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd(&bins[in[threadIdx.x]], 1);
  __syncthreads();
  out[threadIdx.x] = bins[threadIdx.x];
}

__global__ void tail_unset(const float *in, float *out, int n) {
  __shared__ float part[256];
  const int t = threadIdx.x, i = blockIdx.x * 256 + t;
  if (i < n) part[t] = in[i];
  __syncthreads();
  for (int half = 128; half > 0; half /= 2) {
    if (t < half) part[t] += part[t + half]; // expect: warning cuda-incomplete-coverage: gathers
    __syncthreads();
  }
  if (t == 0) out[blockIdx.x] = part[0];
}

__global__ void tail_skipped(const float *in, float *out, int n) { // verdict: safe-if
  __shared__ float part[256];
  const int t = threadIdx.x, i = blockIdx.x * 256 + t;
  if (i < n) part[t] = in[i];
  __syncthreads();
  for (int half = 128; half > 0; half /= 2) {
    if (t < half && i + half < n) part[t] += part[t + half];
    __syncthreads();
  }
  if (t == 0) out[blockIdx.x] = part[0];
}

__global__ void half_a_warp(float *x) {
  float v = x[threadIdx.x];
  if (threadIdx.x < 16) v += __shfl_down_sync(0xffffffff, v, 16); // expect: warning cuda-barrier-divergence
  x[threadIdx.x] = v;
}

__global__ void whole_warps(float *x) { // verdict: safe-if
  float v = x[threadIdx.x];
  if (threadIdx.x < 32) v += __shfl_down_sync(0xffffffff, v, 16);
  x[threadIdx.x] = v;
}

__global__ void vote_before_barrier(int *x) {
  int v = x[threadIdx.x];
  if (threadIdx.x % 2) v = __any_sync(0xffffffff, v); // expect: warning cuda-barrier-divergence
  __syncthreads();
  x[threadIdx.x] = v;
}

__global__ void vote_after_exit(int *x) { // verdict: safe-if
  if (threadIdx.x >= 20) return;
  x[threadIdx.x] = __any_sync(0xffffffff, x[threadIdx.x]);
}

void launch(const unsigned char *bytes, int *counts, float *in, float *out, int n) {
  bins_unset<<<1, 256>>>(bytes, counts);
  bins_cleared<<<1, 256>>>(bytes, counts);
  tail_unset<<<(n + 255) / 256, 256>>>(in, out, n);
  tail_skipped<<<(n + 255) / 256, 256>>>(in, out, n);
  half_a_warp<<<1, 64>>>(in);
  whole_warps<<<1, 64>>>(in);
  vote_before_barrier<<<1, 64>>>(counts);
  vote_after_exit<<<1, 64>>>(counts);
}
