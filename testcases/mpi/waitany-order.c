// The loop takes the k-th request to finish for the k-th that was made.
#include <mpi.h>

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  int results[8], total = 0, which;
  MPI_Request r[8];
  if (rank > 0) MPI_Send(&rank, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
  for (int k = 0; rank == 0 && k < size - 1; k++) MPI_Irecv(&results[k], 1, MPI_INT, k + 1, 0, MPI_COMM_WORLD, &r[k]);
  for (int k = 0; rank == 0 && k < size - 1; k++) {
    MPI_Waitany(size - 1, r, &which, MPI_STATUS_IGNORE);
    total += results[k]; // expect: warning mpi-request-misuse: 'results[k]' is read
  }
  MPI_Finalize();
  return 0;
}
