#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

#define N 32

static void advect(const double *q, double *next, int left, int right)
{
    double inflow = 0.0;
    MPI_Request req[2];
    MPI_Irecv(&inflow, 1, MPI_DOUBLE, left, 0, MPI_COMM_WORLD, &req[0]);
    MPI_Isend(&q[N - 1], 1, MPI_DOUBLE, right, 0, MPI_COMM_WORLD, &req[1]);
    for (int i = 1; i < N; i++) next[i] = 0.5 * (q[i] + q[i - 1]);
    next[0] = 0.5 * (q[0] + inflow); // expect: error mpi-request-misuse
    MPI_Waitall(2, req, MPI_STATUSES_IGNORE);
}

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    const int left = (rank + size - 1) % size, right = (rank + 1) % size;
    double q[N], next[N];
    for (int i = 0; i < N; i++) q[i] = 1 + rank * N + i;

    advect(q, next, left, right);

    int wrong = next[0] != 0.5 * (q[0] + (left + 1) * N);
    for (int i = 1; i < N; i++) wrong += next[i] != q[i] - 0.5;
    if (wrong) printf("rank %d: %d mismatches\n", rank, wrong);
    MPI_Finalize();
    return wrong ? 1 : 0;
}
