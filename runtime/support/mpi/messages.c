// Wrappers for sends, receives and requests. Standard sends become synchronous. A receive goes to a copy, and
// the program's buffer is poisoned until the wait; a send's buffer is compared with a copy at the wait.
#include "watch.h"

#include <pthread.h>
#include <sanitizer/asan_interface.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Flight {
  struct Flight* next;
  MPI_Request request;
  Stack origin;
  char* buffer;
  char* copy; ///< Null where the buffer is not guarded.
  size_t bytes;
  bool receives;
  bool collective;
  bool tested;
  char type[MPI_MAX_OBJECT_NAME]; ///< Of a receive in MPI_COMM_WORLD.
} Flight;

static Flight* flights;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/// 0 for a datatype with gaps, or one that is not valid.
static size_t denseBytes(long count, MPI_Datatype type) {
  int size = 0;
  MPI_Aint first = 0;
  MPI_Aint extent = 0;
  if (count <= 0 || !type || type == MPI_DATATYPE_NULL) return 0;
  PMPI_Type_size(type, &size);
  PMPI_Type_get_true_extent(type, &first, &extent);
  if (first != 0 || extent != size) return 0;
  PMPI_Type_get_extent(type, &first, &extent);
  return extent == size ? (size_t)count * size : 0;
}

void name_type(MPI_Datatype type, char name[MPI_MAX_OBJECT_NAME]) {
  int length = 0;
  name[0] = 0;
  if (type && type != MPI_DATATYPE_NULL) PMPI_Type_get_name(type, name, &length);
  if (strncmp(name, "MPI_", 4) != 0) name[0] = 0;
}

/// Names of one C type differ, so only the kind of number is compared here, and its size by the caller.
static int kindOf(const char* name) {
  if (!*name || strstr(name, "BYTE") || strstr(name, "PACKED") || strstr(name, "2INT") ||
      strstr(name, "_INT") > name + 3)
    return 0;
  if (strstr(name, "CHAR") || strstr(name, "INT8")) return 1;
  if (strstr(name, "FLOAT")) return 2;
  if (strstr(name, "DOUBLE")) return 3;
  return (strstr(name, "UNSIGNED") || strstr(name, "UINT") ? 4 : 6) +
         (strstr(name, "LONG") || strstr(name, "64") ? 1 : 0);
}

bool names_agree(const char* a, const char* b) {
  return kindOf(a) == 0 || kindOf(b) == 0 || kindOf(a) == kindOf(b);
}

// NOLINTNEXTLINE(misc-use-internal-linkage): elements.h declares it, for the program.
MPI_Datatype parcheck_typed(const char* element, int size, MPI_Datatype type) {
  char name[MPI_MAX_OBJECT_NAME];
  name_type(type, name);
  const int bytes = (int)denseBytes(1, type);
  if (size > 0 && bytes > 1 && kindOf(name) != 0 && !strstr(name, "COMPLEX") &&
      (bytes != size || !names_agree(element, name)))
    watch_fail("mismatch", NULL, "rank %d passed elements of %d bytes, which need %s, as %s of %d bytes",
               watch_rank(), size, element, name, bytes);
  return type;
}

static const Flight* flightAt(const char* address, size_t bytes, bool sendsToo) {
  const Flight* flight = flights;
  while (flight && !(flight->copy && (sendsToo || flight->receives) &&
                     address < flight->buffer + flight->bytes && flight->buffer < address + bytes))
    flight = flight->next;
  return flight;
}

void check_not_in_flight(const char* address, size_t bytes, const char* use) {
  const Flight* flight = flightAt(address, bytes ? bytes : 1, strcmp(use, "read") != 0);
  if (flight)
    watch_fail("request", &flight->origin, "rank %d %s the buffer of an unfinished %s", watch_rank(), use,
               flight->receives ? "receive" : "send");
}

void check_buffer(const void* buffer, long count, MPI_Datatype type) {
  const size_t bytes = buffer && buffer != MPI_IN_PLACE ? denseBytes(count, type) : 0;
  if (bytes == 0) return;
  pthread_mutex_lock(&lock);
  check_not_in_flight(buffer, bytes, "read");
  pthread_mutex_unlock(&lock);
  const char* bad = __asan_region_is_poisoned((void*)buffer, bytes);
  if (bad)
    watch_fail("extent", NULL, "rank %d named %zu bytes of a buffer that has %td", watch_rank(), bytes,
               bad - (const char*)buffer);
}

