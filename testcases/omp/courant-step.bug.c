#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define KEEP_LOWER(acc, v) do { if ((v) < (acc)) (acc) = (v); } while (0)
#define KEEP_HIGHER(acc, v) do { if ((v) > (acc)) (acc) = (v); } while (0)

typedef struct {
    double width, velocity, sound;
} Zone;

static double stable_step(const Zone *z, int nzones, double cfl, double *peak_mach)
{
    double dt = DBL_MAX, mach = 0.0;

#pragma omp parallel for reduction(max : mach, dt)
    for (int i = 0; i < nzones; i++) {
        const double speed = fabs(z[i].velocity);
        const double crossing = z[i].width / (speed + z[i].sound);
        KEEP_HIGHER(mach, speed / z[i].sound);
        KEEP_LOWER(dt, crossing); // expect: error omp-reduction-misuse
    }
    *peak_mach = mach;
    return cfl * dt;
}

int main(void)
{
    int nzones = 1500;
    double mach;
    Zone *z = malloc(nzones * sizeof *z);
    for (int i = 0; i < nzones; i++)
        z[i] = (Zone){ 0.5 + 0.01 * (i % 9), (i % 41) - 20.0, 30.0 + i % 7 };

    double dt = stable_step(z, nzones, 0.8, &mach);
    printf("%.6g %.6g\n", dt, mach);
    free(z);
    return 0;
}
