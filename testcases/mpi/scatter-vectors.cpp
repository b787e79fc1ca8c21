// Uneven blocks in vectors, with the size known to the root alone at first.
#include <mpi.h>
#include <iostream>
#include <numeric>
#include <string>
#include <vector>

struct Environment {
  int rank, size;
  Environment(int &argc, char **&argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
  }
  ~Environment() { MPI_Finalize(); }
};

int main(int argc, char **argv) {
  Environment mpi(argc, argv);
  int n = 0;
  std::vector<double> all;
  if (mpi.rank == 0) {
    n = argc > 1 ? std::stoi(argv[1]) : 100;
    all.assign(n, 1.0);
  }
  MPI_Bcast(&n, 1, MPI_INT, 0, MPI_COMM_WORLD);
  std::vector<int> counts(mpi.size), offsets(mpi.size);
  for (int r = 0; r < mpi.size; ++r) {
    counts[r] = n / mpi.size + (r < n % mpi.size ? 1 : 0);
    offsets[r] = r == 0 ? 0 : offsets[r - 1] + counts[r - 1];
  }
  std::vector<double> mine(counts[mpi.rank]);
  MPI_Scatterv(all.data(), counts.data(), offsets.data(), MPI_DOUBLE, mine.data(), mine.size(), MPI_DOUBLE, 0, MPI_COMM_WORLD);
  double part = std::accumulate(mine.begin(), mine.end(), 0.0), sum = 0;
  MPI_Reduce(&part, &sum, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
  if (mpi.rank == 0) std::cout << sum << '\n';
}
