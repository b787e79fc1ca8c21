// A sweep under schedule(static, 1); advised: plain schedule(static).
#include "timing.h"

enum { length = 3000000 };
static double wave[length];

static void sweep(void) {
#ifdef ADVISED
#pragma omp parallel for schedule(static)
#else
#pragma omp parallel for schedule(static, 1)
#endif
  for (int i = 0; i < length - 2; i += 3) wave[i + 2] = wave[i + 1] + 0.25 * wave[i];
}

int main(void) {
  for (int i = 0; i < length; ++i) wave[i] = i % 7;
  return measure(sweep, wave, length);
}
