// Each function named wrong_* has a fault, and each one named right_* has none.
#include <cassert>
#include <cooperative_groups.h>
#include <cuda_runtime.h>
#include <vector>
namespace cg = cooperative_groups;

__global__ void right_transpose(const float *in, float *out, int w, int h) { // verdict: safe-if
  __shared__ float t[32][33];
  int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 32 + threadIdx.y;
  for (int j = 0; j < 32; j += 8)
    if (x < w && y + j < h)
      t[threadIdx.y + j][threadIdx.x] = in[(y + j) * w + x];
  __syncthreads();
  x = blockIdx.y * 32 + threadIdx.x;
  y = blockIdx.x * 32 + threadIdx.y;
  for (int j = 0; j < 32; j += 8)
    if (x < h && y + j < w)
      out[(y + j) * h + x] = t[threadIdx.x][threadIdx.y + j];
}

__global__ void wrong_transpose(const float *in, float *out, int w, int h) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < w && y < h)
    out[x * w + y] = in[y * w + x]; // expect: warning cuda-data-race // expect: warning cuda-out-of-bounds
}

void t(int w, int h) {
  float *a, *b;
  cudaMalloc(&a, w * h * 4);
  cudaMalloc(&b, w * h * 4);
  dim3 g((w + 31) / 32, (h + 31) / 32);
  right_transpose<<<g, dim3(32, 8)>>>(a, b, w, h);
  wrong_transpose<<<g, dim3(32, 32)>>>(a, b, w, h);
}

__global__ void wrong_scan(int *d, int n) {
  extern __shared__ int s[];
  int t = threadIdx.x;
  s[t] = d[t];
  __syncthreads();
  for (int o = 1; o < n; o *= 2) {
    if (t >= o)
      s[t] += s[t - o]; // expect: error cuda-data-race
    __syncthreads();
  }
  d[t] = s[t];
}

__global__ void right_scan(int *d, int n) { // verdict: safe-if
  extern __shared__ int s[];
  int t = threadIdx.x;
  s[t] = d[t];
  __syncthreads();
  for (int o = 1; o < n; o *= 2) {
    int v = t >= o ? s[t - o] : 0;
    __syncthreads();
    s[t] += v;
    __syncthreads();
  }
  d[t] = s[t];
}

__global__ void right_pingpong(int *d, int n) { // verdict: safe-if
  extern __shared__ int s[];
  int t = threadIdx.x, po = 0, pi = 1;
  s[t] = d[t];
  __syncthreads();
  for (int o = 1; o < n; o *= 2) {
    po = 1 - po;
    pi = 1 - po;
    s[po * n + t] = s[pi * n + t] + (t >= o ? s[pi * n + t - o] : 0);
    __syncthreads();
  }
  d[t] = s[po * n + t];
}

__global__ void right_blelloch(int *d, int n) { // verdict: safe-if
  extern __shared__ int s[];
  int t = threadIdx.x, o = 1;
  s[2 * t] = d[2 * t];
  s[2 * t + 1] = d[2 * t + 1];
  for (int k = n >> 1; k > 0; k >>= 1) {
    __syncthreads();
    if (t < k) {
      s[o * (2 * t + 2) - 1] += s[o * (2 * t + 1) - 1];
    }
    o *= 2;
  }
  if (t == 0)
    s[n - 1] = 0;
  for (int k = 1; k < n; k *= 2) {
    o >>= 1;
    __syncthreads();
    if (t < k) {
      int a = o * (2 * t + 1) - 1, b = o * (2 * t + 2) - 1, x = s[a];
      s[a] = s[b];
      s[b] += x;
    }
  }
  __syncthreads();
  d[2 * t] = s[2 * t];
  d[2 * t + 1] = s[2 * t + 1];
}

void scans() {
  int *d;
  cudaMalloc(&d, 1024);
  wrong_scan<<<1, 256, 1024>>>(d, 256);
  right_scan<<<1, 256, 1024>>>(d, 256);
  right_pingpong<<<1, 256, 2048>>>(d, 256);
  right_blelloch<<<1, 128, 1024>>>(d, 256);
}

