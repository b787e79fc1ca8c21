// 'for' shares the iterations out.
#include <stdio.h>

enum { LEN = 1000 };
static double level[LEN];

int main(void) {
    for (int i = 0; i < LEN; i++)
        level[i] = 1024.0;
#pragma omp parallel for
    for (int i = 0; i < LEN; i++)
        level[i] *= 0.5;
    printf("%.1f\n", level[LEN - 1]);
    return 0;
}
