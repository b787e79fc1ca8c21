// A region for each of many short time steps; advised: one region around them.
#include "timing.h"

enum { length = 2048, steps = 20000 };
static double level[length];

static void decay(void) {
#ifdef ADVISED
#pragma omp parallel
#endif
  for (int step = 0; step < steps; ++step) {
#ifdef ADVISED
#pragma omp for
#else
#pragma omp parallel for
#endif
    for (int i = 0; i < length; ++i) level[i] = 0.5 * level[i] + i;
  }
}

int main(void) { return measure(decay, level, length); }
