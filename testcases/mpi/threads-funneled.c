// The master may call MPI under MPI_THREAD_FUNNELED; the team may not.
#include <mpi.h>
#include <omp.h>

int main(int argc, char **argv) {
  int provided, rank;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
#pragma omp parallel
  {
#pragma omp master
    MPI_Barrier(MPI_COMM_WORLD);
    int value = omp_get_thread_num();
    if (rank == 0) MPI_Send(&value, 1, MPI_INT, 1, value, MPI_COMM_WORLD); // expect: error mpi-lifecycle: needs MPI_THREAD_MULTIPLE
    if (rank == 1) MPI_Recv(&value, 1, MPI_INT, 0, value, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  MPI_Finalize();
  return 0;
}
