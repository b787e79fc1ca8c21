// Reductions and per-thread slots that are written by hand.
#include <omp.h>
#include <stdlib.h>

double merged_by_one(const double *x, int n) {
  double sum = 0;
#pragma omp parallel
  {
    double mine = 0;
#pragma omp for
    for (int i = 0; i < n; i++) mine += x[i];
#pragma omp single
    sum += mine; // expect: warning omp-missing-reduction: only one thread
  }
  return sum;
}

double each_replaces_the_last(const double *x, int n) {
  double sum = 0;
#pragma omp parallel
  {
    double mine = 0;
#pragma omp for
    for (int i = 0; i < n; i++) mine += x[i];
#pragma omp critical
    sum = mine; // expect: warning omp-missing-reduction: only the last share
  }
  return sum;
}

double merged_in_every_iteration(const double *x, int n) {
  double sum = 0;
#pragma omp parallel
  {
    double mine = 0;
#pragma omp for
    for (int i = 0; i < n; i++) {
      mine += x[i];
#pragma omp atomic
      sum += mine; // expect: warning omp-missing-reduction: in each of them
    }
  }
  return sum;
}

double merged_once_by_all(const double *x, double *largest, int n) {
  double sum = 0;
#pragma omp parallel
  {
    double mine = 0;
#pragma omp for
    for (int i = 0; i < n; i++) mine += x[i];
#pragma omp critical
    {
      sum += mine;
      if (mine > *largest) *largest = mine;
    }
  }
  return sum;
}

double last_share(const double *x, int n) {
  double sum = 0;
#pragma omp parallel for firstprivate(sum) lastprivate(sum)
  for (int i = 0; i < n; i++) sum += x[i]; // expect: warning omp-private-misuse
  return sum;
}

int found_in_a_copy(const int *x, int n) {
  int at = -1;
#pragma omp parallel for firstprivate(at)
  for (int i = 0; i < n; i++)
    if (x[i] == 7) at = i;
  return at; // expect: warning omp-private-misuse
}

int at_most_ten(const int *x, int n) {
  int count = 0;
#pragma omp parallel for reduction(+ : count)
  for (int i = 0; i < n; i++)
    if (count < 10 && x[i]) count++; // expect: warning omp-reduction-misuse
  return count;
}

void sized_outside_the_region(void) {
  int *slots = calloc(omp_get_num_threads(), sizeof *slots);
#pragma omp parallel
  slots[omp_get_thread_num()] = 1; // expect: warning omp-shared-variable: no element
}

void sized_for_a_smaller_team(void) {
  int slots[4];
#pragma omp parallel num_threads(8)
  slots[omp_get_thread_num()] = 1; // expect: warning omp-shared-variable: no element
}

void sized_generously(void) {
  int slots[64];
#pragma omp parallel
  slots[omp_get_thread_num()] = 1;
}
