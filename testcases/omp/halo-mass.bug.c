#include <stdio.h>
#include <stdlib.h>

typedef struct {
    double pos[3];
    double mass;
} Particle;

static double enclosed_mass(const Particle *p, size_t n, const double centre[3],
                            double radius, size_t *members)
{
    double mass = 0.0, r2;
    size_t inside = 0;

#pragma omp parallel for private(r2, mass) reduction(+ : inside)
    for (size_t i = 0; i < n; i++) {
        r2 = 0.0;
        for (int d = 0; d < 3; d++)
            r2 += (p[i].pos[d] - centre[d]) * (p[i].pos[d] - centre[d]);
        if (r2 <= radius * radius) {
            mass += p[i].mass; // expect: error omp-private-misuse
            inside++;
        }
    }
    *members = inside;
    return mass;
}

int main(void)
{
    size_t n = 5000, members;
    const double centre[3] = { 8.0, 8.0, 8.0 };
    Particle *p = malloc(n * sizeof *p);
    for (size_t i = 0; i < n; i++)
        p[i] = (Particle){ { i % 17, i % 19, i % 13 }, 0.5 * (1 + i % 4) };

    double mass = enclosed_mass(p, n, centre, 6.0, &members);
    printf("%zu %.2f\n", members, mass);
    free(p);
    return 0;
}
