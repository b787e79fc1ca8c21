// A library function that looks at a stream may give another answer each time.
#include <cstdio>
#include <fstream>

void two_characters(FILE *file, float *x, int n) {
  const int first = fgetc(file), second = fgetc(file);
  if (first == second) return;
#pragma omp parallel for
  for (int i = 1; i < n; i++) x[i] = x[i - 1]; // expect: error omp-loop-carried-dependence
}

void counted_to_the_end(FILE *file, float *x) {
  int n = 0;
  while (!feof(file)) n += fscanf(file, "%f", x + n) == 1;
#pragma omp parallel for
  for (int i = 1; i < n; i++) x[i] = x[i - 1]; // expect: error omp-loop-carried-dependence
}

void state_before_and_after(std::ifstream &file, float *x, int n) {
  if (file.eof()) return;
  file >> x[0];
  if (!file.eof()) return;
#pragma omp parallel for
  for (int i = 1; i < n; i++) x[i] = x[i - 1]; // expect: error omp-loop-carried-dependence
}
