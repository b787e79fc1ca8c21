// The root of each broadcast follows from the trip.
#include <mpi.h>

#define N 96
int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  static double rows[N][N], pivot[N];
  for (int k = 0; k < N; k++) {
    if (rank == k % size)
      for (int j = k; j < N; j++) pivot[j] = rows[k / size][j];
    MPI_Bcast(&pivot[k], N - k, MPI_DOUBLE, k % size, MPI_COMM_WORLD);
  }
  MPI_Finalize();
  return 0;
}
