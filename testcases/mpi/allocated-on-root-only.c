#include <mpi.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  int rank;
  double *table;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0) table = calloc(10, sizeof *table);
  MPI_Bcast(table, 10, MPI_DOUBLE, 0, MPI_COMM_WORLD); // expect: error mpi-invalid-argument: never set
  MPI_Finalize();
}
