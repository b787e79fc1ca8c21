// The recurrence has a closed form, in which no year needs another.
#include <math.h>
#include <stdio.h>

enum { YEARS = 4096 };
static double value[YEARS];

int main(void) {
    double rate = 1.001;
    value[0] = 100.0;
#pragma omp parallel for default(none) shared(value, rate)
    for (int y = 1; y < YEARS; y++)
        value[y] = value[0] * pow(rate, y);
    printf("%.3f\n", value[YEARS - 1]);
    return 0;
}
