#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

struct usage {
    long long bytes;
    int files;
};

static struct usage scan_shard(int rank)
{
    struct usage u = {3000000000LL + rank, 40 + rank};
    return u;
}

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    struct usage mine = scan_shard(rank), all = {0, 0};
    MPI_Allreduce(&mine.files, &all.files, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    MPI_Allreduce(&mine.bytes, &all.bytes, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD); // expect: error mpi-invalid-argument

    struct usage want = {0, 0};
    for (int r = 0; r < size; r++) {
        want.bytes += scan_shard(r).bytes;
        want.files += scan_shard(r).files;
    }
    int wrong = (all.bytes != want.bytes) + (all.files != want.files);
    if (wrong) printf("rank %d: %d mismatches\n", rank, wrong);
    MPI_Finalize();
    return wrong ? 1 : 0;
}
