// A vector that has room grows in place.
#include <mpi.h>
#include <vector>

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int rank, size;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  int got;
  MPI_Request request;
  std::vector<int> items(1, rank);
  items.reserve(2);
  MPI_Isend(items.data(), 1, MPI_INT, (rank + 1) % size, 0, MPI_COMM_WORLD, &request);
  items.push_back(2);
  MPI_Recv(&got, 1, MPI_INT, (rank + size - 1) % size, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  items.push_back(3);
  MPI_Finalize();
  return 0;
}
