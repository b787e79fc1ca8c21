// Runs beside an OpenMP program under ThreadSanitizer: varies its timing, shows the sanitizer what it cannot
// see for itself, and ends a deadlock. This file is not instrumented, so its own atomics order nothing.
#define _GNU_SOURCE
#include "steering.h"
#include "fault.h"

#include <dirent.h>
#include <dlfcn.h>
#include <omp.h>
#include <pthread.h>
#include <sanitizer/tsan_interface.h>
#include <sched.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define CALLER __builtin_return_address(0)

static unsigned seed; // 0 leaves the timing alone, but for the hand-over of tasks.
static int teamsLockApart;

static void giveUp(const char* reason) {
  fprintf(stderr, PARCHECK_HEADLINE "%s\n", "unsupported", reason);
  syscall(SYS_exit_group, 125);
}

// Timing

/// Which of its site's first few visits this is, from 1; 0 for a later one, so that hot code stays quick.
static unsigned earlyVisit(unsigned site) {
  enum { sites = 1021, delayedVisits = 12 };
  static atomic_uint visits[sites];
  if (visits[site % sites] >= delayedVisits) return 0;
  return ++visits[site % sites];
}

int parcheck_pause(int site) {
  const unsigned visit = seed ? earlyVisit(site) : 0;
  uint64_t bits = (((uint64_t)seed << 40) + ((uint64_t)visit << 32) + (unsigned)site) * 0x9e3779b97f4a7c15U;
  bits = (bits ^ bits >> 29) * 0xbf58476d1ce4e5b9U;
  if (visit && bits >> 63) usleep(1000 + (bits >> 32) % 4000);
  return 1;
}

// A thread that runs its own task hides the task's races, so the creator gives the others time to take it.
int parcheck_let_steal(int site) {
  if (seed % 2 == 0 && earlyVisit(~site)) usleep(2000 + 1000 * (seed % 8));
  return 0;
}

// Lanes advance in rounds, as a vector does. Two counters keep a round's iterations from ordering each other.

int parcheck_enter_lane(struct parcheck_lanes* lanes) {
  const unsigned long round = lanes->round[omp_get_thread_num()];
  if (round == 0) return 1;
  unsigned long* before = &lanes->finished[(round - 1) % 2];
  while (__atomic_load_n(before, __ATOMIC_ACQUIRE) < (round + 1) / 2 * omp_get_num_threads()) sched_yield();
  __tsan_acquire(before);
  return 1;
}

int parcheck_leave_lane(struct parcheck_lanes* lanes) {
  unsigned long* finished = &lanes->finished[lanes->round[omp_get_thread_num()]++ % 2];
  __tsan_release(finished);
  __atomic_fetch_add(finished, 1, __ATOMIC_RELEASE);
  return 0;
}

// Waiting

enum { maxThreads = 1024 };
static struct Waiter {
  atomic_int thread;
  const char* _Atomic what; // Null while it is not waiting.
  const void* _Atomic where;
} waiters[maxThreads];
static atomic_uint waiterCount;
static atomic_ulong waitsEnded;
static _Thread_local struct Waiter* self;
static const char atBarrier[] = "at a barrier";

static void beginWait(const char* what, const void* where) {
  if (what != atBarrier) parcheck_pause((int)((uintptr_t)where % 4096));
  if (!self) {
    self = &waiters[waiterCount++ % maxThreads];
    self->thread = gettid();
  }
  self->where = where;
  self->what = what;
}

static void endWait(void) {
  self->what = NULL;
  ++waitsEnded;
}

/// On a device, a lock or a critical section excludes only the threads of one team. The host's runtime
/// excludes all teams, so each gets a stand-in of its own.
static void* inTeam(void* lock, int isLock) {
  enum { capacity = 1024 };
  static struct {
    void* lock;
    int team;
    union {
      omp_lock_t lock;
      char criticalName[32];
    } standIn;
  } known[capacity];
  static atomic_flag busy = ATOMIC_FLAG_INIT;
  if (!teamsLockApart || omp_get_num_teams() == 1) return lock;
  const int team = omp_get_team_num();
  while (atomic_flag_test_and_set(&busy)) sched_yield();
  int at = 0;
  while (at < capacity && known[at].lock && (known[at].lock != lock || known[at].team != team)) ++at;
  if (at < capacity && !known[at].lock) {
    known[at].lock = lock;
    known[at].team = team;
    if (isLock) omp_init_lock(&known[at].standIn.lock);
  }
  atomic_flag_clear(&busy);
  return at < capacity ? &known[at].standIn : lock;
}

