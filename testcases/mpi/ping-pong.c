// Two ranks have loops of their own, and the others stay idle.
#include <mpi.h>

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  static char buffer[1 << 16];
  for (int bytes = 1; bytes <= 16; bytes *= 4) {
    if (rank == 0)
      for (int i = 0; i < 100000; i++) {
        MPI_Send(buffer, bytes, MPI_CHAR, 1, i, MPI_COMM_WORLD);
        MPI_Recv(buffer, bytes, MPI_CHAR, 1, i, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
      }
    else if (rank == 1)
      for (int i = 0; i < 100000; i++) {
        MPI_Recv(buffer, bytes, MPI_CHAR, 0, i, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Send(buffer, bytes, MPI_CHAR, 0, i, MPI_COMM_WORLD);
      }
  }
  MPI_Finalize();
  return 0;
}
