#include <mpi.h>

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  int value = 1;
  if (rank == 0) MPI_Send(&value, 1, MPI_INT, 1, 10, MPI_COMM_WORLD); // expect: error mpi-deadlock: sends with tag 10, but rank 1 waits for tag 11
  if (rank == 1) MPI_Recv(&value, 1, MPI_INT, 0, 11, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Finalize();
  return 0;
}
