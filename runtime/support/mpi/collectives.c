// Wrappers for collective calls. Before a blocking one, its members compare what they are about to do, which
// also makes it wait for all of them.
#include "watch.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NO_ROOT = -1000 };

typedef struct {
  long bytes; ///< To or from each member; -1 where that is no single number, or does not count.
  char type[MPI_MAX_OBJECT_NAME];
} Data;

typedef struct {
  char function[32];
  int root;
  int reduction;
  Data sent, received;
} Intent;

static const Data nothing = {.bytes = -1};

static int sizeOf(MPI_Comm communicator) {
  int size = 0;
  PMPI_Comm_size(communicator, &size);
  return size;
}

static bool isRoot(int root, MPI_Comm communicator) {
  int rank = 0;
  PMPI_Comm_rank(communicator, &rank);
  return rank == root;
}

static bool joinsTwoGroups(MPI_Comm communicator) {
  int inter = 0;
  PMPI_Comm_test_inter(communicator, &inter);
  return inter;
}

/// Checks a buffer of `pieces` times `count` elements.
static Data data(const void* buffer, int count, MPI_Datatype type, int pieces) {
  if (buffer == MPI_IN_PLACE || count < 0 || !type || type == MPI_DATATYPE_NULL) return nothing;
  check_buffer(buffer, (long)count * pieces, type);
  int size = 0;
  PMPI_Type_size(type, &size);
  Data result = {.bytes = (long)count * size};
  name_type(type, result.type);
  return result;
}

static Data scattered(const void* buffer, const int* counts, const int* offsets, MPI_Datatype type,
                      MPI_Comm communicator) {
  if (buffer == MPI_IN_PLACE || !counts || !offsets) return nothing;
  MPI_Aint first = 0;
  MPI_Aint extent = 0;
  PMPI_Type_get_extent(type, &first, &extent);
  for (int member = 0; member < sizeOf(communicator); ++member)
    check_buffer((const char*)buffer + offsets[member] * extent, counts[member], type);
  return nothing;
}

static void compare(const Intent* mine, const Intent* other, int member) {
  const char* differs = mine->root != other->root             ? "root"
                        : mine->reduction != other->reduction ? "operator"
                                                              : NULL;
  if (strcmp(mine->function, other->function) != 0)
    watch_fail("collective", NULL, "rank %d called %s where member %d called %s", watch_rank(),
               mine->function, member, other->function);
  if (differs)
    watch_fail("collective", NULL, "rank %d and member %d differed in the %s of %s", watch_rank(), member,
               differs, mine->function);
  if (mine->received.bytes < 0 || other->sent.bytes < 0) return;
  if (mine->received.bytes != other->sent.bytes ||
      (other->sent.bytes > 0 && !names_agree(mine->received.type, other->sent.type)))
    watch_fail("collective", NULL, "rank %d's %s expected %ld bytes of %s, and member %d sent %ld of %s",
               watch_rank(), mine->function, mine->received.bytes, mine->received.type, member,
               other->sent.bytes, other->sent.type);
}

static void meet(Intent mine, MPI_Comm communicator) {
  const int size = sizeOf(communicator);
  Intent* all = calloc(size, sizeof *all);
  MPI_Request request = MPI_REQUEST_NULL;
  PMPI_Iallgather(&mine, sizeof mine, MPI_BYTE, all, sizeof mine, MPI_BYTE, communicator, &request);
  watch_wait(&request, MPI_STATUS_IGNORE);
  for (int member = 0; member < size; ++member) compare(&mine, &all[member], member);
  free(all);
}

/// Operators that the program made have other numbers on each rank.
static int numberOf(MPI_Op reduction) {
  const MPI_Op known[] = {MPI_MAX, MPI_MIN, MPI_SUM,  MPI_PROD, MPI_LAND,   MPI_BAND,
                          MPI_LOR, MPI_BOR, MPI_LXOR, MPI_BXOR, MPI_MINLOC, MPI_MAXLOC};
  for (int index = 0; index < (int)(sizeof known / sizeof(MPI_Op)); ++index)
    if (known[index] == reduction) return index + 1;
  return 0;
}

