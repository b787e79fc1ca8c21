// 'private' ends the race and loses the answer: each copy starts unset, and is thrown away at the end.
#include <stdio.h>

enum { LEN = 4096 };
static double cost[LEN], units[LEN];

int main(void) {
    for (int i = 0; i < LEN; i++) {
        cost[i] = 2.0 * (i + 1);
        units[i] = i + 1;
    }
    double sum = 0.0;
#pragma omp parallel for shared(cost, units) private(sum)
    for (int i = 0; i < LEN; i++)
        sum = sum + cost[i] / units[i]; // expect: error omp-private-misuse
    printf("%.1f\n", sum);
    return 0;
}
