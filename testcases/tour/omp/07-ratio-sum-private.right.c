// A reduction written out: each thread starts its own sum at zero, and adds it to the shared one atomically.
#include <stdio.h>

enum { LEN = 4096 };
static double cost[LEN], units[LEN];

int main(void) {
    for (int i = 0; i < LEN; i++) {
        cost[i] = 2.0 * (i + 1);
        units[i] = i + 1;
    }
    double sum = 0.0;
#pragma omp parallel shared(cost, units, sum)
    {
        double mine = 0.0;
#pragma omp for
        for (int i = 0; i < LEN; i++)
            mine = mine + cost[i] / units[i];
#pragma omp atomic
        sum += mine;
    }
    printf("%.1f\n", sum);
    return 0;
}
