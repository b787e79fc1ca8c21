// Which rank wins is not known, but all agree on it.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  int rounds;
  if (argc < 2 || sscanf(argv[1], "%d", &rounds) != 1) MPI_Abort(MPI_COMM_WORLD, 1);
  for (int round = 0; round < rounds; round++) MPI_Barrier(MPI_COMM_WORLD);
  srand(rank);
  struct { double cost; int owner; } mine = {rand() / 7.0, rank}, best;
  MPI_Allreduce(&mine, &best, 1, MPI_DOUBLE_INT, MPI_MINLOC, MPI_COMM_WORLD);
  int tour[10] = {0};
  if (best.owner != 0 && rank == best.owner) MPI_Send(tour, 10, MPI_INT, 0, 0, MPI_COMM_WORLD);
  if (best.owner != 0 && rank == 0) MPI_Recv(tour, 10, MPI_INT, best.owner, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Finalize();
  return 0;
}