void check_requests_completed(void) {
  if (flights)
    watch_fail("request", &flights->origin, "rank %d reached MPI_Finalize with an unfinished request",
               watch_rank());
}

static Flight* newFlight(void* buffer, size_t bytes, bool receives) {
  Flight* flight = calloc(1, sizeof *flight);
  *flight = (Flight){.origin = *watch_stack(), .buffer = buffer, .bytes = bytes, .receives = receives};
  if (bytes > 0 && buffer) flight->copy = memcpy(malloc(bytes), buffer, bytes);
  return flight;
}

static int launch(int result, Flight* flight, const MPI_Request* request) {
  flight->request = *request;
  pthread_mutex_lock(&lock);
  flight->next = flights;
  flights = flight;
  pthread_mutex_unlock(&lock);
  watch_progress();
  return result;
}

static _Thread_local Flight* upcoming;

void* guard_result(void* buffer, int count, MPI_Datatype type) {
  check_buffer(buffer, count, type);
  upcoming = newFlight(buffer, denseBytes(count, type), true);
  upcoming->collective = true;
  if (!upcoming->copy) return buffer;
  __asan_poison_memory_region(buffer, upcoming->bytes);
  return upcoming->copy;
}

int track_request(int result, MPI_Request* request) {
  Flight* flight = upcoming ? upcoming : newFlight(NULL, 0, false);
  upcoming = NULL;
  return launch(result, flight, request);
}

static Flight* takeFlight(MPI_Request request) {
  pthread_mutex_lock(&lock);
  Flight** link = &flights;
  while (*link && (*link)->request != request) link = &(*link)->next;
  Flight* flight = *link;
  if (flight) *link = flight->next;
  pthread_mutex_unlock(&lock);
  return flight;
}

static void postLetter(int to, int tag, MPI_Datatype type) {
  static atomic_long serial;
  Letter* letters = watch_letters(watch_rank());
  if (!letters) return;
  const long number = ++serial;
  Letter* letter = &letters[number % MAX_LETTERS];
  *letter = (Letter){.serial = number, .to = to, .tag = tag};
  name_type(type, letter->type);
}

/// Compares the datatypes only if all recent messages with this envelope agree, since any may be the one.
static void checkLetters(const Flight* flight, const MPI_Status* status) {
  const Letter* letters = status->MPI_SOURCE >= 0 ? watch_letters(status->MPI_SOURCE) : NULL;
  const Letter* wrong = NULL;
  for (int index = 0; letters && index < MAX_LETTERS; ++index) {
    const Letter* letter = &letters[index];
    if (letter->serial == 0 || letter->to != watch_rank() || letter->tag != status->MPI_TAG) continue;
    if (letter->serial > MAX_LETTERS || names_agree(letter->type, flight->type)) return;
    wrong = letter;
  }
  if (wrong)
    watch_fail("mismatch", &flight->origin, "rank %d received as %s what rank %d sent as %s", watch_rank(),
               flight->type, status->MPI_SOURCE, wrong->type);
}

/// `request` has completed.
static void land(MPI_Request request, const MPI_Status* status) {
  watch_progress();
  Flight* flight = takeFlight(request);
  if (!flight) return;
  int bytes = (int)flight->bytes;
  if (flight->receives && !flight->collective) PMPI_Get_count(status, MPI_BYTE, &bytes);
  if (*flight->type && bytes > 0) checkLetters(flight, status);
  if (flight->copy && flight->receives) {
    __asan_unpoison_memory_region(flight->buffer, flight->bytes);
    memcpy(flight->buffer, flight->copy, bytes > 0 ? bytes : 0);
  } else if (flight->copy && (__asan_region_is_poisoned(flight->buffer, flight->bytes) ||
                              memcmp(flight->buffer, flight->copy, flight->bytes) != 0)) {
    watch_fail("request", &flight->origin,
               "the buffer of rank %d's send had changed, or was gone, by its wait", watch_rank());
  }
  free(flight->copy);
  free(flight);
}

static int startSend(const void* buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm communicator,
                     MPI_Request* request) {
  if (to == MPI_PROC_NULL) return PMPI_Isend(buffer, count, type, to, tag, communicator, request);
  check_buffer(buffer, count, type);
  if (communicator == MPI_COMM_WORLD) postLetter(to, tag, type);
  Flight* flight = newFlight((void*)buffer, denseBytes(count, type), false);
  return launch(
      PMPI_Issend(flight->copy ? flight->copy : buffer, count, type, to, tag, communicator, request), flight,
      request);
}

