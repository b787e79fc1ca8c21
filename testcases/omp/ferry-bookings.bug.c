#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    omp_lock_t lock;
    int booked, capacity;
} Sailing;

static int book_all(Sailing *sailings, const int *wanted, int nrequests)
{
    int refused = 0;

#pragma omp parallel for reduction(+ : refused)
    for (int r = 0; r < nrequests; r++) {
        Sailing *s = &sailings[wanted[r]];
        omp_set_lock(&s->lock); // expect: warning omp-lock-misuse
        if (s->booked == s->capacity) {
            refused++;
            continue;
        }
        s->booked++;
        omp_unset_lock(&s->lock);
    }
    return refused;
}

int main(void)
{
    int nsail = 8, nrequests = 1000;
    Sailing *sailings = calloc(nsail, sizeof *sailings);
    int *wanted = malloc(nrequests * sizeof *wanted);
    for (int s = 0; s < nsail; s++) {
        omp_init_lock(&sailings[s].lock);
        sailings[s].capacity = 90 + 10 * s;
    }
    for (int r = 0; r < nrequests; r++)
        wanted[r] = r * 5 % nsail;

    printf("%d\n", book_all(sailings, wanted, nrequests));

    for (int s = 0; s < nsail; s++)
        omp_destroy_lock(&sailings[s].lock);
    free(sailings);
    free(wanted);
    return 0;
}
