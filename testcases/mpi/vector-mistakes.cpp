// Room that was only reserved, a container given for its data, and a buffer that dies before its wait.
#include <mpi.h>
#include <vector>

static void announce(int value, int size, std::vector<MPI_Request> &requests) {
  for (int to = 1; to < size; ++to) {
    requests.emplace_back();
    MPI_Isend(&value, 1, MPI_INT, to, 0, MPI_COMM_WORLD, &requests.back()); // expect: error mpi-request-misuse: the life of 'value' ends
  }
}

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  std::vector<int> ranks;
  ranks.reserve(size);
  MPI_Allgather(&rank, 1, MPI_INT, ranks.data(), 1, MPI_INT, MPI_COMM_WORLD); // expect: error mpi-invalid-argument: has room for 0
  std::vector<double> weights(3);
  MPI_Bcast(&weights, 3, MPI_DOUBLE, 0, MPI_COMM_WORLD); // expect: error mpi-invalid-argument: not its data()
  std::vector<MPI_Request> requests;
  int value = 7;
  if (rank == 0) announce(value, size, requests);
  else MPI_Recv(&value, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Waitall(requests.size(), requests.data(), MPI_STATUSES_IGNORE);
  MPI_Finalize();
  return 0;
}
