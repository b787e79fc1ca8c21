// Loops that are said to be independent, and are not.
void in_parallel(float *a, int n) {
#pragma acc parallel loop
  for (int i = 1; i < n; i++) a[i] += a[i - 1]; // expect: error acc-loop-carried-dependence: distance 1
}

void in_kernels(float *a, int n) {
#pragma acc kernels
  {
#pragma acc loop independent
    for (int i = 0; i < n - 2; i++) a[i] = a[i + 2]; // expect: error acc-loop-carried-dependence: an anti
  }
}

void for_some_strides(float *a, int n, int stride) {
#pragma acc parallel loop
  for (int i = 0; i < n; i += stride) a[i + 2] = a[i + 1] + a[i]; // expect: warning acc-stride-hazard
}

void along_the_collapsed_loop(int n, float a[n][n]) {
#pragma acc parallel loop collapse(2)
  for (int i = 0; i < n; i++)
    for (int j = 1; j < n; j++) a[i][j] = a[i][j - 1]; // expect: error acc-loop-carried-dependence
}

void among_the_lanes(int n, float a[n][n]) {
#pragma acc parallel loop gang
  for (int i = 0; i < n; i++)
#pragma acc loop vector
    for (int j = 1; j < n; j++) a[i][j] = a[i][j - 1]; // expect: error acc-loop-carried-dependence
}

void gangs_do_not_wait(float *a, float *b, int n) {
#pragma acc parallel
  {
#pragma acc loop
    for (int i = 0; i < n; i++) a[i] = i; // expect: error acc-data-race: gangs never wait
#pragma acc loop
    for (int i = 1; i < n; i++) b[i] = a[i - 1];
  }
}

void every_gang_runs_it(float *a, int n) {
#pragma acc parallel
  for (int i = 0; i < n; i++) a[i] += 1; // expect: warning acc-missing-worksharing: every gang
}

void every_gang_updates(int *count) {
#pragma acc parallel num_gangs(8) copy(count[0:1])
  count[0] += 1; // expect: error acc-missing-reduction
}

void gang_array_among_lanes(float *a, int n) {
  float pair[2];
#pragma acc parallel loop gang private(pair)
  for (int i = 0; i < n; i++)
#pragma acc loop vector
    for (int j = 0; j < n; j++) {
      pair[0] = a[i * n + j]; // expect: error acc-shared-variable
      a[i * n + j] = pair[0] + 1;
    }
}

void histogram(const int *bin, int *count, int n) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++) count[bin[i]]++; // expect: warning acc-data-race
}

#pragma acc routine vector
void shift(float *row, int n) {
#pragma acc loop vector
  for (int i = 1; i < n; i++) row[i] = row[i - 1]; // expect: error acc-loop-carried-dependence
}

#pragma acc routine gang
static void fill(float *a, const float *b, int n) {
  for (int i = 0; i < n; i++) {
    float sum = 0;
    for (int j = 0; j < n; j++) sum += b[j];
    a[i] = sum; // expect: warning acc-data-race
  }
}

void every_gang_stores(float *a, const float *b, int n) {
#pragma acc parallel
  fill(a, b, n);
}

void no_wait_between_steps(int n, float a[n][n]) {
#pragma acc parallel
  for (int k = 1; k < n; k++)
#pragma acc loop gang vector
    for (int j = 1; j < n; j++) a[k][j] = a[k - 1][j - 1]; // expect: error acc-loop-carried-dependence
}

void shifted_section(float *a, int n) {
#pragma acc parallel loop copy(a[1:n])
  for (int i = 0; i < n; i++) a[i]++; // expect: error acc-target-mapping
}
