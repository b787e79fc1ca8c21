// Each rank leaves the loop by its own residual.
#include <mpi.h>
#include <math.h>

#define N 64
int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  double x[N], total;
  for (int i = 0; i < N; i++) x[i] = rank + i;
  for (int step = 0; step < 500; step++) {
    double residual = 0;
    for (int i = 0; i < N; i++) residual += fabs(x[i] *= 0.5);
    MPI_Allreduce(&residual, &total, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD); // expect: warning mpi-collective-mismatch: never by rank
    if (residual < 1e-3) break;
  }
  MPI_Finalize();
  return 0;
}
