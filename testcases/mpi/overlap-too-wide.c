// The loop that runs beside the exchange reaches a ghost cell.
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  const int n = atoi(argv[1]);
  double *u = calloc(n + 2, sizeof *u), *v = calloc(n + 2, sizeof *v);
  MPI_Request pending[2];
  MPI_Irecv(&u[n + 1], 1, MPI_DOUBLE, (rank + 1) % size, 0, MPI_COMM_WORLD, &pending[0]);
  MPI_Isend(&u[1], 1, MPI_DOUBLE, (rank + size - 1) % size, 0, MPI_COMM_WORLD, &pending[1]);
  for (int i = 2; i <= n; i++) v[i] = u[i - 1] + u[i + 1]; // expect: warning mpi-request-misuse: 'u[i + 1]' is read
  MPI_Waitall(2, pending, MPI_STATUSES_IGNORE);
  MPI_Finalize();
  return 0;
}