// The linker sends the program's calls of NAME to __wrap_NAME, and those of __real_NAME to the library.
// NOLINTBEGIN(misc-use-internal-linkage,bugprone-macro-parentheses)
#define WRAP(Result, name, parameters)                                                                       \
  Result __real_##name parameters;                                                                           \
  Result __wrap_##name parameters
#define WRAP_WAIT(name, what, parameters, arguments)                                                         \
  WRAP(void, name, parameters) {                                                                             \
    beginWait(what, CALLER);                                                                                 \
    __real_##name arguments;                                                                                 \
    endWait();                                                                                               \
  }

WRAP_WAIT(omp_set_lock, "for a lock", (void* lock), (inTeam(lock, 1)))
WRAP_WAIT(omp_set_nest_lock, "for a lock", (void* lock), (lock))
WRAP_WAIT(__kmpc_critical, "for a critical section", (void* at, int id, void* name),
          (at, id, inTeam(name, 0)))
WRAP_WAIT(__kmpc_critical_with_hint, "for a critical section", (void* at, int id, void* name, unsigned hint),
          (at, id, inTeam(name, 0), hint))
WRAP_WAIT(__kmpc_barrier, atBarrier, (void* at, int id), (at, id))
WRAP(void, omp_unset_lock, (void* lock)) { __real_omp_unset_lock(inTeam(lock, 1)); }
WRAP(int, omp_test_lock, (void* lock)) { return __real_omp_test_lock(inTeam(lock, 1)); }
WRAP(void, __kmpc_end_critical, (void* at, int id, void* name)) {
  __real___kmpc_end_critical(at, id, inTeam(name, 0));
}

// The runtime reuses a task's memory without the sanitizer's knowledge, so two tasks would seem to share it.
void AnnotateBenignRaceSized(const char* file, int line, const void* address, size_t size, const char* why);
WRAP(void*, __kmpc_omp_task_alloc,
     (void* at, int id, int flags, size_t size, size_t sharedSize, void* entry)) {
  static _Atomic uintptr_t marked[8191];
  void* task = __real___kmpc_omp_task_alloc(at, id, flags, size, sharedSize, entry);
  const size_t bytes = (size + 7) / 8 * 8 + sharedSize;
  const uintptr_t key = (uintptr_t)task ^ bytes << 48;
  if (atomic_exchange(&marked[key % 8191], key) != key) AnnotateBenignRaceSized("", 0, task, bytes, "task");
  return task;
}

// Archer loses the order of a fork and a join around a league, and around a team inside one.
enum { maxCaptures = 64 };
struct Fork {
  void (*body)(int*, int*, ...);
  void* captures[maxCaptures];
  char forked, joined; // Apart, or a thread that starts late would be ordered after one that has ended.
};
#define EIGHT(at) at[0], at[1], at[2], at[3], at[4], at[5], at[6], at[7]

static void runForked(int* thread, int* bound, struct Fork* fork) {
  void** at = fork->captures;
  __tsan_acquire(&fork->forked);
  fork->body(thread, bound, EIGHT(at), EIGHT((at + 8)), EIGHT((at + 16)), EIGHT((at + 24)), EIGHT((at + 32)),
             EIGHT((at + 40)), EIGHT((at + 48)), EIGHT((at + 56)));
  __tsan_release(&fork->joined);
}

#define WRAP_FORK(name)                                                                                      \
  WRAP(void, name, (void* at, int count, void* body, ...)) {                                                 \
    if (count > maxCaptures) giveUp("a region with teams or lanes uses more than 64 variables");             \
    struct Fork fork = {.body = (void (*)(int*, int*, ...))body};                                            \
    va_list captures;                                                                                        \
    va_start(captures, body);                                                                                \
    for (int i = 0; i < count; ++i) fork.captures[i] = va_arg(captures, void*);                              \
    va_end(captures);                                                                                        \
    __tsan_release(&fork.forked);                                                                            \
    __real_##name(at, 1, (void*)runForked, &fork);                                                           \
    __tsan_acquire(&fork.joined);                                                                            \
  }
