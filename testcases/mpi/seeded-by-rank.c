// Each rank draws its own numbers, so they do not agree on the barrier.
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  srand(rank);
  if (rand() % 2) MPI_Barrier(MPI_COMM_WORLD); // expect: warning mpi-collective-mismatch
  MPI_Finalize();
}
