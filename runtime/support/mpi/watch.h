// What the wrappers of MPI's functions share. They take the place of the library's functions, and reach those
// through the profiling interface. No wrapper blocks in the library: each polls, so that a deadlock can be
// seen.
#pragma once

#include <mpi.h>
#include <stdbool.h>
#include <stddef.h>

enum { MAX_FRAMES = 12, MAX_RANKS = 64, MAX_LETTERS = 256 };

typedef struct {
  int depth;
  void* frames[MAX_FRAMES];
} Stack;

/// The datatype of a message that is on its way in MPI_COMM_WORLD.
typedef struct {
  long serial; ///< 0 for a free place.
  int to, tag;
  char type[MPI_MAX_OBJECT_NAME];
} Letter;

/// Every wrapper starts and ends so. The arguments of `watch_enter` say what the rank is doing, as for
/// printf.
__attribute__((format(printf, 1, 2))) void watch_enter(const char* format, ...);
int watch_leave(int result);
/// The stack of the present call.
const Stack* watch_stack(void);

/// Something has happened, so no rank's waiting so far counts towards a deadlock.
void watch_progress(void);
/// The rank has looked in vain for something to happen.
void watch_idle(void);
int watch_wait(MPI_Request* request, MPI_Status* status);

/// Tells of a fault in the present call, and ends the run. `origin` is a second stack, or null.
__attribute__((noreturn, format(printf, 3, 4))) void watch_fail(const char* kind, const Stack* origin,
                                                                const char* format, ...);
int watch_rank(void);
/// A rank's MAX_LETTERS letters, which every rank can see.
Letter* watch_letters(int owner);

// messages.c
/// Fails unless the buffer is the program's to use.
void check_buffer(const void* buffer, long count, MPI_Datatype type);
/// Fails if the bytes are in the buffer of an unfinished request.
void check_not_in_flight(const char* address, size_t bytes, const char* use);
void check_requests_completed(void);
/// Gives the buffer that a non-blocking collective is to fill in place of the program's.
void* guard_result(void* buffer, int count, MPI_Datatype type);
/// Follows the request of a non-blocking collective.
int track_request(int result, MPI_Request* request);
/// Whether data sent as one of these named datatypes may be received as the other.
bool names_agree(const char* a, const char* b);
/// Empty for a datatype that is not predefined.
void name_type(MPI_Datatype type, char name[MPI_MAX_OBJECT_NAME]);
