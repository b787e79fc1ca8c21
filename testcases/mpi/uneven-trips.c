// A cyclic distribution gives some ranks one more trip, and each trip has a collective.
#include <mpi.h>

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  for (int item = rank; item < 100; item += size) {
    int sum;
    MPI_Allreduce(&item, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD); // expect: warning mpi-collective-mismatch: shown with 3 ranks
  }
  MPI_Finalize();
  return 0;
}
