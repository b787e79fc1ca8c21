// The ranks' shared board, on which a deadlock shows, and the wrappers for the start and end of MPI.
#define _GNU_SOURCE
#include "watch.h"

#include "../fault.h"

#include <execinfo.h>
#include <fcntl.h>
#include <pthread.h>
#include <sanitizer/asan_interface.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

/// Ranks are deadlocked once each has polled this often, a millisecond apart, while nothing happened.
/// Counting polls and not seconds keeps a busy machine from looking like a deadlock.
enum { IDLE_POLLS = 800, EAGER_POLLS = 200 };

typedef struct {
  atomic_long idleSince; ///< The board's progress when it was last found to be stuck; 0 while it is not.
  char doing[96];
  char frames[2048];
  Letter letters[MAX_LETTERS];
} Seat;

typedef struct {
  atomic_long progress;
  atomic_int reporting;
  Seat seats[MAX_RANKS];
} Board;

static Board* board;
static int rank, ranks, level;
static pthread_t mainThread;
static MPI_Comm own;
static Stack start;
static atomic_int callers;
static _Thread_local Stack stack;
static _Thread_local char doing[96];

static void appendFrames(char* text, size_t room, const Stack* frames) {
  for (int index = 0; index < frames->depth; ++index) {
    char lines[4096] = {0};
    __sanitizer_symbolize_pc(frames->frames[index], "%s:%l", lines, sizeof lines - 2);
    for (const char* line = lines; *line; line += strlen(line) + 1)
      if (*line != '<' && !strstr(line, ":0"))
        snprintf(text + strlen(text), room - strlen(text), PARCHECK_FRAME "%s\n", line);
  }
}

/// One rank speaks for all, and in one write, since the launcher mixes the ranks' output.
static __attribute__((noreturn)) void tell(const char* text) {
  if (board && atomic_exchange(&board->reporting, 1))
    for (;;) pause();
  _exit(write(STDERR_FILENO, text, strlen(text)) < 0 ? 2 : 1);
}

void watch_fail(const char* kind, const Stack* origin, const char* format, ...) {
  char text[8192];
  const int used = snprintf(text, sizeof text, PARCHECK_HEADLINE "with %d ranks, ", kind, ranks);
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text + used, 512, format, arguments);
  va_end(arguments);
  strncat(text, "\n", 2);
  stack.depth = backtrace(stack.frames, MAX_FRAMES);
  appendFrames(text, sizeof text / 2, &stack);
  if (origin) {
    strncat(text, "  and\n", 7);
    appendFrames(text, sizeof text, origin);
  }
  tell(text);
}

static void tellDeadlock(void) {
  static char text[MAX_RANKS * (sizeof(Seat) - sizeof board->seats->letters + 32)];
  char* end = text + sprintf(text, PARCHECK_HEADLINE "with %d ranks and no buffering, ", "stall", ranks);
  for (int each = 0; each < ranks; ++each)
    end +=
        sprintf(end, "rank %d waits in %s%s", each, board->seats[each].doing, each + 1 < ranks ? "; " : "\n");
  for (int each = 0; each < ranks; ++each)
    end += sprintf(end, "%s%s", each ? "  and\n" : "", board->seats[each].frames);
  tell(text);
}

void watch_progress(void) {
  if (board) ++board->progress;
}

void watch_idle(void) {
  static _Thread_local long seen, polls;
  if (!board) return;
  const long now = board->progress + 1;
  polls = seen == now ? polls + 1 : 0;
  seen = now;
  if (polls < EAGER_POLLS) return;
  nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
  // Another thread of the rank may yet end the wait.
  if (polls < (level == MPI_THREAD_MULTIPLE ? 8 : 1) * IDLE_POLLS) return;
  Seat* seat = &board->seats[rank];
  if (seat->idleSince != now) {
    memcpy(seat->doing, doing, sizeof doing);
    seat->frames[0] = 0;
    appendFrames(seat->frames, sizeof seat->frames, &stack);
    seat->idleSince = now;
  }
  for (int each = 0; each < ranks; ++each)
    if (board->seats[each].idleSince != now) return;
  tellDeadlock();
}

int watch_wait(MPI_Request* request, MPI_Status* status) {
  int result = MPI_SUCCESS;
  watch_progress();
  for (int done = 0; (result = PMPI_Test(request, &done, status)) == MPI_SUCCESS && !done;) watch_idle();
  watch_progress();
  return result;
}

