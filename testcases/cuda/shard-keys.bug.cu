#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>
#include <cuda_runtime.h>

#define CHECK(call) do { cudaError_t e_ = (call); if (e_ != cudaSuccess) { \
    std::fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, cudaGetErrorString(e_)); std::exit(1); } } while (0)

__host__ __device__ inline unsigned scramble(unsigned key) {
    key = (key ^ (key >> 13)) * 0x9a3f51b7u;
    return key ^ (key >> 17);
}

__global__ void assign_shards(const unsigned *keys, int *shard, int shards, int num_keys) {
    const int k = blockIdx.x * blockDim.x + threadIdx.x;
    if (k < num_keys) shard[k] = scramble(keys[k]) % shards;
}

void shard_keys(const unsigned *d_keys, int *d_shard, int shards, int num_keys) {
    const int threads_per_block = 256;
    const int num_blocks = (num_keys + threads_per_block - 1) / threads_per_block;
    assign_shards<<<threads_per_block, num_blocks>>>(d_keys, d_shard, shards, num_keys); // expect: error cuda-invalid-launch
    CHECK(cudaGetLastError());
}

int main() {
    const int num_keys = 500000, shards = 24;
    std::vector<unsigned> keys(num_keys);
    for (int k = 0; k < num_keys; ++k) keys[k] = 1000003u * k + 17u;

    unsigned *d_keys;
    int *d_shard;
    CHECK(cudaMalloc(&d_keys, num_keys * sizeof(unsigned)));
    CHECK(cudaMalloc(&d_shard, num_keys * sizeof(int)));
    CHECK(cudaMemcpy(d_keys, keys.data(), num_keys * sizeof(unsigned), cudaMemcpyHostToDevice));
    shard_keys(d_keys, d_shard, shards, num_keys);
    std::vector<int> shard(num_keys);
    CHECK(cudaMemcpy(shard.data(), d_shard, num_keys * sizeof(int), cudaMemcpyDeviceToHost));

    int wrong = 0;
    for (int k = 0; k < num_keys; ++k) wrong += shard[k] != int(scramble(keys[k]) % shards);
    CHECK(cudaFree(d_keys));
    CHECK(cudaFree(d_shard));
    std::printf("%d mismatches\n", wrong);
    return wrong == 0 ? 0 : 1;
}
