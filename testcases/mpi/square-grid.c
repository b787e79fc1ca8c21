// Rows and columns of a square grid that needs more ranks than usual.
// detail: played with 9 and 16 ranks
#include <mpi.h>
#include <math.h>

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  const int side = (int)(sqrt(size) + 0.5);
  if (side * side != size || side < 3) {
    MPI_Finalize();
    return 1;
  }
  MPI_Comm row, column;
  MPI_Comm_split(MPI_COMM_WORLD, rank / side, rank, &row);
  MPI_Comm_split(MPI_COMM_WORLD, rank % side, rank, &column);
  float block[16] = {0};
  for (int k = 0; k < side; k++) {
    MPI_Bcast(block, 16, MPI_FLOAT, k, row);
    MPI_Bcast(block, 16, MPI_FLOAT, k, column);
  }
  MPI_Finalize();
  return 0;
}
