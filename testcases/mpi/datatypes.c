// Bytes fit any buffer. Other datatypes must be the buffer's own.
#include <mpi.h>
#include <stddef.h>
#include <stdint.h>

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  struct { int id; double mass; } particle = {0};
  int64_t wide = 0;
  float single = 0;
  size_t length = 0;
  char raw[16];
  MPI_Bcast(&particle, sizeof particle, MPI_BYTE, 0, MPI_COMM_WORLD);
  MPI_Bcast(&wide, sizeof wide, MPI_CHAR, 0, MPI_COMM_WORLD);
  MPI_Bcast(&wide, 1, MPI_LONG_LONG, 0, MPI_COMM_WORLD);
  MPI_Bcast(raw, 2, MPI_DOUBLE, 0, MPI_COMM_WORLD);
  MPI_Bcast(&single, 1, MPI_INT, 0, MPI_COMM_WORLD); // expect: error mpi-invalid-argument: 'single' holds float
  MPI_Bcast(&length, 1, MPI_LONG, 0, MPI_COMM_WORLD); // expect: warning mpi-invalid-argument: 'length' holds size_t
  MPI_Datatype pair;
  MPI_Type_contiguous(2, MPI_DOUBLE, &pair);
  MPI_Bcast(raw, 1, pair, 0, MPI_COMM_WORLD); // expect: error mpi-invalid-argument: before MPI_Type_commit
  MPI_Finalize();
  return 0;
}
