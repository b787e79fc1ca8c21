// Ranks tell each other how much will come, and send nothing where that is nothing.
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  if (size > 3) MPI_Abort(MPI_COMM_WORLD, 1);
  const int next = (rank + 1) % size, previous = (rank + size - 1) % size;
  double items[100], leaving[100];
  int out = 0, in;
  srand(rank);
  for (int i = 0; i < 100; i++) items[i] = rand() / (double)RAND_MAX;
  for (int i = 0; i < 100; i++)
    if (items[i] > 0.9) leaving[out++] = items[i];
  MPI_Sendrecv(&out, 1, MPI_INT, next, 0, &in, 1, MPI_INT, previous, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  double *arriving = malloc(in * sizeof *arriving);
  MPI_Request request = MPI_REQUEST_NULL;
  if (in > 0) MPI_Irecv(arriving, in, MPI_DOUBLE, previous, 1, MPI_COMM_WORLD, &request);
  if (out > 0) MPI_Send(leaving, out, MPI_DOUBLE, next, 1, MPI_COMM_WORLD);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Finalize();
  return 0;
}