/// The wrapper of a blocking call, whose last arguments are the fields of an Intent after its function.
#define BLOCKING(name, parameters, arguments, ...)                                                           \
  int MPI_##name parameters {                                                                                \
    watch_enter("MPI_" #name);                                                                               \
    if (!joinsTwoGroups(comm)) meet((Intent){"MPI_" #name, __VA_ARGS__}, comm);                              \
    return watch_leave(PMPI_##name arguments);                                                               \
  }
#define LIST(...) __VA_ARGS__
/// Also the wrapper of its non-blocking form.
#define BOTH(name, started, parameters, arguments, ...)                                                      \
  BLOCKING(name, parameters, arguments, __VA_ARGS__)                                                         \
  int MPI_##started(LIST parameters, MPI_Request* request) {                                                 \
    watch_enter("MPI_" #started);                                                                            \
    return watch_leave(track_request(PMPI_##started(LIST arguments, request), request));                     \
  }

// clang-format off
#define REDUCED const void* from, void* to, int count, MPI_Datatype type, MPI_Op op
#define SENT const void* from, int count, MPI_Datatype type
#define SENT_V const void* from, const int* counts, const int* offsets, MPI_Datatype type
#define RECEIVED void* to, int room, MPI_Datatype kind
#define RECEIVED_V void* to, const int* rooms, const int* places, MPI_Datatype kind
#define AT_ROOT(what) (isRoot(root, comm) ? (what) : nothing)

BOTH(Barrier, Ibarrier, (MPI_Comm comm), (comm), NO_ROOT, 0, nothing, nothing)
BLOCKING(Bcast, (RECEIVED, int root, MPI_Comm comm), (to, room, kind, root, comm),
     root, 0, AT_ROOT(data(to, room, kind, 1)), data(to, room, kind, 1))
BOTH(Reduce, Ireduce, (REDUCED, int root, MPI_Comm comm), (from, to, count, type, op, root, comm),
     root, numberOf(op), data(from, count, type, 1), AT_ROOT(data(to, count, type, 1)))
BLOCKING(Allreduce, (REDUCED, MPI_Comm comm), (from, to, count, type, op, comm),
     NO_ROOT, numberOf(op), data(from == MPI_IN_PLACE ? to : from, count, type, 1), data(to, count, type, 1))
BOTH(Scan, Iscan, (REDUCED, MPI_Comm comm), (from, to, count, type, op, comm),
     NO_ROOT, numberOf(op), data(from, count, type, 1), data(to, count, type, 1))
BOTH(Exscan, Iexscan, (REDUCED, MPI_Comm comm), (from, to, count, type, op, comm),
     NO_ROOT, numberOf(op), data(from, count, type, 1), data(to, count, type, 1))
BOTH(Reduce_scatter_block, Ireduce_scatter_block, (REDUCED, MPI_Comm comm), (from, to, count, type, op, comm),
     NO_ROOT, numberOf(op), data(from, count, type, sizeOf(comm)), data(to, count, type, 1))
BOTH(Reduce_scatter, Ireduce_scatter,
     (const void* from, void* to, const int* counts, MPI_Datatype type, MPI_Op op, MPI_Comm comm),
     (from, to, counts, type, op, comm), NO_ROOT, numberOf(op), nothing, nothing)
BOTH(Gather, Igather, (SENT, RECEIVED, int root, MPI_Comm comm), (from, count, type, to, room, kind, root, comm),
     root, 0, data(from, count, type, 1), AT_ROOT(data(to, room, kind, sizeOf(comm))))
BOTH(Gatherv, Igatherv, (SENT, RECEIVED_V, int root, MPI_Comm comm),
     (from, count, type, to, rooms, places, kind, root, comm),
     root, 0, data(from, count, type, 1), AT_ROOT(scattered(to, rooms, places, kind, comm)))
BOTH(Scatter, Iscatter, (SENT, RECEIVED, int root, MPI_Comm comm), (from, count, type, to, room, kind, root, comm),
     root, 0, AT_ROOT(data(from, count, type, sizeOf(comm))), data(to, room, kind, 1))
BOTH(Scatterv, Iscatterv, (SENT_V, RECEIVED, int root, MPI_Comm comm),
     (from, counts, offsets, type, to, room, kind, root, comm),
     root, 0, AT_ROOT(scattered(from, counts, offsets, type, comm)), data(to, room, kind, 1))
BOTH(Allgather, Iallgather, (SENT, RECEIVED, MPI_Comm comm), (from, count, type, to, room, kind, comm),
     NO_ROOT, 0, data(from, count, type, 1), data(to, room, kind, sizeOf(comm)))
BOTH(Allgatherv, Iallgatherv, (SENT, RECEIVED_V, MPI_Comm comm), (from, count, type, to, rooms, places, kind, comm),
     NO_ROOT, 0, data(from, count, type, 1), scattered(to, rooms, places, kind, comm))
BOTH(Alltoall, Ialltoall, (SENT, RECEIVED, MPI_Comm comm), (from, count, type, to, room, kind, comm),
     NO_ROOT, 0, data(from, count, type, sizeOf(comm)), data(to, room, kind, sizeOf(comm)))
BOTH(Alltoallv, Ialltoallv, (SENT_V, RECEIVED_V, MPI_Comm comm),
     (from, counts, offsets, type, to, rooms, places, kind, comm),
     NO_ROOT, 0, scattered(from, counts, offsets, type, comm), scattered(to, rooms, places, kind, comm))

BLOCKING(Comm_dup, (MPI_Comm comm, MPI_Comm* made), (comm, made), NO_ROOT, 0, nothing, nothing)
BLOCKING(Comm_split, (MPI_Comm comm, int colour, int key, MPI_Comm* made), (comm, colour, key, made),
         NO_ROOT, 0, nothing, nothing)
BLOCKING(Comm_create, (MPI_Comm comm, MPI_Group group, MPI_Comm* made), (comm, group, made),
         NO_ROOT, 0, nothing, nothing)
BLOCKING(Cart_create, (MPI_Comm comm, int axes, const int* lengths, const int* periodic, int reorder, MPI_Comm* made),
         (comm, axes, lengths, periodic, reorder, made), NO_ROOT, 0, nothing, nothing)
// clang-format on

int MPI_Ibcast(RECEIVED, int root, MPI_Comm comm, MPI_Request* request) {
  watch_enter("MPI_Ibcast");
  if (!isRoot(root, comm) && !joinsTwoGroups(comm)) to = guard_result(to, room, kind);
  return watch_leave(track_request(PMPI_Ibcast(to, room, kind, root, comm, request), request));
}

int MPI_Iallreduce(REDUCED, MPI_Comm comm, MPI_Request* request) {
  watch_enter("MPI_Iallreduce");
  to = guard_result(to, count, type);
  return watch_leave(track_request(PMPI_Iallreduce(from, to, count, type, op, comm, request), request));
}
