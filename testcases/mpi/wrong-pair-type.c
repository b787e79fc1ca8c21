// Behind a struct or a void pointer, the stored values show the type.
#include <mpi.h>

static void share(void *data, MPI_Datatype type) {
  MPI_Bcast(data, 1, type, 0, MPI_COMM_WORLD); // expect: error mpi-invalid-argument: holds an integer of 8 bytes
}

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  struct { double cost; int owner; } mine = {1.5 * rank, rank}, best;
  MPI_Allreduce(&mine, &best, 1, MPI_DOUBLE_INT, MPI_MINLOC, MPI_COMM_WORLD);
  MPI_Allreduce(&mine, &best, 1, MPI_2INT, MPI_MINLOC, MPI_COMM_WORLD); // expect: error mpi-invalid-argument: a floating-point number
  long seed = 42;
  share(&seed, MPI_INT);
  MPI_Finalize();
  return 0;
}