WRAP_FORK(__kmpc_fork_teams)
WRAP_FORK(__kmpc_fork_call)

// Archer does not follow `ordered depend`, so an iteration's place in this table carries its order.
static _Thread_local int orderedLoops;
static void* iterationAt(const int64_t* counters) {
  static char places[65521];
  uint64_t hash = 0;
  for (int loop = 0; loop < orderedLoops; ++loop) hash = hash * 251 + (uint64_t)counters[loop];
  return &places[hash % sizeof places];
}
WRAP(void, __kmpc_doacross_init, (void* at, int id, int loops, const void* bounds)) {
  orderedLoops = loops;
  __real___kmpc_doacross_init(at, id, loops, bounds);
}
WRAP(void, __kmpc_doacross_wait, (void* at, int id, const int64_t* counters)) {
  __real___kmpc_doacross_wait(at, id, counters);
  __tsan_acquire(iterationAt(counters));
}
WRAP(void, __kmpc_doacross_post, (void* at, int id, const int64_t* counters)) {
  __tsan_release(iterationAt(counters));
  __real___kmpc_doacross_post(at, id, counters);
}

// The runtime's and Archer's own mutexes would otherwise order threads that OpenMP does not. The copies of a
// task reduction are made and combined before Archer hears that their tasks have begun or ended.
const char* __tsan_default_suppressions(void) {
  return "called_from_lib:libarcher.so\ncalled_from_lib:libomp.so\n"
         "race:.red_init.\nrace:.red_comb.\nrace:.red_fini.\n";
}

// A program that takes its random seed from the clock would do the same in all runs of one second. Answers
// are compared under seeds 0 and 1, which leave the clock alone.
WRAP(time_t, time, (time_t* result)) {
  const time_t now = __real_time(NULL) + (seed > 1 ? seed : 0);
  if (result) *result = now;
  return now;
}

