// A variable that is declared inside the loop belongs to its iteration.
#include <stdio.h>

enum { LEN = 100000 };
static double side[LEN];

int main(void) {
    for (int i = 0; i < LEN; i++)
        side[i] = i % 10;
#pragma omp parallel for
    for (int i = 0; i < LEN; i++) {
        double square = side[i] * side[i];
        side[i] *= square;
    }
    double sum = 0.0;
    for (int i = 0; i < LEN; i++)
        sum += side[i];
    printf("%.1f\n", sum);
    return 0;
}
