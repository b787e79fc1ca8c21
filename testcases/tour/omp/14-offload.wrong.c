// 'from' copies the array back and never to the device, which doubles whatever its memory held.
#include <stdio.h>

enum { LEN = 1000 };

int main(void) {
    double dose[LEN];
    for (int i = 0; i < LEN; i++)
        dose[i] = i;
#pragma omp target teams distribute parallel for map(from : dose)
    for (int i = 0; i < LEN; i++)
        dose[i] *= 2; // expect: error omp-target-mapping
    printf("%.1f\n", dose[LEN - 1]);
    return 0;
}
