// With a stride of 3, each iteration has its three elements to itself.
#include <stdio.h>

void sweep(double *wave, int len, int stride, double damping) {
#pragma omp parallel default(none) shared(wave, len, stride, damping)
    {
#pragma omp for schedule(static, 1)
        for (int i = 0; i < len - 2; i += stride)
            wave[i + 2] = wave[i + 1] + damping * wave[i];
    }
}

int main(void) {
    static double wave[3000];
    for (int i = 0; i < 3000; i++)
        wave[i] = i % 7;
    sweep(wave, 3000, 3, 0.25);
    double sum = 0.0;
    for (int i = 0; i < 3000; i++)
        sum += wave[i];
    printf("%.6g\n", sum);
    return 0;
}
