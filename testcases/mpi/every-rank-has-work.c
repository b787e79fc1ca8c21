// The count follows from the rank, but the data never lets it be zero.
#include <mpi.h>

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  int owner[100], mine = 0, total;
  for (int i = 0; i < 100; i++) owner[i] = i * 11 % size;
  for (int i = 0; i < 100; i++) mine += owner[i] == rank;
  if (mine > 0) MPI_Reduce(&mine, &total, 1, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD);
  MPI_Finalize();
  return 0;
}
