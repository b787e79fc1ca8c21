// A matrix that is walked by columns; advised: the loops exchanged.
#include "timing.h"

enum { side = 3000 };
static double grid[side * side];

static void damp(void) {
#pragma omp parallel for
#ifdef ADVISED
  for (int row = 0; row < side; ++row)
    for (int column = 0; column < side; ++column)
#else
  for (int column = 0; column < side; ++column)
    for (int row = 0; row < side; ++row)
#endif
      grid[row * side + column] = 0.5 * grid[row * side + column] + row;
}

int main(void) { return measure(damp, grid, side * side); }