__global__ void right_hist(const unsigned char *v, int n, unsigned *h) { // verdict: safe-if
  __shared__ unsigned l[256];
  for (int i = threadIdx.x; i < 256; i += blockDim.x)
    l[i] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    atomicAdd(&l[v[i]], 1);
  __syncthreads();
  for (int i = threadIdx.x; i < 256; i += blockDim.x)
    atomicAdd(h + i, l[i]);
}

__global__ void wrong_hist(const unsigned char *v, int n, unsigned *h) {
  __shared__ unsigned l[256];
  for (int i = threadIdx.x; i < 256; i += blockDim.x)
    l[i] = 0; // expect: warning cuda-data-race
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    atomicAdd(&l[v[i]], 1);
  __syncthreads();
  for (int i = threadIdx.x; i < 256; i += blockDim.x)
    atomicAdd(h + i, l[i]);
}

__global__ void wrong_hist2(const unsigned char *v, int n, unsigned *h) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    h[v[i]]++; // expect: warning cuda-data-race
}

__device__ float wsum(float v) {
  for (int o = 16; o; o >>= 1)
    v += __shfl_down_sync(~0u, v, o);
  return v;
}

__device__ float bsum(float v) {
  __shared__ float s[32];
  int l = threadIdx.x % 32, w = threadIdx.x / 32;
  v = wsum(v);
  if (l == 0)
    s[w] = v; // expect: error cuda-data-race
  __syncthreads();
  v = threadIdx.x < blockDim.x / 32 ? s[l] : 0;
  return wsum(v);
}

__global__ void right_once(const float *a, float *o, int n) { // verdict: safe-if
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float v = bsum(i < n ? a[i] : 0);
  if (threadIdx.x == 0)
    atomicAdd(o, v);
}

__global__ void wrong_twice(const float *a, float *o, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float x = i < n ? a[i] : 0;
  float v = bsum(x), u = bsum(x * x);
  if (threadIdx.x == 0) {
    atomicAdd(o, v);
    atomicAdd(o + 1, u);
  }
}

__global__ void wrong_vec(float *a, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i * 4 < n) {
    float4 v = ((float4 *)a)[i];
    v.x *= 2;
    ((float4 *)a)[i] = v; // expect: warning cuda-out-of-bounds
  }
}

__global__ void right_vec(float *a, int n) { // verdict: safe-if
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i * 4 + 3 < n) {
    float4 v = ((float4 *)a)[i];
    v.x *= 2;
    ((float4 *)a)[i] = v;
  } else
    for (int j = i * 4; j < n; j++)
      a[j] *= 2;
}

__global__ void wrong_le(float *a, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i > n)
    return;
  a[i] = 0; // expect: warning cuda-out-of-bounds
}

__global__ void wrong_left(float *a, float *b, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    b[i] = a[i] - a[i - 1]; // expect: warning cuda-out-of-bounds
}

__global__ void wrong_before(float *a, float *b, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float v = a[i]; // expect: warning cuda-missing-bounds-check
  if (i < n)
    b[i] = v;
}

__global__ void wrong_inplace(float *a, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i > 0 && i < n - 1)
    a[i] = a[i - 1] + a[i + 1]; // expect: error cuda-data-race
}

__global__ void right_reverse(float *a, int n) { // verdict: safe-if
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n / 2) {
    float t = a[i];
    a[i] = a[n - 1 - i];
    a[n - 1 - i] = t;
  }
}

__global__ void wrong_reverse(float *a, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    a[i] = a[n - 1 - i]; // expect: warning cuda-data-race
}

__global__ void right_compact(const float *a, float *b, int *c, int n) { // verdict: safe-if
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && a[i] > 0)
    b[atomicAdd(c, 1)] = a[i];
}

__global__ void wrong_reset(const float *a, float *o, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i == 0)
    *o = 0; // expect: error cuda-data-race
  if (i < n)
    atomicAdd(o, a[i]);
}

__global__ void right_clamp(const float *a, float *b, int n) { // verdict: safe-if
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  float s = 0;
  for (int k = -2; k <= 2; k++)
    s += a[min(max(i + k, 0), n - 1)];
  b[i] = s + a[(i + n - 1) % n];
}

