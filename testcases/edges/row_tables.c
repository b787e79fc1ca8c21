// The rows of a table of pointers are assumed to be apart only where the code in view does not say otherwise.
#include <stdlib.h>

void rows_too_close(int n) {
  double *all = malloc(n * 8 * sizeof *all), **rows = malloc(n * sizeof *rows);
  for (int i = 0; i < n; i++) rows[i] = all + i * 7;
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int j = 0; j < 8; j++) rows[i][j] = i; // expect: error omp-loop-carried-dependence
}

void shallow_copy(double **old, int n, int m) {
  double **next = malloc(n * sizeof *next);
  for (int i = 0; i < n; i++) next[i] = old[i];
#pragma omp parallel for
  for (int i = 1; i < n; i++)
    for (int j = 0; j < m; j++) next[i][j] = old[i - 1][j]; // expect: error omp-loop-carried-dependence
}

void last_row_is_the_first(int n, int m) {
  double **rows = malloc(n * sizeof *rows);
  for (int i = 0; i < n - 1; i++) rows[i] = malloc(m * sizeof **rows);
  rows[n - 1] = rows[0];
#pragma omp parallel for // verdict: unknown
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) rows[i][j] += 1;
}

void some_rows_are_one(double **rows, double *spare, const int *unused, int n) {
  for (int i = 0; i < n; i++)
    if (unused[i]) rows[i] = spare;
#pragma omp parallel for // verdict: unknown
  for (int i = 0; i < n; i++) rows[i][0] = i;
}

void by_row_and_by_block(int n, int m) {
  double *all = malloc(n * m * sizeof *all), **rows = malloc(n * sizeof *rows);
  rows[0] = all;
  for (int i = 1; i < n; i++) rows[i] = rows[i - 1] + m;
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) rows[i][j] = i;
}

void rows_change_places(int n, int m, const int *pivots) {
  double **rows = malloc(n * sizeof *rows);
  for (int i = 0; i < n; i++) rows[i] = malloc(m * sizeof **rows);
  for (int k = 0; k < n; k++) {
    double *kept = rows[k];
    rows[k] = rows[pivots[k]];
    rows[pivots[k]] = kept;
#pragma omp parallel for
    for (int i = k + 1; i < n; i++)
      for (int j = 0; j < m; j++) rows[i][j] -= rows[k][j];
  }
}
