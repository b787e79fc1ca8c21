// A sum for each thread, side by side; advised: a local variable.
#include "timing.h"

enum { length = 4000000, mostThreads = 1024 };
static double* values;
static double* sums;

static void add(void) {
#pragma omp parallel
  {
    const int me = omp_get_thread_num();
#ifdef ADVISED
    double sum = 0;
#pragma omp for
    for (int i = 0; i < length; ++i)
      if (values[i] > 1) sum += values[i];
    sums[me] += sum;
#else
#pragma omp for
    for (int i = 0; i < length; ++i)
      if (values[i] > 1) sums[me] += values[i];
#endif
  }
}

int main(void) {
  values = malloc(length * sizeof(double));
  sums = calloc(mostThreads, sizeof(double));
  for (int i = 0; i < length; ++i) values[i] = i % 7;
  return measure(add, sums, mostThreads);
}
