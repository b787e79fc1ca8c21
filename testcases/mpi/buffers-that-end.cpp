// A vector that is moved keeps its storage. One that is copied does not.
#include <mpi.h>
#include <utility>
#include <vector>

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  const int next = (rank + 1) % size, previous = (rank + size - 1) % size;
  std::vector<std::vector<int>> kept;
  MPI_Request r[2];
  int in[4];
  {
    std::vector<int> moved(4, rank);
    MPI_Isend(moved.data(), 4, MPI_INT, next, 0, MPI_COMM_WORLD, &r[0]);
    kept.push_back(std::move(moved));
  }
  {
    std::vector<int> copied(4, rank);
    kept.push_back(copied);
    MPI_Isend(copied.data(), 4, MPI_INT, next, 1, MPI_COMM_WORLD, &r[1]); // expect: error mpi-request-misuse: the life of 'copied.data()' ends
  }
  for (int tag = 0; tag < 2; ++tag) MPI_Recv(in, 4, MPI_INT, previous, tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Waitall(2, r, MPI_STATUSES_IGNORE);
  MPI_Finalize();
  return 0;
}
