// The host's own use of the device's memory.
#include <cstring>

__global__ void clear_by_host(float *x) { x[threadIdx.x] *= 2; }
__global__ void copy_by_host(float *x) { x[threadIdx.x] *= 2; }
__global__ void by_runtime(float *x) { x[threadIdx.x] *= 2; } // verdict: safe-if

void launch(float *result) {
  float *a, *b, *c;
  cudaMalloc(&a, 32 * sizeof(float));
  cudaMalloc(&b, 32 * sizeof(float));
  cudaMalloc(&c, 32 * sizeof(float));
  memset(a, 0, 32 * sizeof(float)); // expect: error cuda-host-pointer: the host writes
  clear_by_host<<<1, 32>>>(a);
  copy_by_host<<<1, 32>>>(b);
  memcpy(result, b, 32 * sizeof(float)); // expect: error cuda-host-pointer: the host reads
  cudaMemset(c, 0, 32 * sizeof(float));
  by_runtime<<<1, 32>>>(c);
  cudaMemcpy(result, c, 32 * sizeof(float), cudaMemcpyDeviceToHost);
}

__device__ int named, fetched;
__global__ void count_named() { atomicAdd(&named, 1); }
__global__ void count_fetched() { atomicAdd(&fetched, 1); } // verdict: safe

int counts() {
  count_named<<<1, 32>>>();
  count_fetched<<<1, 32>>>();
  int copy;
  cudaMemcpyFromSymbol(&copy, fetched, sizeof copy);
  return copy + named; // expect: warning cuda-host-pointer: the host reads 'named'
}

__global__ void read_early(float *x) { x[threadIdx.x] = 1; }
__global__ void read_after_wait(float *x) { x[threadIdx.x] = 1; } // verdict: safe-if

float fetch(cudaStream_t stream) {
  float *a, *b, *pinned;
  cudaMalloc(&a, 32 * sizeof(float));
  cudaMalloc(&b, 32 * sizeof(float));
  cudaMallocHost(&pinned, 64 * sizeof(float));
  read_after_wait<<<1, 32, 0, stream>>>(a);
  cudaMemcpyAsync(pinned, a, 32 * sizeof(float), cudaMemcpyDeviceToHost, stream);
  cudaStreamSynchronize(stream);
  read_early<<<1, 32, 0, stream>>>(b);
  cudaMemcpyAsync(pinned + 32, b, 32 * sizeof(float), cudaMemcpyDeviceToHost, stream);
  const float first = pinned[0];
  return first + pinned[32]; // expect: warning cuda-data-race: cudaMemcpyAsync
}
