// Rows whose length is a sum, a product, or a size of another name.
#include <stdlib.h>

void right_valid_convolution(float *y, int planes, int height, int width, int k) {
  int rows = height - k + 1, columns = width - k + 1;
#pragma omp parallel for collapse(3) // verdict: safe-if
  for (int p = 0; p < planes; p++)
    for (int r = 0; r < rows; r++)
      for (int c = 0; c < columns; c++)
        y[(p * rows + r) * columns + c] = c;
}

void wrong_valid_convolution(float *y, int planes, int height, int width, int k) {
  int rows = height - k + 1, columns = width - k + 1;
#pragma omp parallel for
  for (int p = 0; p < planes; p++)
    for (int r = 0; r <= rows; r++)
      for (int c = 0; c < columns; c++)
        y[(p * rows + r) * columns + c] = c; // expect: warning omp-loop-carried-dependence
}

// The row has `d` elements, and the caller sees to it that its `parts` pieces fill no more.
void right_pieces(float *x, int n, int d, int parts, int length) {
#pragma omp parallel for // verdict: safe-if
  for (int i = 0; i < n; i++) {
    for (int p = 0; p < parts; p++)
      for (int j = 0; j < length; j++)
        x[i * d + p * length + j] = p;
    for (int j = 0; j < d; j++)
      x[i * d + j] += 1;
  }
}

void wrong_pieces(float *x, int n, int d, int parts) {
#pragma omp parallel for
  for (int i = 0; i < n; i++) {
    for (int p = 0; p < parts; p++)
      x[i * d + p] = p; // expect: error omp-loop-carried-dependence
    float sum = 0;
    for (int j = 0; j < d; j++)
      sum += x[i * d + j + 1];
  }
}

#define PLANE(k) a[(k) * n + i] += 1;
#define PLANES(k) PLANE(k) PLANE((k) + 1) PLANE((k) + 2) PLANE((k) + 3) PLANE((k) + 4) PLANE((k) + 5)

void right_planes(float *a, int n) {
#pragma omp parallel for // verdict: safe-if
  for (int i = 0; i < n; i++) {
    PLANES(0) PLANES(6)
  }
}

void wrong_planes(float *a, int n) {
#pragma omp parallel for
  for (int i = 0; i < n; i++) {
    PLANES(0) PLANES(6) // expect: error omp-loop-carried-dependence
    a[7 * n + i + 1] += 1;
  }
}

// Neither index array can be a permutation of many entries.
void doubtful_draws(double *a, int *drawn, int n) {
  for (int i = 0; i < n; i++)
    drawn[i] = rand() % n;
#pragma omp parallel for // verdict: unknown
  for (int i = 0; i < n; i++)
    a[drawn[i]] = i;
}

void doubtful_letters(int *last, const unsigned char *text, int n) {
#pragma omp parallel for // verdict: unknown
  for (int i = 0; i < n; i++)
    last[text[i]] = i;
}

void right_orphaned_fill(void) {
  int own[64];
#pragma omp for
  for (int i = 0; i < 64; i++)
    own[i] = i;
}

// A proof for a loop that never runs would say nothing.
static void wrong_when_it_runs(double *a, int n) {
#pragma omp parallel for
  for (int i = 1; i < n; i++)
    a[i] = a[i - 1]; // expect: error omp-loop-carried-dependence
}

void warm_up(double *a) { wrong_when_it_runs(a, 0); }
