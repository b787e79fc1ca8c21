#include <mpi.h>

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  double row[20] = {0};
  if (rank == 1) MPI_Send(row, 20, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD);
  if (rank == 0) MPI_Recv(row, 10, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE); // expect: error mpi-message-mismatch: has room for 10 MPI_DOUBLE
  MPI_Finalize();
  return 0;
}
