// A reduction gives each thread a sum of its own, and adds them up at the end.
#include <stdio.h>

enum { LEN = 4096 };
static double cost[LEN], units[LEN];

int main(void) {
    for (int i = 0; i < LEN; i++) {
        cost[i] = 2.0 * (i + 1);
        units[i] = i + 1;
    }
    double sum = 0.0;
#pragma omp parallel for shared(cost, units) reduction(+ : sum)
    for (int i = 0; i < LEN; i++)
        sum = sum + cost[i] / units[i];
    printf("%.1f\n", sum);
    return 0;
}
