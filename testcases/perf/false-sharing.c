// options: --checks=perf-*
#include <omp.h>

void count(long *hits, const int *keys, int n) {
#pragma omp parallel for
    for (int i = 0; i < n; i++)
        if (keys[i] > 0) hits[omp_get_thread_num()]++; // expect: remark perf-false-sharing: 8 of them share a cache line
}

void count_padded(long (*hits)[8], const int *keys, int n) {
#pragma omp parallel for
    for (int i = 0; i < n; i++)
        if (keys[i] > 0) hits[omp_get_thread_num()][0]++;
}

void count_locally(long *hits, const int *keys, int n) {
#pragma omp parallel
    {
        long mine = 0;
#pragma omp for
        for (int i = 0; i < n; i++) mine += keys[i] > 0;
        hits[omp_get_thread_num()] = mine;
    }
}

void cyclic(float *out, int n) {
#pragma omp parallel
    for (int i = omp_get_thread_num(); i < n; i += omp_get_num_threads())
        out[i] = 0; // expect: remark perf-false-sharing: one contiguous range
}

void on_demand(float *out, int n) {
#pragma omp parallel for schedule(dynamic)
    for (int i = 0; i < n; i++) out[i] = 0; // expect: remark perf-false-sharing: 4 bytes apart
}

void whole_lines(float *out, int n) {
#pragma omp parallel for schedule(static, 16)
    for (int i = 0; i < n; i++) out[i] = 0;
#pragma omp parallel for schedule(guided)
    for (int i = 0; i < n; i++) out[i] = 1;
}

void row_sums(double *sums, double *squares, const double *grid, int n) {
#pragma omp parallel for schedule(dynamic)
    for (int i = 0; i < n; i++) {
        double square = 0;
        for (int j = 0; j < n; j++) {
            sums[i] += grid[i * n + j]; // expect: remark perf-false-sharing: store it once after the inner loop
            square += grid[i * n + j] * grid[i * n + j];
        }
        squares[i] = square;
    }
}
