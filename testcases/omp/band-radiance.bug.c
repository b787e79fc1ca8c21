#include <stdio.h>
#include <stdlib.h>

static void band_radiance(const float *spectra, const float *response, float *radiance,
                          int npix, int nband, int nwave)
{
    int p, b, w;
    float acc;

#pragma omp parallel for private(b, acc)
    for (p = 0; p < npix; p++) {
        for (b = 0; b < nband; b++) {
            acc = 0.0f;
            for (w = 0; w < nwave; w++) // expect: error omp-shared-variable
                acc += spectra[p * nwave + w] * response[b * nwave + w];
            radiance[p * nband + b] = acc;
        }
    }
}

int main(void)
{
    int npix = 200, nband = 6, nwave = 48;
    float *spectra = calloc((npix + 1) * nwave, sizeof(float));
    float *response = calloc((nband + 1) * nwave, sizeof(float));
    float *radiance = calloc(npix * nband, sizeof(float));
    for (int i = 0; i < npix * nwave; i++)
        spectra[i] = (float)(i % 13);
    for (int i = 0; i < nband * nwave; i++)
        response[i] = 0.25f * (float)(i % 5);

    band_radiance(spectra, response, radiance, npix, nband, nwave);

    double total = 0.0;
    for (int i = 0; i < npix * nband; i++)
        total += radiance[i];
    printf("%.2f\n", total);
    free(spectra);
    free(response);
    free(radiance);
    return 0;
}
