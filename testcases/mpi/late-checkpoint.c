// Only a late trip of the loop has the fault.
#include <mpi.h>

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  double energy = rank, total;
  for (int step = 1; step <= 1000; step++) {
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0 && step % 100 == 0)
      MPI_Reduce(&energy, &total, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD); // expect: error mpi-collective-mismatch
  }
  MPI_Finalize();
  return 0;
}
