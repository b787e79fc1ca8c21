// A second test may come as early as the first.
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv) {
  int rank, size, got, done = 0;
  MPI_Request request;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  MPI_Irecv(&got, 1, MPI_INT, (rank + size - 1) % size, 0, MPI_COMM_WORLD, &request);
  MPI_Send(&rank, 1, MPI_INT, (rank + 1) % size, 0, MPI_COMM_WORLD);
  MPI_Test(&request, &done, MPI_STATUS_IGNORE);
  if (!done) MPI_Test(&request, &done, MPI_STATUS_IGNORE);
  printf("%d\n", got); // expect: warning mpi-request-misuse
  MPI_Finalize();
}
