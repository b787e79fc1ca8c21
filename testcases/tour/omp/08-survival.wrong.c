// Under '+', each thread's product starts from 0. Nothing races, and the answer is wrong.
#include <stdio.h>

int main(void) {
    double survival = 1.0;
#pragma omp parallel for reduction(+ : survival)
    for (int day = 0; day < 365; day++)
        survival *= 0.999; // expect: error omp-reduction-misuse
    printf("%.4f\n", survival);
    return 0;
}