__global__ void wrong_early(const float *a, float *b, int n) {
  __shared__ float s[256];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  s[threadIdx.x] = a[i];
  __syncthreads(); // expect: warning cuda-barrier-divergence
  b[i] = s[0];
}

__global__ void wrong_dyn(const float *a, float *b, int n) {
  extern __shared__ float q[];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  q[threadIdx.x] = i < n ? a[i] : 0; // expect: error cuda-out-of-bounds
  __syncthreads();
  if (i < n)
    b[i] = q[0];
}

__global__ void wrong_floor(float *a, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    a[i] = 1;
}

__global__ void right_cg(const float *a, float *o, int n) { // verdict: safe-if
  auto b = cg::this_thread_block();
  __shared__ float s[256];
  int i = cg::this_grid().thread_rank(), t = b.thread_rank();
  s[t] = i < n ? a[i] : 0;
  b.sync();
  for (int k = b.size() / 2; k > 0; k /= 2) {
    if (t < k)
      s[t] += s[t + k];
    b.sync();
  }
  if (t == 0)
    atomicAdd(o, s[0]);
}

void v(int n) {
  float *a, *b, *o;
  int *c;
  cudaMalloc(&a, n * sizeof(float));
  cudaMalloc(&b, n * sizeof(float));
  cudaMalloc(&o, 8);
  cudaMalloc(&c, 4);
  int g = (n + 255) / 256;
  wrong_vec<<<(n + 1023) / 1024, 256>>>(a, n);
  right_vec<<<(n + 1023) / 1024, 256>>>(a, n);
  wrong_le<<<g, 256>>>(a, n);
  wrong_left<<<g, 256>>>(a, b, n);
  wrong_before<<<g, 256>>>(a, b, n);
  wrong_inplace<<<g, 256>>>(a, n);
  right_reverse<<<(n / 2 + 255) / 256, 256>>>(a, n);
  wrong_reverse<<<g, 256>>>(a, n);
  right_compact<<<g, 256>>>(a, b, c, n);
  wrong_reset<<<g, 256>>>(a, o, n);
  right_clamp<<<g, 256>>>(a, b, n);
  wrong_early<<<g, 256>>>(a, b, n);
  wrong_dyn<<<g, 256, 256>>>(a, b, n);
  wrong_floor<<<n / 256, 256>>>(a, n); // expect: warning cuda-incomplete-coverage
  right_once<<<g, 256>>>(a, o, n);
  wrong_twice<<<g, 256>>>(a, o, n);
  right_cg<<<g, 256>>>(a, o, n);
}

__global__ void wrong_len(const float *a, float *b, int n, int m) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    b[i] = a[i]; // expect: warning cuda-out-of-bounds
}

void l(int n, int m) {
  float *a, *b;
  cudaMalloc(&a, n * 4);
  cudaMalloc(&b, m * 4);
  wrong_len<<<(n + 127) / 128, 128>>>(a, b, n, m);
}

__global__ void right_3d(float *u, int nx, int ny, int nz) { // verdict: safe-if
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y,
      z = blockIdx.z * blockDim.z + threadIdx.z;
  if (x < nx && y < ny && z < nz)
    u[(z * ny + y) * nx + x] = 0;
}

__global__ void right_rgb(unsigned char *p, float *g, int w, int h) { // verdict: safe-if
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < w && y < h) {
    int k = y * w + x;
    g[k] = p[3 * k] + p[3 * k + 1] + p[3 * k + 2];
  }
}

__global__ void wrong_axes(float *g, int w, int h) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < w && y < h)
    g[y * w + x] = 0;
}

__global__ void right_pitch(float *g, size_t p, int w, int h) { // verdict: safe-if
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < w && y < h)
    ((float *)((char *)g + y * p))[x] = 0;
}

__global__ void wrong_pitch(float *g, size_t p, int w, int h) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < w && y < h)
    g[y * p + x] = 0; // expect: warning cuda-out-of-bounds
}

