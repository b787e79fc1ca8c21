// Map clauses that are missing, or that count in the wrong unit.
#include <stdlib.h>

double *no_clause(int n) {
  double *x = malloc(n * sizeof *x);
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++) x[i] = i; // expect: warning omp-target-mapping: no clause maps
  return x;
}

double *mapped_before(int n) {
  double *x = malloc(n * sizeof *x);
#pragma omp target enter data map(alloc : x[0 : n])
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++) x[i] = i;
#pragma omp target exit data map(from : x[0 : n])
  return x;
}

double *length_in_bytes(int n) {
  double *x = malloc(n * sizeof *x);
#pragma omp target teams distribute parallel for map(from : x[0 : n * sizeof *x]) // expect: error omp-target-mapping
  for (int i = 0; i < n; i++) x[i] = i;
  return x;
}

void length_in_rows(double *x, int rows, int columns) {
#pragma omp target teams distribute parallel for collapse(2) map(tofrom : x[0 : rows])
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < columns; j++) x[i * columns + j] += 1; // expect: error omp-target-mapping
}

void length_in_elements(double *x, int rows, int columns) {
#pragma omp target teams distribute parallel for collapse(2) map(tofrom : x[0 : rows * columns])
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < columns; j++) x[i * columns + j] += 1;
}
