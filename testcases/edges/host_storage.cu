// Memory that one of the host and the device uses, and that only the other can reach.
#include <vector>

__global__ void twice(float *x, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) x[i] *= 2;
}

void from_a_parameter(std::vector<float> &values) {
  const int n = values.size();
  twice<<<(n + 255) / 256, 256>>>(values.data(), n); // expect: warning cuda-host-pointer
}

void pinned_first(std::vector<float> &values) {
  const int n = values.size();
  cudaHostRegister(values.data(), n * sizeof(float), 0);
  twice<<<(n + 255) / 256, 256>>>(&values[0], n);
}

template <class T> struct Managed {
  using value_type = T;
  T *allocate(size_t count);
  void deallocate(T *, size_t);
};

void with_an_allocator(std::vector<float, Managed<float>> &values) {
  const int n = values.size();
  twice<<<(n + 255) / 256, 256>>>(values.data(), n);
}

float read_without_a_copy(int n) {
  float *uncopied;
  cudaMalloc(&uncopied, n * sizeof *uncopied);
  twice<<<(n + 255) / 256, 256>>>(uncopied, n);
  cudaDeviceSynchronize();
  return uncopied[0]; // expect: error cuda-host-pointer: the host reads 'uncopied'
}

float read_without_a_wait(int n) {
  float *x;
  cudaMallocManaged(&x, n * sizeof *x);
  twice<<<(n + 255) / 256, 256>>>(x, n);
  return x[0]; // expect: warning cuda-data-race: may still be running
}

float read_after_a_wait(int n) {
  float *x;
  cudaMallocManaged(&x, n * sizeof *x);
  for (int i = 0; i < n; i++) x[i] = i;
  twice<<<(n + 255) / 256, 256>>>(x, n);
  cudaDeviceSynchronize();
  const float first = x[0];
  cudaFree(x);
  return first;
}

void copied_the_wrong_way(float *host, int n) {
  float *target;
  cudaMalloc(&target, n * sizeof *target);
  cudaMemcpy(host, target, n * sizeof *target, cudaMemcpyHostToDevice); // expect: warning cuda-host-pointer: direction
  twice<<<(n + 255) / 256, 256>>>(target, n);
}

void freed_first(int n) {
  float *freed;
  cudaMalloc(&freed, n * sizeof *freed);
  cudaFree(freed);
  twice<<<(n + 255) / 256, 256>>>(freed, n); // expect: error cuda-host-pointer: has been freed
}

void never_allocated(int n) {
  float *unset;
  twice<<<(n + 255) / 256, 256>>>(unset, n); // expect: error cuda-host-pointer: no memory was allocated
}

void a_quarter_copied_back(float *host) {
  float *x;
  cudaMalloc(&x, 4096 * sizeof *x);
  twice<<<16, 256>>>(x, 4096);
  cudaMemcpy(host, x, 1024 * sizeof *x, cudaMemcpyDeviceToHost);
}

__global__ void clear_rows(float **rows) { rows[threadIdx.x][0] = 0; }

void only_the_table_is_copied() {
  float *rows[32], **table;
  for (int i = 0; i < 32; i++) rows[i] = new float[8];
  cudaMalloc(&table, sizeof rows);
  cudaMemcpy(table, rows, sizeof rows, cudaMemcpyHostToDevice);
  clear_rows<<<1, 32>>>(table); // expect: error cuda-host-pointer
}

__global__ void first_half(float *x) { x[threadIdx.x] = 1; }
__global__ void second_half(float *x) { x[64 + threadIdx.x] = 1; } // expect: error cuda-missing-bounds-check

void kernel_from_a_switch(int which) {
  float *x;
  cudaMalloc(&x, 100 * sizeof *x);
  first_half<<<1, 64>>>(x);
  void (*kernel)(float *);
  switch (which) {
  case 0: kernel = first_half; break;
  case 1: kernel = second_half; break;
  }
  kernel<<<1, 64>>>(x);
}

struct Buffer {
  float *data;
  explicit Buffer(int n) { cudaMalloc(&data, n * sizeof *data); }
  ~Buffer() { cudaFree(data); }
};

static Buffer filled(int n) {
  Buffer buffer(n);
  cudaMemset(buffer.data, 0, n * sizeof(float));
  return buffer;
}

void returned_by_name(int n) {
  const Buffer buffer = filled(n);
  twice<<<(n + 255) / 256, 256>>>(buffer.data, n);
}

__device__ float table[256];
__device__ __managed__ float shared_table[256];
__global__ void clear(float *entries) { entries[threadIdx.x] = 0; }

void passed_by_name() {
  clear<<<1, 256>>>(shared_table);
  clear<<<1, 256>>>(table); // expect: error cuda-host-pointer
}
