// Each year needs the one before, which another thread may not have computed yet.
#include <stdio.h>

enum { YEARS = 4096 };
static double value[YEARS];

int main(void) {
    double rate = 1.001;
    value[0] = 100.0;
#pragma omp parallel for default(none) shared(value, rate)
    for (int y = 1; y < YEARS; y++)
        value[y] = value[y - 1] * rate; // expect: error omp-loop-carried-dependence
    printf("%.3f\n", value[YEARS - 1]);
    return 0;
}
