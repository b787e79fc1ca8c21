// options: --checks=perf-*
// detail: 'out[column * 1024 + row]' writes 32 sectors per request, strided
// A store after a long loop is too rare to matter.
__global__ void product_transposed(float *out, const float *lhs, const float *rhs) {
    int column = blockIdx.x * 32 + threadIdx.x, row = blockIdx.y * 32 + threadIdx.y;
    float dot = 0;
    for (int t = 0; t < 1024; t++) dot += lhs[row * 1024 + t] * rhs[t * 1024 + column];
    out[column * 1024 + row] = dot;
}

void multiply(float *out, const float *lhs, const float *rhs) {
    product_transposed<<<dim3(32, 32), dim3(32, 32)>>>(out, lhs, rhs);
}

// Neighbouring threads stay within one part, unless a part has a single element.
__global__ void spread(float *out, const float *in, int n, int part) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = in[i / part * n + i % part];
}

void split(float *out, const float *in, int n, int parts) {
    spread<<<(n + 255) / 256, 256>>>(out, in, n, n / parts);
}

// All four fields are used, so one load can fetch them.
__global__ void lengths(float *out, const float4 *in) {
    const float4 &v = in[threadIdx.x];
    out[threadIdx.x] = v.x + v.y + v.z + v.w;
}

__constant__ float table[32 * 8];
__global__ void look_up(float *out) { out[threadIdx.x] = table[threadIdx.x * 8]; }

void small(float *out, const float4 *in) {
    lengths<<<1, 32>>>(out, in);
    look_up<<<1, 32>>>(out);
}
