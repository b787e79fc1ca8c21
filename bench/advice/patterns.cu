// Kernels with many patterns of access. Each of a kernel's loads runs equally often, and so does each store,
// so the mean of their predictions is comparable with the kernel's counters.

constexpr int count = 1 << 18;
constexpr int side = 512;

struct Particle {
  float x, y, z;
};

__device__ int id() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ int idY() { return blockIdx.y * blockDim.y + threadIdx.y; }

__global__ void copy(float* out, const float* in) { out[id()] = in[id()]; }
__global__ void shifted(float* out, const float* in) { out[id()] = in[id() + 1]; }
__global__ void stride_2(float* out, const float* in) { out[id()] = in[2 * id()]; }
__global__ void stride_5(float* out, const float* in) { out[5 * id()] = in[id()]; }
__global__ void stride_32(float* out, const float* in) { out[id()] = in[32 * id()]; }
__global__ void reversed(float* out, const float* in) { out[id()] = in[count - 1 - id()]; }
__global__ void halved(float* out, const float* in) { out[id()] = in[id() / 2]; }
__global__ void wrapped(float* out, const float* in) { out[id()] = in[id() % 100]; }
__global__ void butterfly(float* out, const float* in) { out[id()] = in[id() ^ 40]; }
__global__ void per_block(float* out, const float* in) { out[id()] = in[blockIdx.x]; }
__global__ void doubles(double* out, const double* in) { out[id()] = in[id()]; }
__global__ void bytes(char* out, const char* in) { out[id()] = in[id()]; }
__global__ void vectors(float4* out, const float4* in) { out[id()] = in[id()]; }
__global__ void field(float* out, const Particle* in) { out[id()] = in[id()].y; }
__global__ void stencil(float* out, const float* in) {
  const int i = id() + 8;
  out[i] = in[i - 1] + in[i] + in[i + 1];
}
__global__ void first_lanes(float* out, const float* in) {
  if (threadIdx.x % 32 < 12) out[id()] = in[id()];
}
__global__ void grid_stride(float* out, const float* in) {
  for (int i = id(); i < count; i += gridDim.x * blockDim.x) out[i] = in[i];
}
__global__ void own_run(float* out, const float* in) {
  for (int i = 0; i < 4; ++i) out[4 * id() + i] = in[4 * id() + i];
}
__global__ void odd_rows(float* out, const float* in) {
  if (id() < 501) out[idY() * 501 + id()] = in[idY() * 501 + id()];
}
__global__ void narrow_block(float* out, const float* in) {
  out[idY() * side + id()] = in[idY() * side + id()];
}
__global__ void transpose(float* out, const float* in) { out[id() * side + idY()] = in[idY() * side + id()]; }

__global__ void square_product(float* out, const float* lhs, const float* rhs) {
  float dot = 0;
  for (int t = 0; t < side; ++t) dot += lhs[idY() * side + t] * rhs[t * side + id()];
  out[idY() * side + id()] = dot;
}
__global__ void square_product_by_column(float* out, const float* lhs, const float* rhs) {
  float dot = 0;
  for (int t = 0; t < side; ++t) dot += lhs[id() * side + t] * rhs[t * side + idY()];
  out[id() * side + idY()] = dot;
}

int main() {
  float* out = nullptr;
  float* in = nullptr;
  cudaMalloc(&out, 32 * count * sizeof(float));
  cudaMalloc(&in, 32 * count * sizeof(float));
  cudaMemset(in, 0, 32 * count * sizeof(float));
  const int blocks = count / 256;
  copy<<<blocks, 256>>>(out, in);
  shifted<<<blocks, 256>>>(out, in);
  stride_2<<<blocks, 256>>>(out, in);
  stride_5<<<blocks, 256>>>(out, in);
  stride_32<<<blocks, 256>>>(out, in);
  reversed<<<blocks, 256>>>(out, in);
  halved<<<blocks, 256>>>(out, in);
  wrapped<<<blocks, 256>>>(out, in);
  butterfly<<<blocks, 256>>>(out, in);
  per_block<<<blocks, 256>>>(out, in);
  doubles<<<blocks, 256>>>((double*)out, (double*)in);
  bytes<<<blocks, 256>>>((char*)out, (char*)in);
  vectors<<<blocks, 256>>>((float4*)out, (float4*)in);
  field<<<blocks, 256>>>(out, (Particle*)in);
  stencil<<<blocks, 256>>>(out, in);
  first_lanes<<<blocks, 256>>>(out, in);
  grid_stride<<<64, 256>>>(out, in);
  own_run<<<blocks, 256>>>(out, in);
  odd_rows<<<dim3(side / 16, side / 16), dim3(16, 16)>>>(out, in);
  narrow_block<<<dim3(side / 4, side / 32), dim3(4, 32)>>>(out, in);
  transpose<<<dim3(side / 16, side / 16), dim3(16, 16)>>>(out, in);
  square_product<<<dim3(side / 32, side / 32), dim3(32, 32)>>>(out, in, in);
  square_product_by_column<<<dim3(side / 32, side / 32), dim3(32, 32)>>>(out, in, in);
  return cudaDeviceSynchronize() != cudaSuccess;
}
