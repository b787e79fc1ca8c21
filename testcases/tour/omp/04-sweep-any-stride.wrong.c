// With no caller in view, the answer is a condition on the stride. 'confirm' writes the missing main.
void sweep(double *wave, int len, int stride, double damping) {
#pragma omp parallel default(none) shared(wave, len, stride, damping)
    {
#pragma omp for schedule(static, 1)
        for (int i = 0; i < len - 2; i += stride)
            wave[i + 2] = wave[i + 1] + damping * wave[i]; // expect: warning omp-stride-hazard: stride >= 3
    }
}
