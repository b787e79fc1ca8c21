// A buffer for four ranks, and a count that is the total where it should be each rank's share.
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  int four[4], mine[3] = {0};
  MPI_Gather(&rank, 1, MPI_INT, four, 1, MPI_INT, 0, MPI_COMM_WORLD); // expect: warning mpi-invalid-argument: shown with 5 ranks
  int *all = malloc(3 * size * size * sizeof *all);
  MPI_Allgather(mine, 3, MPI_INT, all, 3 * size, MPI_INT, MPI_COMM_WORLD); // expect: error mpi-collective-mismatch: sends 3 MPI_INT
  MPI_Finalize();
  return 0;
}
