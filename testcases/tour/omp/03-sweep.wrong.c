// With a stride of 2, iteration i writes the element that iteration i + 2 reads.
#include <stdio.h>

void sweep(double *wave, int len, int stride, double damping) {
#pragma omp parallel default(none) shared(wave, len, stride, damping)
    {
#pragma omp for schedule(static, 1)
        for (int i = 0; i < len - 2; i += stride)
            wave[i + 2] = wave[i + 1] + damping * wave[i]; // expect: error omp-stride-hazard
    }
}

int main(void) {
    static double wave[3000];
    for (int i = 0; i < 3000; i++)
        wave[i] = i % 7;
    sweep(wave, 3000, 2, 0.25);
    double sum = 0.0;
    for (int i = 0; i < 3000; i++)
        sum += wave[i];
    printf("%.6g\n", sum);
    return 0;
}