// These functions keep state inside the C library, where the sanitizer sees no access.
void __tsan_write8_pc(void* address, void* caller);
static uint64_t state_of_strtok, state_of_rand, state_of_drand48, state_of_localtime, state_of_asctime;
#define WRAP_STATEFUL(Result, name, state, parameters, arguments)                                            \
  WRAP(Result, name, parameters) {                                                                           \
    __tsan_write8_pc(&state_of_##state, CALLER);                                                             \
    return __real_##name arguments;                                                                          \
  }
WRAP_STATEFUL(char*, strtok, strtok, (char* text, const char* delimiters), (text, delimiters))
WRAP_STATEFUL(int, rand, rand, (void), ())
WRAP_STATEFUL(double, drand48, drand48, (void), ())
WRAP_STATEFUL(long, lrand48, drand48, (void), ())
WRAP_STATEFUL(struct tm*, localtime, localtime, (const time_t* time), (time))
WRAP_STATEFUL(struct tm*, gmtime, localtime, (const time_t* time), (time))
WRAP_STATEFUL(char*, asctime, asctime, (const struct tm* time), (time))
WRAP_STATEFUL(char*, ctime, asctime, (const time_t* time), (time))
// NOLINTEND(misc-use-internal-linkage,bugprone-macro-parentheses)

// The watchdog

static int listThreads(int* threads, int capacity) {
  int count = 0;
  DIR* folder = opendir("/proc/self/task");
  if (!folder) return 0;
  for (struct dirent* entry; count < capacity && (entry = readdir(folder));)
    if (entry->d_name[0] != '.') threads[count++] = (int)strtol(entry->d_name, NULL, 10);
  closedir(folder);
  return count;
}

/// The threads that are not the program's: ours, the sanitizer's and MPI's.
static atomic_int helpers[maxThreads];
static atomic_uint helperCount;

static int isAmong(int thread, const int* threads, int count) {
  for (int i = 0; i < count; ++i)
    if (threads[i] == thread) return 1;
  return 0;
}

static void addHelpers(const int* others, int otherCount) {
  int threads[maxThreads];
  const int count = listThreads(threads, maxThreads);
  for (int i = 0; i < count; ++i)
    if (!isAmong(threads[i], others, otherCount)) helpers[helperCount++ % maxThreads] = threads[i];
}

// NOLINTBEGIN(misc-use-internal-linkage,bugprone-macro-parentheses)
#define WRAP_INIT(name, parameters, arguments)                                                               \
  WRAP(int, name, parameters) {                                                                              \
    int before[maxThreads];                                                                                  \
    const int count = listThreads(before, maxThreads);                                                       \
    const int result = __real_##name arguments;                                                              \
    addHelpers(before, count);                                                                               \
    return result;                                                                                           \
  }
WRAP_INIT(MPI_Init, (int* argc, char*** argv), (argc, argv))
WRAP_INIT(MPI_Init_thread, (int* argc, char*** argv, int level, int* given), (argc, argv, level, given))
// NOLINTEND(misc-use-internal-linkage,bugprone-macro-parentheses)

/// Only another thread can wake one that spins for a lock or sleeps on a futex.
static int needsWaking(int thread) {
  for (unsigned i = 0; i < helperCount && i < maxThreads; ++i)
    if (thread == helpers[i]) return 1;
  for (unsigned i = 0; i < waiterCount && i < maxThreads; ++i)
    if (waiters[i].thread == thread && waiters[i].what && waiters[i].what != atBarrier) return 1;
  char text[64];
  snprintf(text, sizeof text, "/proc/self/task/%d/syscall", thread);
  FILE* file = fopen(text, "r");
  if (!file) return 0;
  const int asleep = fgets(text, sizeof text, file) && strtol(text, NULL, 10) == SYS_futex;
  fclose(file);
  return asleep;
}

static int allStuck(void) {
  static int threads[maxThreads];
  const int count = listThreads(threads, maxThreads);
  for (int i = 0; i < count; ++i)
    if (!needsWaking(threads[i])) return 0;
  return count > 0;
}

static void reportDeadlock(void) {
  for (unsigned i = 0; i < waiterCount && i < maxThreads; ++i) {
    const char* what = waiters[i].what;
    if (!what) continue;
    int alike = 0;
    for (unsigned j = 0; j < waiterCount && j < maxThreads; ++j)
      alike += waiters[j].what && waiters[j].where == waiters[i].where;
    fprintf(stderr, PARCHECK_HEADLINE "the program hung with %d %s waiting %s, and none left to release %s\n",
            "deadlock", alike, alike == 1 ? "thread" : "threads", what, alike == 1 ? "it" : "them");
    parcheck_print_frame(waiters[i].where);
    for (unsigned j = 0; j < waiterCount && j < maxThreads; ++j)
      if (waiters[j].where == waiters[i].where) waiters[j].what = NULL;
  }
}

static void* watch(void* unused) {
  enum { sampleMicroseconds = 50000, samplesOfADeadlock = 12 };
  for (unsigned long stuck = 0, ended = 0; stuck < samplesOfADeadlock; ended = waitsEnded) {
    usleep(sampleMicroseconds);
    stuck = ended == waitsEnded && waiterCount > 0 && allStuck() ? stuck + 1 : 0;
  }
  reportDeadlock();
  syscall(SYS_exit_group, 124);
  return unused;
}

/// Without Archer the sanitizer sees none of OpenMP's synchronisation, and its reports would be false.
static void requireArcher(void) {
  const char* library = getenv("OMP_TOOL_LIBRARIES");
  omp_get_max_threads(); // Starts the runtime, which unloads a tool that declines.
  if (!library || !dlopen(library, RTLD_LAZY | RTLD_NOLOAD)) giveUp("the OpenMP runtime did not load Archer");
}

__attribute__((constructor)) static void start(void) {
  const char* text = getenv("PARCHECK_SEED");
  seed = text ? strtoul(text, NULL, 10) : 0;
  teamsLockApart = getenv("PARCHECK_TEAM_LOCKS") != NULL;
  pthread_t watchdog;
  if (pthread_create(&watchdog, NULL, watch, NULL) == 0) pthread_detach(watchdog);
  addHelpers(&(int){getpid()}, 1);
  requireArcher();
}
