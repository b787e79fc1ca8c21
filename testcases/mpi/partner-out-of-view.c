// The send may be in the function that is not in view.
#include <mpi.h>

void serve(int workers);

int main(int argc, char **argv) { // verdict: unknown
  int rank, size, task;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  if (rank == 0) serve(size - 1);
  else MPI_Recv(&task, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Finalize();
  return 0;
}