void watch_enter(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(doing, sizeof doing, format, arguments);
  va_end(arguments);
  stack.depth = backtrace(stack.frames, MAX_FRAMES);
  int ended = 0;
  PMPI_Finalized(&ended);
  if (ended || !ranks)
    watch_fail("lifecycle", NULL, "a rank called %s %s", doing,
               ended ? "after MPI_Finalize" : "before MPI_Init");
  if (level < MPI_THREAD_SERIALIZED && !pthread_equal(pthread_self(), mainThread))
    watch_fail("lifecycle", NULL, "a second thread of rank %d called %s, which the thread level forbids",
               rank, doing);
  if (callers++ > 0 && level < MPI_THREAD_MULTIPLE)
    watch_fail("lifecycle", NULL, "two threads of rank %d were in %s at once, without MPI_THREAD_MULTIPLE",
               rank, doing);
}

int watch_leave(int result) {
  --callers;
  return result;
}

const Stack* watch_stack(void) { return &stack; }
int watch_rank(void) { return rank; }
Letter* watch_letters(int owner) { return board ? board->seats[owner].letters : NULL; }

static void onError(MPI_Comm* communicator, int* code, ...) {
  (void)communicator;
  char text[MPI_MAX_ERROR_STRING];
  int length = 0;
  PMPI_Error_string(*code, text, &length);
  watch_fail("refusal", NULL, "the library failed rank %d's %s: %s", rank, doing, text);
}

static void onExit(int status, void* unused) {
  (void)unused;
  int ended = 0;
  PMPI_Finalized(&ended);
  if (!ended && status == 0) watch_fail("lifecycle", &start, "rank %d ended without MPI_Finalize", rank);
}

/// AddressSanitizer calls this before its report. The buffer of a receive is poisoned until its wait.
void __asan_on_error(void) {
  const char* use = __asan_get_report_access_type() ? "changed" : "read";
  check_not_in_flight(__asan_get_report_address(), __asan_get_report_access_size(), use);
}

int MPI_Init_thread(int* argc, char*** argv, int required, int* provided) {
  if (ranks) watch_fail("lifecycle", &start, "rank %d started MPI a second time", rank);
  start.depth = backtrace(start.frames, MAX_FRAMES);
  const int result = PMPI_Init_thread(argc, argv, required, provided);
  level = required;
  mainThread = pthread_self();
  PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
  PMPI_Comm_size(MPI_COMM_WORLD, &ranks);
  PMPI_Comm_dup(MPI_COMM_WORLD, &own);
  MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
  PMPI_Comm_create_errhandler(onError, &handler);
  PMPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
  on_exit(onExit, NULL);

  char name[64];
  snprintf(name, sizeof name, "parcheck-board-%d", getppid());
  const int file = open(name, O_RDWR | O_CREAT, 0600);
  void* memory = file >= 0 && ranks <= MAX_RANKS && ftruncate(file, sizeof(Board)) == 0
                     ? mmap(NULL, sizeof(Board), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                     : MAP_FAILED;
  board = memory == MAP_FAILED ? NULL : memory;
  close(file);
  PMPI_Barrier(own);
  unlink(name);
  return result;
}

int MPI_Init(int* argc, char*** argv) {
  int provided = 0;
  return MPI_Init_thread(argc, argv, MPI_THREAD_SINGLE, &provided);
}

int MPI_Finalize(void) {
  watch_enter("MPI_Finalize");
  check_requests_completed();
  MPI_Request request = MPI_REQUEST_NULL;
  PMPI_Ibarrier(own, &request);
  watch_wait(&request, MPI_STATUS_IGNORE);
  return watch_leave(PMPI_Finalize());
}

/// Any thread may ask these, so only the time of the call is checked.
static void checkTime(const char* function) {
  int ended = 0;
  PMPI_Finalized(&ended);
  if (ended || !ranks) watch_enter("%s", function);
  snprintf(doing, sizeof doing, "%s", function);
}

int MPI_Comm_rank(MPI_Comm communicator, int* number) {
  checkTime("MPI_Comm_rank");
  return PMPI_Comm_rank(communicator, number);
}

int MPI_Comm_size(MPI_Comm communicator, int* number) {
  checkTime("MPI_Comm_size");
  return PMPI_Comm_size(communicator, number);
}
