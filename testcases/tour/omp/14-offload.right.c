// 'tofrom' copies the array both ways.
#include <stdio.h>

enum { LEN = 1000 };

int main(void) {
    double dose[LEN];
    for (int i = 0; i < LEN; i++)
        dose[i] = i;
#pragma omp target teams distribute parallel for map(tofrom : dose)
    for (int i = 0; i < LEN; i++)
        dose[i] *= 2;
    printf("%.1f\n", dose[LEN - 1]);
    return 0;
}
