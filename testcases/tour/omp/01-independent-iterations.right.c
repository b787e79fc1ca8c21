// Each iteration writes an element of its own and reads none that another writes, so any order will do.
// The counter of the parallel loop is private, though it is declared outside.
#include <stdio.h>

enum { LEN = 4096 };
static double left[LEN], right[LEN], total[LEN];

int main(void) {
    int i;
    for (i = 0; i < LEN; i++) {
        left[i] = i;
        right[i] = 2.0 * i;
    }
#pragma omp parallel for default(none) shared(left, right, total)
    for (i = 0; i < LEN; i++)
        total[i] = left[i] + right[i];
    printf("%.1f\n", total[LEN - 1]);
    return 0;
}
