// With no main in view, a function is played on its callers' communicator.
#include <mpi.h>

void shift(double *out, double *in, int n, MPI_Comm comm) {
  int rank, size;
  MPI_Comm_rank(comm, &rank);
  MPI_Comm_size(comm, &size);
  MPI_Send(out, n, MPI_DOUBLE, (rank + 1) % size, 0, comm); // expect: warning mpi-deadlock: sends before it receives
  MPI_Recv(in, n, MPI_DOUBLE, (rank + size - 1) % size, 0, comm, MPI_STATUS_IGNORE);
}

double total(double mine, MPI_Comm comm) { // verdict: safe-if
  MPI_Allreduce(MPI_IN_PLACE, &mine, 1, MPI_DOUBLE, MPI_SUM, comm);
  return mine;
}

void worker(void) { // verdict: unknown
  int task;
  MPI_Recv(&task, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}
