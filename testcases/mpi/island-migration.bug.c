#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { TAG_MIGRANTS = 7 };

static void migrate(const int *leaving, int *arriving, int count, MPI_Comm comm)
{
    int me, islands;
    MPI_Comm_rank(comm, &me);
    MPI_Comm_size(comm, &islands);
    const int next = (me + 1) % islands;
    const int prev = (me + islands - 1) % islands;
    MPI_Send(leaving, count, MPI_INT, next, TAG_MIGRANTS, comm); // expect: error mpi-deadlock
    MPI_Recv(arriving, count, MPI_INT, prev, TAG_MIGRANTS, comm, MPI_STATUS_IGNORE);
}

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    const int count = argc > 1 ? atoi(argv[1]) : 16;
    int *leaving = malloc(count * sizeof *leaving);
    int *arriving = malloc(count * sizeof *arriving);
    for (int i = 0; i < count; i++) leaving[i] = 1000 * rank + i;

    migrate(leaving, arriving, count, MPI_COMM_WORLD);

    int wrong = 0;
    for (int i = 0; i < count; i++) wrong += arriving[i] != 1000 * ((rank + size - 1) % size) + i;
    free(leaving);
    free(arriving);
    if (wrong) printf("rank %d: %d mismatches\n", rank, wrong);
    MPI_Finalize();
    return wrong ? 1 : 0;
}
