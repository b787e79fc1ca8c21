// Scalars under OpenACC's defaults, as programs rely on them.
#include <math.h>

void temporary(const float *a, float *b, int n) {
  float t;
  int i;
#pragma acc parallel loop gang vector copyin(a[0:n]) copyout(b[0:n])
  for (i = 0; i < n; i++) {
    t = a[i] * 2;
    b[i] = t * t;
  }
}

void old_style_counters(int n, float a[n][n], float b[n][n], float c[n][n]) {
  int i, j, k;
  float sum;
#pragma acc parallel
  {
#pragma acc loop gang
    for (i = 0; i < n; i++) {
#pragma acc loop vector
      for (j = 0; j < n; j++) {
        sum = 0;
        for (k = 0; k < n; k++) sum += a[i][k] * b[k][j];
        c[i][j] = sum;
      }
    }
  }
}

void counters_in_kernels(float *a, int rows, int columns) {
  int i, j;
#pragma acc kernels loop independent
  for (i = 0; i < rows; i++)
    for (j = 0; j < columns; j++) a[i * columns + j] = i + j;
}

void row_sums(const double *m, double *y, int rows, int columns) {
  double sum;
#pragma acc parallel loop gang
  for (int r = 0; r < rows; r++) {
    sum = 0;
#pragma acc loop vector reduction(+ : sum)
    for (int c = 0; c < columns; c++) sum += m[r * columns + c];
    y[r] = sum;
  }
}

double reduced_by_the_construct(const double *x, int n) {
  double sum = 0;
#pragma acc parallel reduction(+ : sum)
  {
#pragma acc loop
    for (int i = 0; i < n; i++) sum += x[i];
  }
  return sum;
}

double reduced_by_the_loop(const double *x, int n) {
  double largest = 0;
#pragma acc parallel
  {
#pragma acc loop reduction(max : largest)
    for (int i = 0; i < n; i++) largest = fmax(largest, x[i]);
  }
  return largest;
}

double each_gang_keeps_a_sum(const double *x, int n) {
  double total = 0, mine = 0;
#pragma acc parallel copy(total)
  {
#pragma acc loop gang
    for (int i = 0; i < n; i++) mine += x[i];
#pragma acc atomic update
    total += mine;
  }
  return total;
}

static void split(double x, double *whole) { *whole = floor(x); }

void lent_to_a_routine(double *x, int n) {
  double whole;
#pragma acc parallel loop
  for (int i = 0; i < n; i++) {
    split(x[i], &whole);
    x[i] -= whole;
  }
}

int counted_atomically(const int *x, int *where, int n) {
  int count = 0;
#pragma acc parallel loop copy(count)
  for (int i = 0; i < n; i++) {
    if (x[i] <= 0) continue;
    int slot;
#pragma acc atomic capture
    slot = count++;
    where[slot] = i;
  }
  return count;
}
