// Each function named wrong_* has a fault, and each one named right_* has none.
#include <omp.h>
#include <stdlib.h>
static int scale = 1, shift = 1;
#pragma omp threadprivate(scale, shift)

void wrong_no_copyin(int *a, int n) {
  scale = 5;
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    a[i] = scale; // expect: warning omp-private-misuse
}

void right_copyin(int *a, int n) {
  shift = 5;
#pragma omp parallel for copyin(shift) // verdict: safe-if
  for (int i = 0; i < n; i++)
    a[i] = shift;
}

void wrong_transfer(omp_lock_t *lock, double *cash, const int *from, const int *to, int n) {
#pragma omp parallel for
  for (int i = 0; i < n; i++) {
    omp_set_lock(&lock[from[i]]);
    omp_set_lock(&lock[to[i]]); // expect: warning omp-lock-misuse
    cash[from[i]] -= 1;
    cash[to[i]] += 1;
    omp_unset_lock(&lock[to[i]]);
    omp_unset_lock(&lock[from[i]]);
  }
}

void right_transfer(omp_lock_t *lock, double *cash, const int *from, const int *to, int n) {
#pragma omp parallel for // verdict: safe-if
  for (int i = 0; i < n; i++) {
    int low = from[i] < to[i] ? from[i] : to[i], high = from[i] < to[i] ? to[i] : from[i];
    if (low == high)
      continue;
    omp_set_lock(&lock[low]);
    omp_set_lock(&lock[high]);
    cash[from[i]] -= 1;
    cash[to[i]] += 1;
    omp_unset_lock(&lock[high]);
    omp_unset_lock(&lock[low]);
  }
}

void wrong_fill_gaps(const double *a, double *out, int n) {
  double last = 0;
#pragma omp parallel for firstprivate(last)
  for (int i = 0; i < n; i++) {
    if (a[i] > 0)
      last = a[i];
    out[i] = last; // expect: warning omp-private-misuse
  }
}

void wrong_fill_gaps_private(const double *a, double *out, int n) {
  double last = 0;
#pragma omp parallel for private(last)
  for (int i = 0; i < n; i++) {
    if (a[i] > 0)
      last = a[i];
    out[i] = last; // expect: warning omp-private-misuse
  }
}

int wrong_last_hit(const double *a, int n) {
  int at = -1;
#pragma omp parallel for lastprivate(at)
  for (int i = 0; i < n; i++)
    if (a[i] > 0)
      at = i; // expect: warning omp-private-misuse
  return at;
}

int right_last_hit(const double *a, int n) {
  int at = -1;
#pragma omp parallel for lastprivate(conditional : at) // verdict: safe-if
  for (int i = 0; i < n; i++)
    if (a[i] > 0)
      at = i;
  return at;
}

double wrong_sum_on_every_thread(const double *a, int n) {
  double sum = 0;
#pragma omp parallel reduction(+ : sum)
  for (int i = 0; i < n; i++)
    sum += a[i]; // expect: warning omp-missing-worksharing
  return sum;
}

void right_reduction_as_scratch(const double *a, double *out, int n, int m) {
  double sum;
#pragma omp parallel for reduction(+ : sum) // verdict: safe-if
  for (int i = 0; i < n; i++) {
    sum = 0;
    for (int j = 0; j < m; j++)
      sum += a[i * m + j];
    out[i] = sum;
  }
}

void right_default_schedule(double *a, double *b, int n) {
#pragma omp parallel // verdict: safe-if
  {
#pragma omp for nowait
    for (int i = 0; i < n; i++)
      a[i] = i;
#pragma omp for
    for (int i = 0; i < n; i++)
      b[i] = a[i];
  }
}

void wrong_default_schedule(double *a, double *b, int n) {
#pragma omp parallel
  {
#pragma omp for nowait
    for (int i = 0; i < n; i++)
      a[i] = i; // expect: error omp-data-race
#pragma omp for
    for (int i = 0; i < n; i++)
      b[i] = a[n - 1 - i];
  }
}

void right_rows_of_a_type(double (*u)[64][5], int first, int last, int n) {
#pragma omp parallel for // verdict: safe-if
  for (int k = 0; k < n; k++)
    for (int j = first; j < last; j++)
      for (int m = 0; m < 5; m++)
        u[k][j][m] += u[k][j - 1][m];
}

void wrong_before_its_row(double (*u)[64], int n, int m) {
#pragma omp parallel for
  for (int k = 1; k < n; k++)
    for (int j = 0; j < 64; j++)
      u[k][j] += u[k][j - 1] * m; // expect: error omp-loop-carried-dependence
}

void right_cells_of_fixed_capacity(double (*force)[3], const int *count, int cells) {
#pragma omp parallel for // verdict: safe-if
  for (int c = 0; c < cells; c++)
    for (int i = 0; i < count[c]; i++)
      for (int m = 0; m < 3; m++)
        force[64 * c + i][m] += 1;
}

static int ascending(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

void right_sort_rows(int *a, int n) {
#pragma omp parallel for // verdict: safe-if
  for (int i = 0; i < n; i++)
    qsort(a + 16 * i, 16, sizeof *a, ascending);
}

void wrong_sort_overlapping_rows(int *a, int n) {
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    qsort(a + 16 * i, 17, sizeof *a, ascending); // expect: error omp-loop-carried-dependence
}

void right_deferred_loops(int (*a)[8], int n) {
#pragma omp parallel // verdict: safe-if
#pragma omp single
  for (int t = 0; t < n; t++) {
#pragma omp taskloop nogroup firstprivate(t)
    for (int j = 0; j < 8; j++)
      a[t][j] = 1;
  }
}
