// Settings that the root reads are the same everywhere once they are broadcast, as bytes or as a struct type.
#include <mpi.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
  int steps;
  int cells;
  double rate;
} Settings;

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  Settings a = {0}, b = {0};
  if (rank == 0) {
    FILE *file = fopen("settings.txt", "r");
    if (!file || fscanf(file, "%d %d", &a.steps, &b.cells) != 2) MPI_Abort(MPI_COMM_WORLD, 1);
  }
  const int lengths[2] = {2, 1};
  const MPI_Aint places[2] = {offsetof(Settings, steps), offsetof(Settings, rate)};
  const MPI_Datatype members[2] = {MPI_INT, MPI_DOUBLE};
  MPI_Datatype type;
  MPI_Type_create_struct(2, lengths, places, members, &type);
  MPI_Type_commit(&type);
  MPI_Bcast(&a, sizeof a, MPI_BYTE, 0, MPI_COMM_WORLD);
  MPI_Bcast(&b, 1, type, 0, MPI_COMM_WORLD);
  float *field = calloc(b.cells, sizeof *field);
  for (int step = 0; step < a.steps; step++) MPI_Allreduce(MPI_IN_PLACE, field, b.cells, MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD);
  MPI_Finalize();
  return 0;
}
