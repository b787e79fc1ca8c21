// options: --checks=perf-*
static double level[1000], large[10000000];

void short_steps(void) {
    for (int step = 0; step < 5000; step++) {
#pragma omp parallel for // expect: remark perf-fork-join: on each of the 5000 trips of the loop over 'step'
        for (int i = 0; i < 1000; i++) level[i] *= 0.5;
    }
}

void rows(double *grid, int n, int m) {
    for (int i = 0; i < n; i++) {
#pragma omp parallel for // expect: remark perf-fork-join: on every trip of the loop over 'i'
        for (int j = 0; j < m; j++) grid[i * m + j] = 0;
    }
}

void few_steps(void) {
    for (int step = 0; step < 10; step++) {
#pragma omp parallel for
        for (int i = 0; i < 1000; i++) level[i] *= 0.5;
    }
}

void long_steps(void) {
    for (int step = 0; step < 5000; step++) {
#pragma omp parallel for
        for (int i = 0; i < 10000000; i++) large[i] *= 0.5;
    }
}
