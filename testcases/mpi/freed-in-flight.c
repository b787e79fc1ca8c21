#include <mpi.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  int *out = calloc(8, sizeof *out), in[8];
  MPI_Request request;
  MPI_Isend(out, 8, MPI_INT, (rank + 1) % size, 0, MPI_COMM_WORLD, &request);
  free(out); // expect: error mpi-request-misuse: 'out' is freed
  MPI_Recv(in, 8, MPI_INT, (rank + size - 1) % size, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Finalize();
  return 0;
}