__global__ void right_flat(const float *a, float *b, int w, int h) { // verdict: safe-if
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < w * h) {
    int y = i / w, x = i % w;
    b[x * h + y] = a[i];
  }
}

__global__ void right_permute(float *o, const float *a, int B, int N, int H, int d) { // verdict: safe-if
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < B * H * N * d) {
    int b = i / (H * N * d), r = i % (H * N * d), h = r / (N * d);
    r %= N * d;
    int n = r / d, e = r % d;
    o[b * N * H * d + n * H * d + h * d + e] = a[i];
  }
}

__global__ void right_gemm(const float *A, const float *B, float *C, int M, int N, int K) { // verdict: safe-if
  __shared__ float a[16][16], b[16][16];
  int tx = threadIdx.x, ty = threadIdx.y, r = blockIdx.y * 16 + ty, c = blockIdx.x * 16 + tx;
  float s = 0;
  for (int t = 0; t < (K + 15) / 16; t++) {
    a[ty][tx] = r < M && t * 16 + tx < K ? A[r * K + t * 16 + tx] : 0;
    b[ty][tx] = c < N && t * 16 + ty < K ? B[(t * 16 + ty) * N + c] : 0;
    __syncthreads();
    for (int k = 0; k < 16; k++)
      s += a[ty][k] * b[k][tx];
    __syncthreads();
  }
  if (r < M && c < N)
    C[r * N + c] = s;
}

void im(int w, int h, int d) {
  float *u, *g, *q, *f;
  unsigned char *p;
  size_t pitch;
  cudaMalloc(&u, sizeof(float) * w * h * d);
  cudaMalloc(&g, 4 * w * h);
  cudaMalloc(&f, 4 * w * h);
  cudaMalloc(&p, 3 * w * h);
  cudaMallocPitch(&q, &pitch, w * 4, h);
  dim3 B(16, 16), G((w + 15) / 16, (h + 15) / 16);
  right_3d<<<dim3((w + 7) / 8, (h + 7) / 8, (d + 7) / 8), dim3(8, 8, 8)>>>(u, w, h, d);
  right_rgb<<<G, B>>>(p, g, w, h);
  wrong_axes<<<dim3((h + 15) / 16, (w + 15) / 16), B>>>(g, w, h); // expect: warning cuda-incomplete-coverage
  right_pitch<<<G, B>>>(q, pitch, w, h);
  wrong_pitch<<<G, B>>>(q, pitch, w, h);
  right_flat<<<(w * h + 255) / 256, 256>>>(g, f, w, h);
  float *A, *Bm;
  cudaMalloc(&A, 4 * h * d);
  cudaMalloc(&Bm, 4 * d * w);
  right_gemm<<<G, B>>>(A, Bm, g, h, w, d);
}

__global__ void right_spmv(const int *r, const int *c, const float *v, const float *x, float *y, // verdict: safe-if
                           int n) {
  int w = (blockIdx.x * blockDim.x + threadIdx.x) / 32, l = threadIdx.x & 31;
  if (w < n) {
    float s = 0;
    for (int k = r[w] + l; k < r[w + 1]; k += 32)
      s += v[k] * x[c[k]];
    s = wsum(s);
    if (l == 0)
      y[w] = s;
  }
}

__device__ unsigned done;

__global__ void right_last(float *p, float *o) { // verdict: unknown
  __shared__ bool last;
  if (threadIdx.x == 0) {
    p[blockIdx.x] = 1;
    __threadfence();
    last = atomicInc(&done, gridDim.x) == gridDim.x - 1;
  }
  __syncthreads();
  if (last && threadIdx.x == 0) {
    float s = 0;
    for (int i = 0; i < gridDim.x; i++)
      s += p[i];
    *o = s;
  }
}

__global__ void right_cas(float *m, const float *a, int n) { // verdict: safe-if
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  int *p = (int *)m, o = *p, e;
  do {
    e = o;
    o = atomicCAS(p, e, __float_as_int(fmaxf(a[i], __int_as_float(e))));
  } while (o != e);
}

__global__ void right_suppress(float *x, int n, int step) { // verdict: safe-if
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && x[i * step] < 0)
    x[i * step] = 0;
}

