#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NO_BASIN (-1)

static void collect_runoff(const double *rain, const double *soak, const int *basin_of,
                           size_t ncells, double *runoff, size_t nbasins)
{
    memset(runoff, 0, nbasins * sizeof *runoff);

#pragma omp parallel for schedule(static)
    for (size_t c = 0; c < ncells; c++) {
        const int b = basin_of[c];
        const double excess = rain[c] - soak[c];
        if (b == NO_BASIN || excess <= 0.0)
            continue;
        runoff[b] += excess; // expect: warning omp-loop-carried-dependence
    }
}

int main(void)
{
    size_t ncells = 8000, nbasins = 12;
    double *rain = malloc(ncells * sizeof *rain), *soak = malloc(ncells * sizeof *soak);
    double *runoff = malloc(nbasins * sizeof *runoff);
    int *basin_of = malloc(ncells * sizeof *basin_of);
    for (size_t c = 0; c < ncells; c++) {
        rain[c] = 0.5 * (c % 11);
        soak[c] = 0.25 * (c % 7);
        basin_of[c] = (int)(c * 7 % (nbasins + 1)) - 1;
    }

    collect_runoff(rain, soak, basin_of, ncells, runoff, nbasins);

    for (size_t b = 0; b < nbasins; b++)
        printf("%.2f\n", runoff[b]);
    free(rain); free(soak); free(runoff); free(basin_of);
    return 0;
}
