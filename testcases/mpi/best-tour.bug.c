#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

#define CITIES 12

static int tour_cost(int rank, int size) { return rank == size - 1 ? 40 : 90 + rank; }

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    int tour[CITIES];
    for (int c = 0; c < CITIES; c++) tour[c] = (c + rank) % CITIES;

    struct { int cost, owner; } mine = {tour_cost(rank, size), rank}, best;
    MPI_Allreduce(&mine, &best, 1, MPI_2INT, MPI_MINLOC, MPI_COMM_WORLD);

    const int root = mine.cost == best.cost ? rank : 0;
    MPI_Bcast(tour, CITIES, MPI_INT, root, MPI_COMM_WORLD); // expect: error mpi-collective-mismatch

    int wrong = 0;
    for (int c = 0; c < CITIES; c++) wrong += tour[c] != (c + size - 1) % CITIES;
    if (wrong) printf("rank %d: %d mismatches\n", rank, wrong);
    MPI_Finalize();
    return wrong ? 1 : 0;
}
