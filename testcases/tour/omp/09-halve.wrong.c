// 'parallel' alone gives every thread the whole loop, so each element is halved once for each thread.
#include <stdio.h>

enum { LEN = 1000 };
static double level[LEN];

int main(void) {
    for (int i = 0; i < LEN; i++)
        level[i] = 1024.0;
#pragma omp parallel
    for (int i = 0; i < LEN; i++)
        level[i] *= 0.5; // expect: error omp-missing-worksharing
    printf("%.1f\n", level[LEN - 1]);
    return 0;
}
