#include <stdio.h>
#include <stdlib.h>

#define CELL(i, j, k) (((size_t)(i) * ny + (j)) * ny + (k))

static double compaction(double depth)
{
    return 1.0 / (1.0 + 0.002 * depth);
}

static void compact_volume(double *phi, const double *top, int nx, int ny, int nz, double dz)
{
#pragma omp parallel for schedule(static)
    for (int i = 0; i < nx; i++) {
        for (int j = 0; j < ny; j++) {
            const double z0 = top[i * ny + j];
            for (int k = 0; k < nz; k++)
                phi[CELL(i, j, k)] *= compaction(z0 + k * dz); // expect: error omp-stride-hazard
        }
    }
}

int main(void)
{
    int nx = 16, ny = 6, nz = 20;
    size_t cells = (size_t)nx * ny * nz;
    double *phi = malloc(cells * sizeof *phi);
    double *top = malloc((size_t)nx * ny * sizeof *top);
    for (size_t c = 0; c < cells; c++)
        phi[c] = 0.4;
    for (int c = 0; c < nx * ny; c++)
        top[c] = 100.0 + c;

    compact_volume(phi, top, nx, ny, nz, 5.0);

    double pore = 0.0;
    for (size_t c = 0; c < cells; c++)
        pore += phi[c];
    printf("%.5f\n", pore);
    free(phi);
    free(top);
    return 0;
}
