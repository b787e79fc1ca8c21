// The grid is a table of rows, and the loop beside the exchange starts one row too early.
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  const int rows = atoi(argv[1]);
  int **grid = malloc((rows + 2) * sizeof *grid), sum = 0;
  for (int i = 0; i < rows + 2; i++) grid[i] = calloc(24, sizeof(int));
  MPI_Request r[2];
  MPI_Irecv(grid[0], 24, MPI_INT, (rank + size - 1) % size, 0, MPI_COMM_WORLD, &r[0]);
  MPI_Isend(grid[rows], 24, MPI_INT, (rank + 1) % size, 0, MPI_COMM_WORLD, &r[1]);
  for (int i = 1; i <= rows; i++) sum += grid[i][3];
  for (int i = 1; i <= rows; i++) sum += grid[i - 1][3]; // expect: warning mpi-request-misuse: 'grid[i - 1][3]' is read
  MPI_Waitall(2, r, MPI_STATUSES_IGNORE);
  MPI_Finalize();
  return 0;
}
