// The data gives one rank more keys than its buffer holds.
#include <mpi.h>
#include <stdlib.h>

#define N 120
int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  int keys[N], arrived[N], sent[16] = {0}, got[16], from[16] = {0}, to[16] = {0};
  for (int i = 0; i < N; i++) {
    keys[i] = i * i / 15;
    sent[keys[i] * size / 1000]++;
  }
  MPI_Alltoall(sent, 1, MPI_INT, got, 1, MPI_INT, MPI_COMM_WORLD);
  for (int r = 1; r < size; r++) {
    from[r] = from[r - 1] + sent[r - 1];
    to[r] = to[r - 1] + got[r - 1];
  }
  MPI_Alltoallv(keys, sent, from, MPI_INT, arrived, got, to, MPI_INT, MPI_COMM_WORLD); // expect: error mpi-invalid-argument: 'arrived' has room
  MPI_Finalize();
  return 0;
}
