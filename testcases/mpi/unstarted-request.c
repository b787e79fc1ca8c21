// The ranks at the ends start one request, and wait for two.
#include <mpi.h>

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  int in;
  MPI_Request r[2];
  if (rank > 0) MPI_Irecv(&in, 1, MPI_INT, rank - 1, 0, MPI_COMM_WORLD, &r[0]);
  if (rank < size - 1) MPI_Isend(&rank, 1, MPI_INT, rank + 1, 0, MPI_COMM_WORLD, &r[1]);
  MPI_Waitall(2, r, MPI_STATUSES_IGNORE); // expect: error mpi-request-misuse: no call has started
  MPI_Finalize();
  return 0;
}
