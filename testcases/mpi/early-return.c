#include <mpi.h>

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv); // expect: error mpi-lifecycle: rank 1 starts MPI here, and ends without
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank != 0) return 0;
  MPI_Finalize();
  return 0;
}