__global__ void right_grid_from_floats(float *x, int n) { // verdict: safe-if
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    x[i] = 0;
}

int main() {
  float *x;
  cudaMalloc(&x, 2048 * sizeof(float));
  right_grid_from_floats<<<(size_t)(ceilf(2048.0f) / 256.0f), 256>>>(x, 2048);
}

// The block is lower than its tile, and no launch is in view.
__global__ void right_short_block(const float *in, float *out, int width, int height) { // verdict: safe-if
  __shared__ float tile[32][32];
  int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 32 + threadIdx.y;
  for (int i = 0; i < 32; i += 8)
    if (x < width && y + i < height) {
      tile[threadIdx.y + i][threadIdx.x] = in[(y + i) * width + x];
      out[(y + i) * width + x] = tile[threadIdx.y + i][threadIdx.x];
    }
}

__global__ void right_lanes_agree(const float *in, float *out) { // verdict: unknown
  __shared__ float sums[32];
  float v = in[threadIdx.x];
  for (int step = 16; step > 0; step /= 2)
    v += __shfl_xor_sync(~0u, v, step);
  sums[threadIdx.x / 32] = v;
  __syncthreads();
  out[threadIdx.x] = sums[0];
}

// Never instantiated, so the member's place is not known; it still differs between threads.
template <class Pair> __global__ void right_dependent_member(Pair *pairs) { // verdict: unknown
  int t = threadIdx.x;
  pairs += t;
  pairs[0].first /= 2;
}

dim3 shapes[2][2];

struct Unified {
  void *operator new(size_t bytes) {
    void *place;
    cudaMallocManaged(&place, bytes);
    return place;
  }
};
struct SharedTally : Unified {
  int count;
};
struct HostTally {
  int count;
};

__global__ void right_own_allocator(SharedTally *tally) { ++tally->count; } // verdict: safe-if
__global__ void wrong_usual_allocator(HostTally *tally) { ++tally->count; }

void tallies() {
  right_own_allocator<<<1, 1>>>(new SharedTally);
  wrong_usual_allocator<<<1, 1>>>(new HostTally); // expect: error cuda-host-pointer
}

struct Batch {
  unsigned char kinds[64];
};

// The grid is a count that the host resets when the batch is full.
__global__ void right_batch(Batch batch, int *total) { // verdict: unknown
  if (batch.kinds[blockIdx.x])
    atomicAdd(total, 1);
}

void batches(int rows, const long *lengths, int *total) {
  Batch batch;
  int filled = 0;
  for (int row = 0; row < rows; ++row)
    for (int item = 0; item < lengths[row]; ++item) {
      batch.kinds[filled++] = 1;
      if (filled == 64 || (row % 8 == 7 && item == lengths[row] - 1)) {
        right_batch<<<filled, 32>>>(batch, total);
        filled = 0;
      }
    }
}

// Each kernel of the table has the block that stands beside it.
__global__ void right_narrow(float *out) { // verdict: safe-if
  out[threadIdx.y * 8 + threadIdx.x] = threadIdx.x;
}
__global__ void wrong_wide(float *out) {
  out[threadIdx.y * 16 + threadIdx.x] = threadIdx.x; // expect: error cuda-data-race
}

void from_table(float *out) {
  void (*kernels[2])(float *) = {right_narrow, wrong_wide};
  const dim3 blocks[2] = {dim3(8, 4), dim3(32, 4)};
  for (int which = 0; which < 2; ++which)
    for (int again = 0; again < 20; ++again)
      kernels[which]<<<1, blocks[which]>>>(out);
}

// For a launch that is not in view the missing guard would be a warning; the one in view fits.
__global__ void right_by_pointer(float *out) { // verdict: safe-if
  out[blockIdx.x * blockDim.x + threadIdx.x] = 0;
}

void through_pointer(int blocks) {
  float *out;
  cudaMalloc(&out, blocks * 64 * sizeof(float));
  void (*kernel)(float *) = right_by_pointer;
  kernel<<<blocks, 64>>>(out);
}
