// A master hands out tasks to whichever worker answers.
#include <mpi.h>
#include <stdio.h>

enum { WORK = 1, STOP, TASKS = 20 };

static void master(int size) {
  int next = 0, busy = 0;
  long total = 0, answer;
  MPI_Status status;
  for (int worker = 1; worker < size; worker++) {
    MPI_Send(&next, 1, MPI_INT, worker, WORK, MPI_COMM_WORLD);
    next++, busy++;
  }
  while (busy > 0) {
    MPI_Recv(&answer, 1, MPI_LONG, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &status);
    total += answer;
    MPI_Send(&next, 1, MPI_INT, status.MPI_SOURCE, next < TASKS ? WORK : STOP, MPI_COMM_WORLD);
    if (next < TASKS) next++;
    else busy--;
  }
  printf("%ld\n", total);
}

static void worker(void) {
  for (;;) {
    int task;
    MPI_Status status;
    MPI_Recv(&task, 1, MPI_INT, 0, MPI_ANY_TAG, MPI_COMM_WORLD, &status);
    if (status.MPI_TAG == STOP) return;
    long answer = (long)task * task;
    MPI_Send(&answer, 1, MPI_LONG, 0, 0, MPI_COMM_WORLD);
  }
}

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  if (rank == 0) master(size);
  else worker();
  MPI_Finalize();
  return 0;
}
