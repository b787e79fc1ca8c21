// The interior is computed while the ghost cells are on their way.
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  const int n = argc > 1 ? atoi(argv[1]) : 256;
  double *u = calloc(n + 2, sizeof *u), *v = calloc(n + 2, sizeof *v);
  for (int step = 0; step < 100; step++) {
    MPI_Request pending[4];
    int count = 0;
    if (rank > 0) {
      MPI_Irecv(&u[0], 1, MPI_DOUBLE, rank - 1, step, MPI_COMM_WORLD, &pending[count++]);
      MPI_Isend(&u[1], 1, MPI_DOUBLE, rank - 1, step, MPI_COMM_WORLD, &pending[count++]);
    }
    if (rank < size - 1) {
      MPI_Irecv(&u[n + 1], 1, MPI_DOUBLE, rank + 1, step, MPI_COMM_WORLD, &pending[count++]);
      MPI_Isend(&u[n], 1, MPI_DOUBLE, rank + 1, step, MPI_COMM_WORLD, &pending[count++]);
    }
    for (int i = 2; i < n; i++) v[i] = u[i - 1] + u[i + 1];
    MPI_Waitall(count, pending, MPI_STATUSES_IGNORE);
    v[1] = u[0] + u[2];
    v[n] = u[n - 1] + u[n + 1];
    for (int i = 1; i <= n; i++) u[i] = 0.5 * v[i];
  }
  MPI_Finalize();
  return 0;
}
