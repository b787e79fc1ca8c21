// The assertion states the condition, to parcheck and to the next reader.
#include <assert.h>

void sweep(double *wave, int len, int stride, double damping) {
    assert(stride >= 3);
#pragma omp parallel default(none) shared(wave, len, stride, damping)
    {
#pragma omp for schedule(static, 1)
        for (int i = 0; i < len - 2; i += stride)
            wave[i + 2] = wave[i + 1] + damping * wave[i];
    }
}
