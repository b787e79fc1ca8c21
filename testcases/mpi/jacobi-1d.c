// Halo exchange with MPI_PROC_NULL, a convergence test on a reduced value, and uneven blocks.
#include <mpi.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  const int n = argc > 1 ? atoi(argv[1]) : 1000;
  const int mine = n / size + (rank < n % size);
  double *u = calloc(mine + 2, sizeof *u), *v = calloc(mine + 2, sizeof *v);
  const int left = rank > 0 ? rank - 1 : MPI_PROC_NULL, right = rank < size - 1 ? rank + 1 : MPI_PROC_NULL;
  if (rank == 0) u[0] = v[0] = 1;
  for (int step = 0; step < 10000; step++) {
    MPI_Sendrecv(&u[1], 1, MPI_DOUBLE, left, 0, &u[mine + 1], 1, MPI_DOUBLE, right, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Sendrecv(&u[mine], 1, MPI_DOUBLE, right, 1, &u[0], 1, MPI_DOUBLE, left, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    double change = 0;
    for (int i = 1; i <= mine; i++) {
      v[i] = 0.5 * (u[i - 1] + u[i + 1]);
      change = fmax(change, fabs(v[i] - u[i]));
    }
    double *t = u;
    u = v;
    v = t;
    MPI_Allreduce(MPI_IN_PLACE, &change, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    if (change < 1e-6) break;
  }
  free(u);
  free(v);
  MPI_Finalize();
  return 0;
}
