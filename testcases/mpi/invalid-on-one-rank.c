// One element of one rank's data makes that rank skip the scan.
#include <mpi.h>

static int is_valid(const int *values, int n) {
  for (int i = 0; i < n; i++)
    if (values[i] < 0) return 0;
  return 1;
}

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  int values[100], before;
  for (int i = 0; i < 100; i++) values[i] = rank == size - 1 && i == 70 ? -1 : i;
  if (is_valid(values, 100)) MPI_Scan(values, &before, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD); // expect: error mpi-collective-mismatch: never by rank 1
  MPI_Finalize();
  return 0;
}
