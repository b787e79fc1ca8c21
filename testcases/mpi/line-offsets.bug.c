#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

static long lines_in_part(int rank) { return 250 + 10 * rank; }

static long first_line(long my_lines, int rank, int size)
{
    long start = 0;
    if (rank > 0) MPI_Recv(&start, 1, MPI_LONG, rank - 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    long end = start + my_lines;
    if (rank < size) MPI_Send(&end, 1, MPI_LONG, rank + 1, 0, MPI_COMM_WORLD); // expect: error mpi-invalid-argument
    return start;
}

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    const long got = first_line(lines_in_part(rank), rank, size);

    long want = 0;
    for (int r = 0; r < rank; r++) want += lines_in_part(r);
    int wrong = got != want;
    if (wrong) printf("rank %d: %d mismatches\n", rank, wrong);
    MPI_Finalize();
    return wrong ? 1 : 0;
}
