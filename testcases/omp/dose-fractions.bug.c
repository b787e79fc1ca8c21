#include <stdio.h>
#include <stdlib.h>

static void add_fraction(float *dose, const float *fluence, const float *density,
                         int nvox, float weight)
{
#pragma omp target teams distribute parallel for \
    map(to : fluence[0:nvox], density[0:nvox]) map(from : dose[0:nvox])
    for (int v = 0; v < nvox; v++) {
        const float deposit = weight * fluence[v] / density[v];
        dose[v] += deposit; // expect: error omp-target-mapping
    }
}

int main(void)
{
    int nvox = 4096;
    float *dose = malloc(nvox * sizeof *dose);
    float *fluence = malloc(nvox * sizeof *fluence);
    float *density = malloc(nvox * sizeof *density);
    for (int v = 0; v < nvox; v++) {
        dose[v] = 1.5f;
        fluence[v] = (float)(v % 16);
        density[v] = v % 2 ? 1.0f : 2.0f;
    }

    for (int day = 0; day < 3; day++)
        add_fraction(dose, fluence, density, nvox, 0.5f);

    double total = 0.0;
    for (int v = 0; v < nvox; v++)
        total += dose[v];
    printf("%.2f\n", total);
    free(dose); free(fluence); free(density);
    return 0;
}
