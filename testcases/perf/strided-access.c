// options: --checks=perf-*
void multiply(double *out, const double *lhs, const double *rhs, int n) {
#pragma omp parallel for
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            for (int k = 0; k < n; k++)
                out[i * n + j] += lhs[i * n + k] * rhs[k * n + j]; // expect: remark perf-strided-access: make the loop over 'j' the innermost
}

void clear_columns(float grid[512][512]) {
#pragma omp parallel for
    for (int c = 0; c < 512; c++)
        for (int r = 0; r < 512; r++) grid[r][c] = 0; // expect: remark perf-strided-access: moves by 2048 bytes
}

void column_sums(double *sums, double **rows, int n) {
#pragma omp parallel for
    for (int c = 0; c < n; c++) {
        double sum = 0;
        for (int r = 0; r < n; r++) sum += rows[r][c]; // expect: remark perf-strided-access: a whole row
        sums[c] = sum;
    }
}

// Either order jumps in one of the arrays.
void transpose(double *out, const double *in, int n) {
#pragma omp parallel for
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) out[i * n + j] = in[j * n + i];
}

void short_columns(double *sums, double grid[3][4096]) {
#pragma omp parallel for
    for (int c = 0; c < 4096; c++)
        for (int r = 0; r < 3; r++) sums[c] += grid[r][c];
}

// The array's shape says that 'rows' is at most 64.
void bounded_columns(int planes, int rows) {
    static double field[64][64][64];
#pragma omp parallel for
    for (int p = 0; p < planes; p++)
        for (int c = 0; c < 64; c++)
            for (int r = 0; r < rows; r++) field[p][r][c] += r;
}
