// Copies on the device that are incomplete, gone or out of date.
#include <stdlib.h>

void edges_lost(double *a, int n) {
#pragma omp target teams distribute parallel for map(from : a[0 : n])
  for (int i = 1; i < n - 1; i++) a[i] = 1; // expect: warning omp-target-mapping: first element
}

void edges_kept(double *a, int n) {
#pragma omp target teams distribute parallel for map(tofrom : a[0 : n]) // verdict: safe-if
  for (int i = 1; i < n - 1; i++) a[i] = 1;
}

void after_the_end(int n) {
  double *a = malloc(n * sizeof *a);
#pragma omp target data map(from : a[0 : n])
  {
#pragma omp target teams distribute parallel for // verdict: safe-if
    for (int i = 0; i < n; i++) a[i] = 2;
  }
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++) a[i] *= 2; // expect: warning omp-target-mapping: has ended
#pragma omp target teams distribute parallel for map(tofrom : a[0 : n]) // verdict: safe-if
  for (int i = 0; i < n; i++) a[i] *= 2;
}

double factor = 1;
#pragma omp declare target(factor)

void stale(double *a, int n) {
  factor = 2;
#pragma omp target teams distribute parallel for map(tofrom : a[0 : n])
  for (int i = 0; i < n; i++) a[i] *= factor; // expect: warning omp-target-mapping: its own 'factor'
}

void updated(double *a, int n) {
  factor = 2;
#pragma omp target update to(factor)
#pragma omp target teams distribute parallel for map(tofrom : a[0 : n]) // verdict: safe-if
  for (int i = 0; i < n; i++) a[i] *= factor;
}

struct Padded {
  double value;
  int kind;
};

void padding_unwritten(struct Padded *a, int n) {
#pragma omp target teams distribute parallel for map(from : a[0 : n]) // verdict: safe-if
  for (int i = 0; i < n; i++) {
    a[i].kind = 2;
    a[i].value = 1;
  }
}

// The device's copy of a variable starts with its initial value.
#pragma omp declare target
const double kelvin = 273.15;
#pragma omp end declare target

double warmed(double celsius) {
  double result = celsius + kelvin;
#pragma omp target map(tofrom : result) // verdict: safe
  result += kelvin;
  return result;
}
