// Faults that need tiny or misaligned sizes are no faults; their neighbours, which need none, are.
#include <cooperative_groups.h>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <cuda_runtime.h>

__global__ void right_vector_rows(float *out, int columns) { // verdict: safe-if
  float *row = out + blockIdx.x * columns;
  for (int c = threadIdx.x * 4; c < columns; c += blockDim.x * 4)
    *reinterpret_cast<float4 *>(row + c) = make_float4(c, c, c, c);
}

__global__ void wrong_vector_rows(float *out, int columns) {
  float *row = out + blockIdx.x * columns;
  for (int c = threadIdx.x * 4; c <= columns; c += blockDim.x * 4)
    *reinterpret_cast<float4 *>(row + c) = make_float4(c, c, c, c); // expect: warning cuda-data-race
}

// One missing guard is one finding, though the threads past the edge also run into the next row.
__global__ void wrong_unguarded(float *out, int width) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  out[y * width + x] = x; // expect: warning cuda-missing-bounds-check
}

__global__ void right_bins(int *bins, int n) { // verdict: safe-if
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
    atomicAdd(bins + threadIdx.x, 1);
}

void count() {
  int *bins;
  cudaMalloc(&bins, 4096 * sizeof(int));
  right_bins<<<64, 256>>>(bins, 1 << 20);
}

// A block reads many items and leaves one result for each thread.
__global__ void right_partials(int *partial, const char *data, int bytes) { // verdict: safe-if
  int sum = 0;
  for (int i = blockIdx.x * 64 + threadIdx.x; i < bytes; i += gridDim.x * 64)
    sum += data[i];
  partial[blockIdx.x * 64 + threadIdx.x] = sum;
}

void reduce(int *partial, const char *data, int bytes) {
  right_partials<<<(bytes + 64 * 240 - 1) / (64 * 240), 64>>>(partial, data, bytes);
}

__device__ float weights[4] = {1, 2, 3, 4};
__device__ float chosen;

__global__ void right_same_choice(float *out, int which, int n) { // verdict: safe-if
  chosen = weights[which];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = chosen;
}

__global__ void wrong_own_choice(float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  chosen = weights[i % 4]; // expect: error cuda-data-race
  if (i < n)
    out[i] = chosen;
}

__global__ void right_cache(float *out) { // verdict: safe-if
  extern __shared__ float cache[];
  cache[threadIdx.x] = threadIdx.x;
  out[threadIdx.x] = cache[threadIdx.x];
}

void fill(float *out, int available) {
  if (300 * 1024 <= available)
    right_cache<<<1, 128, 300 * 1024>>>(out);
}

__global__ void wrong_plane(float *a, int w, int h) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < w && y < h)
    a[y * w + x] = 1;
}

void paint() {
  float *a;
  cudaMalloc(&a, 64 * 64 * sizeof(float));
  wrong_plane<<<4, 16>>>(a, 64, 64); // expect: error cuda-incomplete-coverage
}

__global__ void wrong_meeting(float *a) {
  auto grid = cooperative_groups::this_grid();
  a[grid.thread_rank()] = 1;
  grid.sync();
}

void meet(float *a) {
  wrong_meeting<<<4, 256>>>(a); // expect: error cuda-invalid-launch: cudaLaunchCooperativeKernel
}

__attribute__((const)) int more(void *stream);

__global__ void doubtful_records(float *a) { // verdict: unknown
  a[blockIdx.x * blockDim.x + threadIdx.x] = 1;
}

// As far as can be seen the loop runs for ever or not at all, which must not make 'count' zero.
void load(void *stream) {
  int count = 0;
  while (more(stream))
    count++;
  float *a;
  cudaMalloc(&a, count * sizeof(float));
  doubtful_records<<<(count + 255) / 256, 256>>>(a);
}

__global__ void wrong_options(float *a) {
  a[blockIdx.x * blockDim.x + threadIdx.x] = 1; // expect: warning cuda-missing-bounds-check
}

__global__ void right_options(float *a, int n) { // verdict: safe-if
  __shared__ float tile[256];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  tile[threadIdx.x] = i;
  if (i < n)
    a[i] = tile[threadIdx.x];
}

void run(int argc, char **argv) {
  int n = 1024, block = 256;
  for (int i = 1; i < argc; i++) {
    if (strcmp(argv[i], "-n") == 0)
      n = atoi(argv[++i]);
    else if (strcmp(argv[i], "-narrow") == 0)
      block = 64;
  }
  float *a;
  cudaMalloc(&a, n * sizeof(float));
  wrong_options<<<(n + 255) / 256, 256>>>(a);
  right_options<<<(n + block - 1) / block, block>>>(a, n);
}

__global__ void wrong_records(float *a) {
  a[blockIdx.x * blockDim.x + threadIdx.x] = 1; // expect: warning cuda-missing-bounds-check
}

void read(FILE *file) {
  int count = 0;
  for (float value; fscanf(file, "%f", &value) == 1;)
    count++;
  float *a;
  cudaMalloc(&a, count * sizeof(float));
  wrong_records<<<(count + 255) / 256, 256>>>(a);
}

template <int> __device__ void fold(float *data) {
  extern __shared__ float part[];
  part[threadIdx.x] = data[threadIdx.x];
  for (unsigned step = 1; step < blockDim.x; step *= 2) {
    __syncthreads();
    if (threadIdx.x % (2 * step) == 0)
      part[threadIdx.x] += part[threadIdx.x + step];
  }
}

__global__ void right_tree(float *data) { fold<0>(data); }    // verdict: safe-if
__global__ void doubtful_tree(float *data) { fold<1>(data); } // verdict: unknown

void trees(float *data, int threads, int n) {
  right_tree<<<1, threads, threads * sizeof(float)>>>(data);
  cudaMalloc(&data, n * sizeof(float));
  doubtful_tree<<<1, n, n * sizeof(float)>>>(data);
}
