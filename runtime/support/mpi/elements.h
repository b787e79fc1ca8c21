// Goes before a program's own text, so that each call tells what its buffers are declared to hold.
#pragma once

#include <mpi.h>

#ifdef __cplusplus
extern "C"
#endif
    /// Fails unless the datatype suits elements of this type and size. Gives the datatype.
    MPI_Datatype parcheck_typed(const char* element, int size, MPI_Datatype type);

#define PARCHECK_CASE(type, value) type* : value, const type* : value
#define PARCHECK_BY_TYPE(buffer, of, otherwise)                                                              \
  _Generic((buffer),                                                                                         \
      PARCHECK_CASE(int, of(int, "MPI_INT")),                                                                \
      PARCHECK_CASE(short, of(short, "MPI_SHORT")),                                                          \
      PARCHECK_CASE(long, of(long, "MPI_LONG")),                                                             \
      PARCHECK_CASE(long long, of(long long, "MPI_LONG_LONG")),                                              \
      PARCHECK_CASE(unsigned, of(unsigned, "MPI_UNSIGNED")),                                                 \
      PARCHECK_CASE(unsigned long, of(unsigned long, "MPI_UNSIGNED_LONG")),                                  \
      PARCHECK_CASE(unsigned long long, of(unsigned long long, "MPI_UNSIGNED_LONG_LONG")),                   \
      PARCHECK_CASE(float, of(float, "MPI_FLOAT")),                                                          \
      PARCHECK_CASE(double, of(double, "MPI_DOUBLE")),                                                       \
      default: otherwise)
#define PARCHECK_NAME(type, name) name
#define PARCHECK_SIZE(type, name) (int)sizeof(type)
#define PARCHECK_TYPED(buffer, type)                                                                         \
  parcheck_typed(PARCHECK_BY_TYPE(buffer, PARCHECK_NAME, ""), PARCHECK_BY_TYPE(buffer, PARCHECK_SIZE, 0),    \
                 type)

#define PARCHECK_ONE(buffer, count, type, ...) buffer, count, PARCHECK_TYPED(buffer, type), __VA_ARGS__
#define PARCHECK_TWO(from, count, type, ...)                                                                 \
  from, count, PARCHECK_TYPED(from, type), PARCHECK_ONE(__VA_ARGS__)
#define PARCHECK_REDUCED(from, to, count, type, ...)                                                         \
  from, to, count, PARCHECK_TYPED(to, PARCHECK_TYPED(from, type)), __VA_ARGS__

#define MPI_Send(...) MPI_Send(PARCHECK_ONE(__VA_ARGS__))
#define MPI_Ssend(...) MPI_Ssend(PARCHECK_ONE(__VA_ARGS__))
#define MPI_Isend(...) MPI_Isend(PARCHECK_ONE(__VA_ARGS__))
#define MPI_Issend(...) MPI_Issend(PARCHECK_ONE(__VA_ARGS__))
#define MPI_Recv(...) MPI_Recv(PARCHECK_ONE(__VA_ARGS__))
#define MPI_Irecv(...) MPI_Irecv(PARCHECK_ONE(__VA_ARGS__))
#define MPI_Sendrecv(...) MPI_Sendrecv(PARCHECK_ONE(__VA_ARGS__))
#define MPI_Sendrecv_replace(...) MPI_Sendrecv_replace(PARCHECK_ONE(__VA_ARGS__))
#define MPI_Bcast(...) MPI_Bcast(PARCHECK_ONE(__VA_ARGS__))
#define MPI_Ibcast(...) MPI_Ibcast(PARCHECK_ONE(__VA_ARGS__))
#define MPI_Gatherv(...) MPI_Gatherv(PARCHECK_ONE(__VA_ARGS__))
#define MPI_Allgatherv(...) MPI_Allgatherv(PARCHECK_ONE(__VA_ARGS__))
#define MPI_Gather(...) MPI_Gather(PARCHECK_TWO(__VA_ARGS__))
#define MPI_Scatter(...) MPI_Scatter(PARCHECK_TWO(__VA_ARGS__))
#define MPI_Allgather(...) MPI_Allgather(PARCHECK_TWO(__VA_ARGS__))
#define MPI_Alltoall(...) MPI_Alltoall(PARCHECK_TWO(__VA_ARGS__))
#define MPI_Reduce(...) MPI_Reduce(PARCHECK_REDUCED(__VA_ARGS__))
#define MPI_Allreduce(...) MPI_Allreduce(PARCHECK_REDUCED(__VA_ARGS__))
#define MPI_Iallreduce(...) MPI_Iallreduce(PARCHECK_REDUCED(__VA_ARGS__))
#define MPI_Scan(...) MPI_Scan(PARCHECK_REDUCED(__VA_ARGS__))
#define MPI_Exscan(...) MPI_Exscan(PARCHECK_REDUCED(__VA_ARGS__))
