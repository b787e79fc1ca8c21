// The clause names the operator that the loop uses, so each thread's product starts from 1.
#include <stdio.h>

int main(void) {
    double survival = 1.0;
#pragma omp parallel for reduction(* : survival)
    for (int day = 0; day < 365; day++)
        survival *= 0.999;
    printf("%.4f\n", survival);
    return 0;
}
