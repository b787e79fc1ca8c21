// Loops that are independent, or that nobody says are.
void compiler_may_keep_the_order(float *a, int n) {
#pragma acc kernels
  for (int i = 1; i < n; i++) a[i] += a[i - 1];
#pragma acc kernels loop gang vector
  for (int i = 1; i < n; i++) a[i] += a[i - 1];
#pragma acc parallel loop auto
  for (int i = 1; i < n; i++) a[i] += a[i - 1];
}

void in_order(float *a, int n) {
#pragma acc parallel loop seq
  for (int i = 1; i < n; i++) a[i] += a[i - 1];
#pragma acc serial loop
  for (int i = 1; i < n; i++) a[i] += a[i - 1];
#pragma acc parallel num_gangs(1)
  for (int i = 1; i < n; i++) a[i] += a[i - 1];
}

void each_loop_of_kernels_ends_first(float *a, float *b, int n) {
#pragma acc kernels
  {
#pragma acc loop independent
    for (int i = 0; i < n; i++) a[i] = i;
#pragma acc loop independent
    for (int i = 0; i < n; i++) b[i] = a[n - 1 - i];
  }
}

void columns(int n, int m, float a[n][m]) {
#pragma acc parallel loop
  for (int j = 0; j < m; j++) {
#pragma acc loop seq
    for (int i = 1; i < n; i++) a[i][j] += a[i - 1][j];
  }
}

void collapsed(int n, int m, float a[n][m], float b[n][m]) {
  int i, j;
#pragma acc parallel loop collapse(2)
  for (i = 1; i < n - 1; i++)
    for (j = 1; j < m - 1; j++) b[i][j] = a[i - 1][j] + a[i][j + 1];
#pragma acc parallel loop tile(8, 8)
  for (i = 0; i < n; i++) {
    for (j = 0; j < m; j++) a[i][j] = b[i][j];
  }
}

void vector_loops_wait_for_each_other(float *a, int rows) {
  float row[128];
#pragma acc parallel loop gang private(row) vector_length(128)
  for (int r = 0; r < rows; r++) {
#pragma acc loop vector
    for (int c = 0; c < 128; c++) row[c] = a[r * 128 + c];
#pragma acc loop vector
    for (int c = 0; c < 128; c++) a[r * 128 + c] = row[127 - c];
  }
}

void three_levels(float a[64][32][16]) {
#pragma acc parallel loop gang num_workers(4)
  for (int i = 0; i < 64; i++)
#pragma acc loop worker
    for (int j = 0; j < 32; j++)
#pragma acc loop vector
      for (int k = 0; k < 16; k++) a[i][j][k] += 1;
}

void one_gang(float *a, int n) {
#pragma acc parallel loop vector
  for (int i = 0; i < n; i++) a[i] += 1;
}

void divided_alike(float *a, float *b, int n) {
#pragma acc parallel
  {
#pragma acc loop gang(static : *)
    for (int i = 0; i < n; i++) a[i] = i;
#pragma acc loop gang(static : *)
    for (int i = 0; i < n; i++) b[i] = a[i];
  }
}

#pragma acc routine vector
static void scale_row(float *row, int n) {
  float t;
#pragma acc loop vector
  for (int i = 0; i < n; i++) {
    t = row[i];
    row[i] = t * t;
  }
}

void rows(float *a, int n) {
#pragma acc parallel loop gang async(1)
  for (int r = 0; r < n; r++) scale_row(a + r * n, n);
#pragma acc wait(1)
}

void histogram(const int *bin, int *count, int n) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++) {
#pragma acc atomic update
    count[bin[i]]++;
  }
}

#pragma acc routine gang
static void row_sums(const float *a, float *sums, int n) {
#pragma acc loop
  for (int r = 0; r < n; r++) {
    float sum = 0;
#pragma acc loop vector reduction(+ : sum)
    for (int c = 0; c < n; c++) sum += a[r * n + c];
    sums[r] = sum;
  }
}

void gangs_in_a_routine(const float *a, float *sums, int n) {
#pragma acc parallel
  row_sums(a, sums, n);
}

void captured(const int *a, int *before, int *after, int *flags, int n) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++) {
#pragma acc atomic capture
    {
      flags[i / 10] |= a[i];
      after[i] = flags[i / 10];
    }
#pragma acc atomic capture
    {
      before[i] = flags[i / 10];
      flags[i / 10] = a[i];
    }
  }
}
