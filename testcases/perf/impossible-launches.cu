// options: --checks=-*,perf-*
// A launch that cannot be made gets no advice, even where its own rule is off.
__global__ void scatter(int *out) { out[threadIdx.x * 32] = 0; } // expect: remark perf-uncoalesced-access

void run(int *out) {
    scatter<<<0, 32>>>(out);
    scatter<<<1, 0>>>(out);
    scatter<<<1, 100000>>>(out);
    scatter<<<1, 32>>>(out);
}
