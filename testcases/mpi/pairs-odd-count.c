// The last of an odd number of ranks has no partner.
#include <mpi.h>

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  int theirs;
  MPI_Sendrecv(&rank, 1, MPI_INT, rank ^ 1, 0, &theirs, 1, MPI_INT, rank ^ 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE); // expect: warning mpi-invalid-argument: 3, 5 and 7 ranks
  MPI_Finalize();
  return 0;
}
