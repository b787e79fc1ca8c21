// The root alone sees that the file is missing, and leaves the others waiting.
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  int n = 0;
  if (rank == 0) {
    FILE *file = fopen("input.txt", "r");
    if (!file) {
      MPI_Finalize();
      return 1;
    }
    fscanf(file, "%d", &n);
  }
  MPI_Bcast(&n, 1, MPI_INT, 0, MPI_COMM_WORLD); // expect: warning mpi-collective-mismatch: never by rank 0
  MPI_Finalize();
  return 0;
}
