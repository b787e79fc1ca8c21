// options: --checks=perf-*
// Advice on an access does not hide its fault.
void shift(double *a, int n) {
#pragma omp parallel for schedule(static, 1) // verdict: unsafe
    for (int i = 0; i < n - 1; i++)
        a[i] = a[i + 1]; // expect: error omp-loop-carried-dependence // expect: remark perf-false-sharing
}
