// What the host's code does and does not say of a launch.
#include <cstdlib>
#include <list>

// The loop changes neither the size nor the buffer, whatever the kernel keeps in shared memory.
__global__ void staged(float *out) { // verdict: safe-if
  __shared__ float stage[64];
  stage[threadIdx.x] = threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = stage[63 - threadIdx.x];
}

static void repeat_staged(float *out, int times) {
  for (int round = 0; round < times; ++round)
    for (int again = 0; again < times; ++again) staged<<<1, 64>>>(out);
}

void run_staged(int times) {
  float *out;
  cudaMalloc(&out, 64 * sizeof(float));
  repeat_staged(out, times);
}

// A launch through a pointer of unknown value may run any kernel whose address is taken.
__global__ void unguarded(float *out) { // verdict: unknown
  out[blockIdx.x * blockDim.x + threadIdx.x] = 0;
}

void run_known_and_any(int blocks, void (*any)(float *)) {
  float *out;
  cudaMalloc(&out, blocks * 64 * sizeof(float));
  void (*known)(float *) = unguarded;
  known<<<blocks, 64>>>(out);
  any<<<blocks + 1, 64>>>(out);
}

// The guard has a length of its own, which is then that of the data.
__global__ void up_to(float *out, int last) { // verdict: safe-if
  const int at = blockIdx.x * blockDim.x + threadIdx.x;
  if (at <= last) out[at] = 0;
}

void run_up_to(float *out, int length, int last) { up_to<<<(length + 63) / 64, 64>>>(out, last); }

// A table of shapes says nothing of a buffer.
dim3 shapes[2];

__global__ void by_table(float *out) { // verdict: unknown
  out[blockIdx.x * 64 + threadIdx.x] = 0;
}

void run_by_table(int which) {
  float *out;
  cudaMalloc(&out, 4096 * sizeof(float));
  by_table<<<shapes[which].x, 64>>>(out);
}

// Only a large input makes the grid outgrow the buffer.
__global__ void per_block(float *sums) {
  if (threadIdx.x == 0) sums[blockIdx.x] = 0; // expect: warning cuda-missing-bounds-check
}

void run_per_block(int length) {
  float *sums;
  cudaMalloc(&sums, 256 * sizeof(float));
  per_block<<<(length + 63) / 64, 64>>>(sums);
}

// Two pointers out of a pool are not known to be one.
__global__ void gather(int *to, const int *from, int length) { // verdict: unknown
  const int at = blockIdx.x * blockDim.x + threadIdx.x;
  if (at < length) to[at] = from[from[at]];
}

void run_gather(std::list<int *> &pool, int length) {
  int *from = pool.back();
  pool.pop_back();
  gather<<<(length + 63) / 64, 64>>>(pool.back(), from, length);
}

// Every thread stores the same value before it reads it, whatever happens between.
__device__ int mode;
__device__ void elsewhere();

__global__ void rereads(int *out, int chosen) { // verdict: unknown
  mode = chosen;
  elsewhere();
  out[threadIdx.x] = mode;
}

// A first value is no store by the host.
__device__ int first_value = 1;

__global__ void counts() { // verdict: safe
  first_value += 1;
}

// All threads of a block store one address, which they then read.
__global__ void row_in_shared(float *out) { // verdict: safe-if
  __shared__ int start;
  start = blockIdx.x * 64;
  out[start + threadIdx.x] = 0;
}

// Letters are fewer than the values of a byte.
__global__ void letters(const char *text, int *counts) { // verdict: safe-if
  atomicAdd(&counts[(text[threadIdx.x] - 'a') / 4], 1);
}

// A call out of view may change the count, but nothing says that it does.
int sets;
void report();

__global__ void per_set(int *out) { // verdict: unknown
  if (threadIdx.x == 0) out[blockIdx.x] = 0;
}

void run_per_set() {
  int *out;
  cudaMalloc(&out, sets * sizeof(int));
  report();
  per_set<<<sets, 32>>>(out);
}

// One missing guard, though three buffers are overrun.
__global__ void tile_sum(float *sum, const float *a, const float *b) {
  const int at = blockIdx.x * 32 + threadIdx.x;
  float total = 0;
  for (int k = 0; k < 4; ++k) total += a[at];
  if (total > 0) total += b[at];
  sum[at] = total; // expect: warning cuda-missing-bounds-check
}

void run_tile_sum(int length) {
  float *sum, *a, *b;
  cudaMalloc(&sum, length * sizeof(float));
  cudaMalloc(&a, length * sizeof(float));
  cudaMalloc(&b, length * sizeof(float));
  tile_sum<<<(length + 31) / 32, 32>>>(sum, a, b);
}

int main() {
  counts<<<1, 1>>>();
  float *out;
  cudaMalloc(&out, 256 * sizeof(float));
  row_in_shared<<<4, 64>>>(out);
  char *text;
  int *bins;
  cudaMalloc(&text, 64);
  cudaMalloc(&bins, 7 * sizeof(int));
  letters<<<1, 64>>>(text, bins);
}
