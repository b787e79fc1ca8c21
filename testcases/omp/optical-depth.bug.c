#include <stdio.h>
#include <stdlib.h>

typedef struct {
    double *extinction;
    double *tau;
} Atmosphere;

static void integrate_depth(Atmosphere *atm, size_t ncol, size_t nlev, double dz)
{
    const double *ext = atm->extinction;
    double *tau = atm->tau;

    for (size_t c = 0; c < ncol; c++)
        tau[c] = 0.0;

#pragma omp parallel for schedule(static)
    for (size_t k = 1; k < nlev; k++) {
        for (size_t c = 0; c < ncol; c++) {
            double layer = 0.5 * dz * (ext[k * ncol + c] + ext[(k - 1) * ncol + c]);
            tau[k * ncol + c] = tau[(k - 1) * ncol + c] + layer; // expect: error omp-loop-carried-dependence
        }
    }
}

int main(void)
{
    size_t ncol = 96, nlev = 60;
    Atmosphere atm;
    atm.extinction = malloc(ncol * nlev * sizeof(double));
    atm.tau = calloc(ncol * nlev, sizeof(double));
    for (size_t i = 0; i < ncol * nlev; i++)
        atm.extinction[i] = 0.125 * (double)(1 + i % 7);

    integrate_depth(&atm, ncol, nlev, 2.0);

    double surface = 0.0;
    for (size_t c = 0; c < ncol; c++)
        surface += atm.tau[(nlev - 1) * ncol + c];
    printf("%.3f\n", surface);
    free(atm.extinction);
    free(atm.tau);
    return 0;
}
