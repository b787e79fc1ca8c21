// With no launch in view, nothing says that 'len' fills the last block. 'confirm' writes the missing launch.
__global__ void axpy(int len, double *out, double scale, const double *u, const double *v) {
    int at = blockIdx.x * blockDim.x + threadIdx.x;
    out[at] = scale * u[at] + v[at]; // expect: warning cuda-missing-bounds-check
}
