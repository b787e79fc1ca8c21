// Two threads read the same old sum, and the second store loses the first thread's term.
#include <stdio.h>

enum { LEN = 4096 };
static double cost[LEN], units[LEN];

int main(void) {
    for (int i = 0; i < LEN; i++) {
        cost[i] = 2.0 * (i + 1);
        units[i] = i + 1;
    }
    double sum = 0.0;
#pragma omp parallel for shared(cost, units)
    for (int i = 0; i < LEN; i++)
        sum = sum + cost[i] / units[i]; // expect: error omp-missing-reduction
    printf("%.1f\n", sum);
    return 0;
}
