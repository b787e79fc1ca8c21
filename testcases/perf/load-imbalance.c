// options: --checks=perf-*
void lower(double *grid, int n) {
#pragma omp parallel for // expect: remark perf-load-imbalance: the busiest of 8 threads gets 1.9 times the mean
    for (int i = 0; i < n; i++)
        for (int j = 0; j <= i; j++) grid[i * n + j] = 0;
}

void upper(double *grid, int n) {
#pragma omp parallel for schedule(static) // expect: remark perf-load-imbalance: schedule(dynamic, 16)
    for (int i = 0; i < n; i++)
        for (int j = i + 1; j < n; j++) grid[i * n + j] = 0;
}

void dealt_out(double *grid, int n) {
#pragma omp parallel for schedule(static, 16)
    for (int i = 0; i < n; i++)
        for (int j = 0; j <= i; j++) grid[i * n + j] = 0;
}

void both_halves(double *grid, int n) {
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < i; j++) grid[i * n + j] = 0;
        for (int j = i; j < n; j++) grid[i * n + j] = 1;
    }
}

// A bound that divides by data has no profile.
void by_data(double *grid, const int *parts, int n) {
#pragma omp parallel for
    for (int i = 0; i < n; i++)
        for (int j = 0; j < (parts[i] + i) / n && j < n; j++) grid[i * n + j] = 0;
}
