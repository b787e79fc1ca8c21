// Peers that come from bit operations.
#include <mpi.h>

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  long sum = rank, theirs;
  for (int mask = 1; mask < size; mask <<= 1) {
    if (rank & mask) {
      MPI_Send(&sum, 1, MPI_LONG, rank - mask, mask, MPI_COMM_WORLD);
      break;
    }
    if (rank + mask >= size) continue;
    MPI_Recv(&theirs, 1, MPI_LONG, rank + mask, mask, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    sum += theirs;
  }
  if ((size & (size - 1)) == 0)
    for (int mask = size / 2; mask > 0; mask /= 2)
      MPI_Sendrecv_replace(&sum, 1, MPI_LONG, rank ^ mask, 0, rank ^ mask, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Finalize();
  return 0;
}
