// The program refuses the numbers of ranks that it cannot use.
// detail: played with 2, 4, 6 and 8 ranks
#include <mpi.h>

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  if (size % 2 != 0 && rank == 0) MPI_Abort(MPI_COMM_WORLD, 1);
  int theirs;
  MPI_Sendrecv(&rank, 1, MPI_INT, rank ^ 1, 0, &theirs, 1, MPI_INT, rank ^ 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Finalize();
  return 0;
}
