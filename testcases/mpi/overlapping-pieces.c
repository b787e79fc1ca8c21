#include <mpi.h>

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  int mine[2] = {0}, all[32], counts[16], offsets[16];
  for (int r = 0; r < size; r++) counts[r] = 2, offsets[r] = r;
  MPI_Allgatherv(mine, 2, MPI_INT, all, counts, offsets, MPI_INT, MPI_COMM_WORLD); // expect: error mpi-invalid-argument: ranks 0 and 1 overlap
  MPI_Finalize();
  return 0;
}
