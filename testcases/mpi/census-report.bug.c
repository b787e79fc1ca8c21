#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

#define DISTRICTS 50

static long national_total(const long *people, int districts)
{
    long local = 0, total = 0;
    for (int d = 0; d < districts; d++) local += people[d];
    MPI_Allreduce(&local, &total, 1, MPI_LONG, MPI_SUM, MPI_COMM_WORLD); // expect: error mpi-collective-mismatch
    return total;
}

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    long people[DISTRICTS];
    for (int d = 0; d < DISTRICTS; d++) people[d] = 100 + rank;

    int wrong = 0;
    if (rank == 0) {
        const long total = national_total(people, DISTRICTS);
        printf("population %ld\n", total);
        wrong = total != DISTRICTS * (100L * size + size * (size - 1) / 2);
    }
    if (wrong) printf("rank %d: %d mismatches\n", rank, wrong);
    MPI_Finalize();
    return wrong ? 1 : 0;
}
