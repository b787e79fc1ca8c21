// The barrier at the end of the first loop keeps the second from starting early.
#include <stdio.h>

enum { LEN = 1000 };
static long square[LEN], mirrored[LEN];

int main(void) {
#pragma omp parallel
    {
#pragma omp for
        for (int i = 0; i < LEN; i++)
            square[i] = (long)i * i;
#pragma omp for
        for (int i = 0; i < LEN; i++)
            mirrored[i] = square[LEN - 1 - i];
    }
    long sum = 0;
    for (int i = 0; i < LEN; i++)
        sum += mirrored[i];
    printf("%ld\n", sum);
    return 0;
}
