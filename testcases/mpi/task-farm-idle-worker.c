// Workers that get no task are never told to stop.
#include <mpi.h>

#define TASKS 3
int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  int value = 0;
  if (rank == 0) {
    for (int task = 0; task < TASKS && task + 1 < size; task++) MPI_Send(&task, 1, MPI_INT, task + 1, 0, MPI_COMM_WORLD);
  } else {
    MPI_Recv(&value, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE); // expect: warning mpi-deadlock: 5 to 8 ranks
  }
  MPI_Finalize();
  return 0;
}
