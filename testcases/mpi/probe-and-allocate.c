// The receiver learns each message's length from a probe.
#include <mpi.h>
#include <stdlib.h>
#include <string.h>
#include <stdio.h>

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  if (rank > 0) {
    char text[64];
    snprintf(text, sizeof text, "hello from %d", rank);
    MPI_Send(text, strlen(text) + 1, MPI_CHAR, 0, 0, MPI_COMM_WORLD);
  }
  for (int left = rank == 0 ? size - 1 : 0; left > 0; left--) {
    MPI_Status status;
    int length;
    MPI_Probe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &status);
    MPI_Get_count(&status, MPI_CHAR, &length);
    char *text = malloc(length);
    MPI_Recv(text, length, MPI_CHAR, status.MPI_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    puts(text);
    free(text);
  }
  MPI_Finalize();
  return 0;
}
