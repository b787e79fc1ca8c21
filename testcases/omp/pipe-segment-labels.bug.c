#include <stdio.h>
#include <stdlib.h>

typedef struct {
    int material;
    double roughness;
} Segment;

static void label_stations(const Segment *seg, int nseg, int per_seg, int *material)
{
#pragma omp parallel for
    for (int s = 0; s < nseg; s++) {
        const int first = s * per_seg;
        const int last = first + per_seg;
        for (int p = first; p <= last; p++)
            material[p] = seg[s].material; // expect: error omp-loop-carried-dependence
    }
    material[nseg * per_seg] = seg[nseg - 1].material;
}

int main(void)
{
    int nseg = 40, per_seg = 16;
    Segment *seg = malloc(nseg * sizeof *seg);
    int *material = calloc(nseg * per_seg + 1, sizeof *material);
    for (int s = 0; s < nseg; s++) {
        seg[s].material = 1 + s % 3;
        seg[s].roughness = 0.01 * s;
    }

    label_stations(seg, nseg, per_seg, material);

    long check = 0;
    for (int p = 0; p <= nseg * per_seg; p++)
        check += (long)material[p] * p;
    printf("%ld\n", check);
    free(seg);
    free(material);
    return 0;
}
