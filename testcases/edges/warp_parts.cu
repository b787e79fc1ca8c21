// A barrier for some lanes of a warp orders those lanes, and says nothing of the others.
#include <cooperative_groups.h>
namespace cg = cooperative_groups;

__global__ void mask_leaves_lanes_out(float *out) {
  __shared__ float s[32];
  const int lane = threadIdx.x;
  s[lane] = out[lane]; // expect: error cuda-data-race
  if (lane < 16) {
    __syncwarp(0x0000ffff);
    out[lane] = s[lane + 16];
  }
}

__global__ void ballot_leaves_lanes_out(float *out) {
  __shared__ float s[32];
  const int lane = threadIdx.x;
  const unsigned mask = __ballot_sync(0xffffffff, lane < 16);
  s[lane] = out[lane]; // expect: error cuda-data-race
  if (lane < 16) {
    __syncwarp(mask);
    out[lane] = s[lane + 16];
  }
}

__global__ void halves_apart(float *out) {
  __shared__ float s[32];
  const int lane = threadIdx.x;
  s[lane] = out[lane]; // expect: error cuda-data-race
  __syncwarp(lane < 16 ? 0x0000ffff : 0xffff0000);
  out[lane] = s[31 - lane];
}

__global__ void within_each_half(float *out) {
  __shared__ float s[32];
  const int lane = threadIdx.x;
  s[lane] = out[lane];
  __syncwarp(lane < 16 ? 0x0000ffff : 0xffff0000);
  out[lane] = s[lane ^ 15];
}

__global__ void shrinking_masks(float *out) {
  __shared__ float s[32];
  const int lane = threadIdx.x;
  s[lane] = out[lane];
  __syncwarp();
  for (int half = 16; half > 0; half /= 2)
    if (lane < half) {
      s[lane] += s[lane + half];
      __syncwarp((1u << half) - 1);
    }
  if (lane == 0) out[0] = s[0];
}

__global__ void tile_and_then_warp(float *out) {
  __shared__ float s[32], t[32];
  const auto tile = cg::tiled_partition<16>(cg::this_thread_block());
  const int lane = threadIdx.x;
  s[lane] = out[lane];
  tile.sync();
  t[lane] = s[lane ^ 1];
  __syncwarp();
  out[lane] = t[31 - lane];
}

__global__ void tile_alone(float *out) {
  __shared__ float s[32];
  const auto tile = cg::tiled_partition<16>(cg::this_thread_block());
  s[threadIdx.x] = out[threadIdx.x]; // expect: error cuda-data-race
  tile.sync();
  out[threadIdx.x] = s[31 - threadIdx.x];
}

__global__ void half_never_comes(float *out) {
  __shared__ float s[32];
  const int lane = threadIdx.x;
  s[lane] = out[lane]; // expect: error cuda-data-race
  if (lane < 16) {
    __syncwarp();
    out[lane] = s[lane + 16];
  }
}

__global__ void each_half_comes_its_own_way(float *out) {
  __shared__ float s[32];
  const int lane = threadIdx.x;
  s[lane] = out[lane];
  if (lane < 16) {
    __syncwarp();
    out[lane] = s[lane + 16];
  } else {
    __syncwarp();
    out[lane] = s[lane - 16];
  }
}

__global__ void each_half_has_its_own_mask(float *out) {
  __shared__ float s[32];
  const int lane = threadIdx.x;
  s[lane] = out[lane]; // expect: error cuda-data-race
  if (lane < 16)
    __syncwarp(0x0000ffff);
  else
    __syncwarp(0xffff0000);
  out[lane] = s[31 - lane];
}

void launch(float *out) {
  half_never_comes<<<1, 32>>>(out);
  each_half_comes_its_own_way<<<1, 32>>>(out);
  each_half_has_its_own_mask<<<1, 32>>>(out);
  mask_leaves_lanes_out<<<1, 32>>>(out);
  ballot_leaves_lanes_out<<<1, 32>>>(out);
  halves_apart<<<1, 32>>>(out);
  within_each_half<<<1, 32>>>(out);
  shrinking_masks<<<1, 32>>>(out);
  tile_and_then_warp<<<1, 32>>>(out);
  tile_alone<<<1, 32>>>(out);
}
