// All pairs of points under a static schedule; advised: schedule(dynamic, 16).
#include "timing.h"

enum { count = 12000 };
static double place[count];
static double force[count];

static void attract(void) {
#ifdef ADVISED
#pragma omp parallel for schedule(dynamic, 16)
#else
#pragma omp parallel for
#endif
  for (int i = 0; i < count; ++i) {
    double sum = 0;
    for (int j = 0; j < i; ++j) sum += 1 / (place[i] - place[j]);
    force[i] = sum;
  }
}

int main(void) {
  for (int i = 0; i < count; ++i) place[i] = i;
  return measure(attract, force, count);
}
