#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    int me, ranks, got = -1;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &me);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    MPI_Comm half;
    MPI_Comm_split(MPI_COMM_WORLD, me % 2, me, &half);
    if (me % 2 == 0)
        MPI_Allreduce(&me, &got, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD); // expect: error mpi-collective-mismatch
    MPI_Comm_free(&half);
    printf("%d got %d\n", me, got);
    MPI_Finalize();
    return 0;
}
