// A variable from outside the region is shared, so one thread may overwrite another's square.
#include <stdio.h>

enum { LEN = 100000 };
static double side[LEN];

int main(void) {
    for (int i = 0; i < LEN; i++)
        side[i] = i % 10;
    double square;
#pragma omp parallel for
    for (int i = 0; i < LEN; i++) {
        square = side[i] * side[i]; // expect: error omp-shared-variable
        side[i] *= square;
    }
    double sum = 0.0;
    for (int i = 0; i < LEN; i++)
        sum += side[i];
    printf("%.1f\n", sum);
    return 0;
}
