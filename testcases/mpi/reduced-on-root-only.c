// Only the root has the result of MPI_Reduce, but every rank tests it.
#include <mpi.h>

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  double error = 1, worst = 1;
  while (worst > 1e-4) {
    error *= 0.5;
    MPI_Reduce(&error, &worst, 1, MPI_DOUBLE, MPI_MAX, 0, MPI_COMM_WORLD); // expect: error mpi-collective-mismatch
  }
  MPI_Finalize();
  return 0;
}
