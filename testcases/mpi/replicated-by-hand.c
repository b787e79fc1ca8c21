// Sends may or may not have given every rank the same array.
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char **argv) { // verdict: unknown
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  const int n = atoi(argv[1]);
  double *weights = malloc(n * sizeof *weights), sum = 0;
  if (rank == 0) {
    for (int i = 0; i < n; i++) weights[i] = rand();
    for (int to = 1; to < size; to++) MPI_Send(weights, n, MPI_DOUBLE, to, 0, MPI_COMM_WORLD);
  } else {
    MPI_Recv(weights, n, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  for (int i = 0; i < n; i++) sum += weights[i];
  if (sum > 100) MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
  return 0;
}
