// A grid that comes from a function out of view may round up.
dim3 grid_for(size_t items);

__global__ void unguarded(float *x) {
  int i = (blockIdx.x + blockIdx.y * gridDim.x) * blockDim.x + threadIdx.x;
  x[i] *= 2; // expect: warning cuda-missing-bounds-check
}

__global__ void guarded(float *x, int n) {
  int i = (blockIdx.x + blockIdx.y * gridDim.x) * blockDim.x + threadIdx.x;
  if (i < n) x[i] *= 2;
}

void twice(float *x, int n) {
  unguarded<<<grid_for(n), 512>>>(x);
  guarded<<<grid_for(n), 512>>>(x, n);
}
