// Data regions that move what is needed.
#include <math.h>
#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 256 };
static double grid[N][N], next[N][N];

void jacobi(void) {
  double error = 1;
#pragma acc data copy(grid) create(next)
  for (int step = 0; step < 1000 && error > 1e-6; step++) {
    error = 0;
#pragma acc parallel loop reduction(max : error)
    for (int i = 1; i < N - 1; i++) {
#pragma acc loop reduction(max : error)
      for (int j = 1; j < N - 1; j++) {
        next[i][j] = (grid[i - 1][j] + grid[i + 1][j] + grid[i][j - 1] + grid[i][j + 1]) / 4;
        error = fmax(error, fabs(next[i][j] - grid[i][j]));
      }
    }
#pragma acc kernels
    for (int i = 1; i < N - 1; i++)
      for (int j = 1; j < N - 1; j++) grid[i][j] = next[i][j];
    if (step % 100 == 0) {
#pragma acc update self(grid[1:1])
      printf("%g %g\n", error, grid[1][1]);
    }
  }
  printf("%g\n", grid[N / 2][N / 2]);
}

static void twice(float *x, int n) {
#pragma acc parallel loop present(x[0:n])
  for (int i = 0; i < n; i++) x[i] *= 2;
}

void unstructured(int n) {
  float *x = malloc(n * sizeof *x);
#pragma acc enter data create(x[0:n])
  for (int i = 0; i < n; i++) x[i] = i;
#pragma acc update device(x[0:n])
  twice(x, n);
#pragma acc exit data copyout(x[0:n])
  printf("%g\n", x[0]);
}

void by_the_runtime(int n) {
  float *x = malloc(n * sizeof *x);
  acc_create(x, n * sizeof *x);
  for (int i = 0; i < n; i++) x[i] = i;
  acc_update_device(x, n * sizeof *x);
  twice(x, n);
  acc_update_self(x, n * sizeof *x);
  acc_delete(x, n * sizeof *x);
  printf("%g\n", x[0]);
}

void rows_behind_pointers(float **rows, int n) {
#pragma acc parallel loop copyout(rows[0:n][0:n])
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) rows[i][j] = 0;
}

void swapped(float *now, float *then, int n) {
#pragma acc data copy(now[0:n]) create(then[0:n])
  for (int step = 0; step < 10; step++) {
#pragma acc parallel loop present(now[0:n], then[0:n])
    for (int i = 0; i < n; i++) then[i] = now[i] / 2;
    float *spare = now;
    now = then;
    then = spare;
  }
}

void fill_on_device(float *device, int n);

void filled_by_a_library(float *y, int n) {
  float *x = malloc(n * sizeof *x);
#pragma acc data create(x[0:n])
  {
#pragma acc host_data use_device(x)
    fill_on_device(x, n);
#pragma acc parallel loop copyout(y[0:n])
    for (int i = 0; i < n; i++) y[i] = x[i];
  }
}

void zeroed(float *x, int n) {
#pragma acc parallel loop copyout(zero : x[0:n])
  for (int i = 0; i < n; i++) x[i] += 1;
}

void moved_only_if_asked(float *x, float *y, int n, int early) {
#pragma acc enter data create(x[0:n]) if(early)
  if (early) {
#pragma acc update device(x[0:n])
  }
#pragma acc parallel loop copyin(x[0:n]) copyout(y[0:n])
  for (int i = 0; i < n; i++) y[i] = x[i];
#pragma acc exit data delete(x[0:n]) if(early)
}

void three_channels_or_more(unsigned char *image, int pixels, int channels) {
  if (channels < 1) return;
#pragma acc serial loop copy(image[0:pixels * channels])
  for (int i = 0; i < pixels; i++) image[i * channels + 2] = 0;
}
