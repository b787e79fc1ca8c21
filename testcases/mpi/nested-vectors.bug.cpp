// The rows of a vector of vectors are not adjacent.
#include <mpi.h>
#include <vector>

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int rank, size;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  std::vector<std::vector<double>> grid(4, std::vector<double>(4));
  MPI_Bcast(&grid[0][0], 16, MPI_DOUBLE, 0, MPI_COMM_WORLD); // expect: error mpi-invalid-argument: room for 4
  MPI_Finalize();
  return 0;
}