static int startReceive(void* buffer, int count, MPI_Datatype type, int from, int tag, MPI_Comm communicator,
                        MPI_Request* request) {
  if (from == MPI_PROC_NULL) return PMPI_Irecv(buffer, count, type, from, tag, communicator, request);
  check_buffer(buffer, count, type);
  Flight* flight = newFlight(buffer, denseBytes(count, type), true);
  if (flight->copy) check_not_in_flight(buffer, flight->bytes, "received into");
  if (communicator == MPI_COMM_WORLD) name_type(type, flight->type);
  if (flight->copy) __asan_poison_memory_region(buffer, flight->bytes);
  return launch(
      PMPI_Irecv(flight->copy ? flight->copy : buffer, count, type, from, tag, communicator, request), flight,
      request);
}

static int finish(MPI_Request* request, MPI_Status* status) {
  MPI_Request before = *request;
  MPI_Status own;
  const int result = watch_wait(request, &own);
  land(before, &own);
  if (status != MPI_STATUS_IGNORE) *status = own;
  return result;
}

static const char* peerName(int peer) {
  static _Thread_local char name[24];
  snprintf(name, sizeof name, "rank %d", peer);
  return peer == MPI_ANY_SOURCE ? "any rank" : name;
}

#define BLOCKING_SEND(name)                                                                                  \
  int name(const void* buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm communicator) {       \
    watch_enter(#name " to rank %d", to);                                                                    \
    MPI_Request request = MPI_REQUEST_NULL;                                                                  \
    const int result = startSend(buffer, count, type, to, tag, communicator, &request);                      \
    return watch_leave(result == MPI_SUCCESS ? finish(&request, MPI_STATUS_IGNORE) : result);                \
  }
BLOCKING_SEND(MPI_Send)
BLOCKING_SEND(MPI_Ssend)

#define STARTED_SEND(name)                                                                                   \
  int name(const void* buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm communicator,         \
           MPI_Request* request) {                                                                           \
    watch_enter(#name " to rank %d", to);                                                                    \
    return watch_leave(startSend(buffer, count, type, to, tag, communicator, request));                      \
  }
STARTED_SEND(MPI_Isend)
STARTED_SEND(MPI_Issend)

int MPI_Recv(void* buffer, int count, MPI_Datatype type, int from, int tag, MPI_Comm communicator,
             MPI_Status* status) {
  watch_enter("MPI_Recv from %s", peerName(from));
  MPI_Request request = MPI_REQUEST_NULL;
  const int result = startReceive(buffer, count, type, from, tag, communicator, &request);
  return watch_leave(result == MPI_SUCCESS ? finish(&request, status) : result);
}

int MPI_Irecv(void* buffer, int count, MPI_Datatype type, int from, int tag, MPI_Comm communicator,
              MPI_Request* request) {
  watch_enter("MPI_Irecv from %s", peerName(from));
  return watch_leave(startReceive(buffer, count, type, from, tag, communicator, request));
}

int MPI_Sendrecv(const void* sent, int sentCount, MPI_Datatype sentType, int to, int sentTag, void* received,
                 int count, MPI_Datatype type, int from, int tag, MPI_Comm communicator, MPI_Status* status) {
  watch_enter("MPI_Sendrecv to rank %d from %s", to, peerName(from));
  MPI_Request requests[2] = {MPI_REQUEST_NULL, MPI_REQUEST_NULL};
  startSend(sent, sentCount, sentType, to, sentTag, communicator, &requests[0]);
  startReceive(received, count, type, from, tag, communicator, &requests[1]);
  finish(&requests[0], MPI_STATUS_IGNORE);
  return watch_leave(finish(&requests[1], status));
}

int MPI_Sendrecv_replace(void* buffer, int count, MPI_Datatype type, int to, int sentTag, int from, int tag,
                         MPI_Comm communicator, MPI_Status* status) {
  int bytes = 0;
  int used = 0;
  PMPI_Pack_size(count, type, communicator, &bytes);
  void* packed = malloc(bytes + 1);
  check_buffer(buffer, count, type);
  PMPI_Pack(buffer, count, type, packed, bytes, &used, communicator);
  const int result = MPI_Sendrecv(packed, used, MPI_PACKED, to, sentTag, buffer, count, type, from, tag,
                                  communicator, status);
  free(packed);
  return result;
}

int MPI_Probe(int from, int tag, MPI_Comm communicator, MPI_Status* status) {
  watch_enter("MPI_Probe from %s", peerName(from));
  int result = MPI_SUCCESS;
  for (int found = 0;
       (result = PMPI_Iprobe(from, tag, communicator, &found, status)) == MPI_SUCCESS && !found;)
    watch_idle();
  return watch_leave(result);
}

int MPI_Wait(MPI_Request* request, MPI_Status* status) {
  watch_enter("MPI_Wait");
  return watch_leave(finish(request, status));
}

int MPI_Waitall(int count, MPI_Request* requests, MPI_Status* statuses) {
  watch_enter("MPI_Waitall");
  for (int index = 0; index < count; ++index)
    finish(&requests[index], statuses == MPI_STATUSES_IGNORE ? MPI_STATUS_IGNORE : &statuses[index]);
  return watch_leave(MPI_SUCCESS);
}

/// Completes up to `most` of the requests that are ready. Gives how many, or MPI_UNDEFINED if none is active.
static int finishSome(int count, MPI_Request* requests, int most, int* indices, MPI_Status* statuses) {
  int finished = MPI_UNDEFINED;
  for (int index = 0; index < count && (finished == MPI_UNDEFINED || finished < most); ++index) {
    MPI_Request before = requests[index];
    MPI_Status status;
    int which = 0;
    int done = 0;
    PMPI_Testany(1, &requests[index], &which, &done, &status);
    if (done && which == MPI_UNDEFINED) continue;
    if (finished == MPI_UNDEFINED) finished = 0;
    if (!done) continue;
    land(before, &status);
    if (statuses != MPI_STATUSES_IGNORE) statuses[finished] = status;
    indices[finished++] = index;
  }
  return finished;
}

int MPI_Waitsome(int count, MPI_Request* requests, int* finished, int* indices, MPI_Status* statuses) {
  watch_enter("MPI_Waitsome");
  while ((*finished = finishSome(count, requests, count, indices, statuses)) == 0) watch_idle();
  return watch_leave(MPI_SUCCESS);
}

int MPI_Testsome(int count, MPI_Request* requests, int* finished, int* indices, MPI_Status* statuses) {
  *finished = finishSome(count, requests, count, indices, statuses);
  return MPI_SUCCESS;
}

int MPI_Waitany(int count, MPI_Request* requests, int* index, MPI_Status* status) {
  watch_enter("MPI_Waitany");
  *index = MPI_UNDEFINED;
  while (finishSome(count, requests, 1, index, status) == 0) watch_idle();
  return watch_leave(MPI_SUCCESS);
}

int MPI_Testany(int count, MPI_Request* requests, int* index, int* done, MPI_Status* status) {
  *index = MPI_UNDEFINED;
  *done = finishSome(count, requests, 1, index, status) != 0;
  return MPI_SUCCESS;
}

int MPI_Testall(int count, MPI_Request* requests, int* done, MPI_Status* statuses) {
  *done = 1;
  for (int index = 0; index < count && *done; ++index)
    PMPI_Request_get_status(requests[index], done, MPI_STATUS_IGNORE);
  return *done ? MPI_Waitall(count, requests, statuses) : MPI_SUCCESS;
}

int MPI_Test(MPI_Request* request, int* done, MPI_Status* status) {
  watch_enter("MPI_Test");
  // A test may always come too early, so the first one does.
  Flight* flight = takeFlight(*request);
  const bool early = flight && !flight->tested;
  if (flight) {
    flight->tested = true;
    launch(MPI_SUCCESS, flight, request);
  }
  *done = 0;
  if (early) return watch_leave(MPI_SUCCESS);
  const int result = PMPI_Request_get_status(*request, done, MPI_STATUS_IGNORE);
  return watch_leave(result == MPI_SUCCESS && *done ? finish(request, status) : result);
}

int MPI_Request_free(MPI_Request* request) {
  watch_enter("MPI_Request_free");
  Flight* flight = takeFlight(*request);
  // The receive still has to reach the program's buffer. A send keeps its copy, which the library may yet
  // read.
  if (flight && flight->receives && flight->copy) {
    launch(MPI_SUCCESS, flight, request);
    return watch_leave(finish(request, MPI_STATUS_IGNORE));
  }
  free(flight);
  return watch_leave(PMPI_Request_free(request));
}
