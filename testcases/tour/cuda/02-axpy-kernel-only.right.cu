// With the guard, any grid that is large enough will do.
__global__ void axpy(int len, double *out, double scale, const double *u, const double *v) {
    int at = blockIdx.x * blockDim.x + threadIdx.x;
    if (at < len) out[at] = scale * u[at] + v[at];
}
