// Persistent requests, a polling loop, and requests that complete in any order.
#include <mpi.h>

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  const int next = (rank + 1) % size, previous = (rank + size - 1) % size;
  int out = rank, in, done = 0, which;
  MPI_Request r[2];
  MPI_Send_init(&out, 1, MPI_INT, next, 0, MPI_COMM_WORLD, &r[0]);
  MPI_Recv_init(&in, 1, MPI_INT, previous, 0, MPI_COMM_WORLD, &r[1]);
  for (int step = 0; step < 50; step++) {
    MPI_Startall(2, r);
    MPI_Waitall(2, r, MPI_STATUSES_IGNORE);
    out = in;
  }
  MPI_Request_free(&r[0]);
  MPI_Request_free(&r[1]);

  MPI_Irecv(&in, 1, MPI_INT, previous, 1, MPI_COMM_WORLD, &r[0]);
  MPI_Isend(&out, 1, MPI_INT, next, 1, MPI_COMM_WORLD, &r[1]);
  while (!done) MPI_Test(&r[0], &done, MPI_STATUS_IGNORE);
  MPI_Waitany(2, r, &which, MPI_STATUS_IGNORE);
  MPI_Finalize();
  return 0;
}
