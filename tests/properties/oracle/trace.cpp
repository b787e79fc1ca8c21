#include "trace.h"

#include "hooks.h"

#include <algorithm>
#include <bitset>
#include <csetjmp>
#include <csignal>
#include <map>
#include <span>
#include <utility>

namespace oracle {

dim3 threadIdx, blockIdx, blockDim, gridDim;

namespace {

constexpr long searchSteps = 4'000;
constexpr long replaySteps = 300'000;
constexpr std::size_t maxEvents = 6'000;
constexpr int objectShift = 44; ///< Objects lie this far apart, each in the middle of its space.
constexpr long farthestIndex = 1L << 38;
constexpr long warpSize = 32;
constexpr long anyThread = -1;

/// The strands, each a stretch of one task, that have ended before a point.
using Past = std::bitset<1024>;
using Work = std::pair<long, long>;

struct Event {
  long address;
  long thread;
  long block;
  long phase;
  long warpPhase;
  Work work; ///< Zeros outside shared-out work.
  std::size_t strand;
  unsigned long locks;
  Mode mode;
  long line;
  Ids ids;
};

struct Sibling {
  Dependence kind;
  const float* address;
  Past past;
};

struct Task {
  Past past;
  std::size_t firstStrand = 0;
  Past children;
  std::vector<Sibling> dependences;
  std::vector<Sibling> childDependences;
  unsigned long locks = 0;
};

/// What one thread has met, as a hash.
struct Course {
  long block;
  Ids ids;
  unsigned long meetings = 0;
};

struct Run {
  const Query* query = nullptr;
  long steps = 0;
  long threads = 1;
  long thread = anyThread;
  long block = 0;
  long launched = 0; ///< Threads of the launch that have started.
  long phase = 0;
  long warpPhase = 0;
  long constructs = 0;
  Work work;
  Ids ids{unnamed, unnamed, unnamed, unnamed, unnamed, unnamed, unnamed};
  std::vector<long> extents;
  std::map<std::pair<long, int>, float*> sharedArrays;
  std::map<long, int> lockBits;
  std::vector<Task> tasks{1};
  std::vector<Past> strands{1};
  std::vector<Past> groups;
  std::map<Work, Past> posted;
  std::vector<Event> events;
  std::vector<Course> courses;
  std::string overrun;
};

// The generated code calls plain functions, and a trap has no other way back.
Run run;
sigjmp_buf abandoned;

[[noreturn]] void abandon(int /*signal*/ = 0) { siglongjmp(abandoned, 1); }

long objectOf(long address) { return (address >> objectShift) - 1; }
long startOf(long object) { return ((object + 1) << objectShift) + (1L << (objectShift - 1)); }
long elementOf(long address) { return (address - startOf(objectOf(address))) / long{sizeof(float)}; }

bool names(const Ids& wanted, const Ids& ids) {
  return std::ranges::equal(wanted, ids,
                            [](long a, long b) { return a == unnamed || b == unnamed || a == b; });
}

/// Whether the event can play this part in the fault that is looked for.
bool plays(const Event& event, std::size_t part) {
  if (run.query->touches.empty()) return true;
  const Touch& touch = run.query->touches[std::min(part, run.query->touches.size() - 1)];
  return touch.line == event.line && (touch.writes != 0) == (event.mode != Read) &&
         names(touch.ids, event.ids) &&
         (touch.element == unnamed || touch.element == elementOf(event.address));
}

std::string describe(const Ids& ids) {
  static constexpr std::array labels{"thread",      "i",          "j",         "threadIdx.x",
                                     "threadIdx.y", "blockIdx.x", "blockIdx.y"};
  std::string text;
  for (std::size_t index = 0; index < ids.size(); ++index)
    if (ids[index] != unnamed) text += std::string(" ") + labels[index] + "=" + std::to_string(ids[index]);
  return text;
}

std::string describe(const Event& event) {
  return "line " + std::to_string(event.line) + (event.mode == Read ? " reads" : " writes") + " element " +
         std::to_string(elementOf(event.address)) + describe(event.ids);
}

void beginStrand() {
  require(run.strands.size() < Past().size());
  run.tasks.back().past.set(run.strands.size());
  run.strands.push_back(run.tasks.back().past);
}

void beginThread(long thread) {
  run.thread = thread;
  run.phase = run.warpPhase = run.constructs = 0;
  run.courses.push_back({run.block, run.ids});
}

unsigned long bitOf(long lock) {
  const int bit = run.lockBits.try_emplace(lock, run.lockBits.size()).first->second;
  require(bit < 64);
  return 1UL << bit;
}

/// `a` was recorded before `b`.
bool concurrent(const Event& a, const Event& b) {
  if (a.block != b.block) return true;
  if (a.phase != b.phase || (a.locks & b.locks) != 0) return false;
  // Every thread runs all shared-out work, and of those runs only one is real.
  const bool sameWork = a.work == b.work && a.work != Work();
  if (a.thread != b.thread)
    return !sameWork && (a.warpPhase == b.warpPhase || a.thread / warpSize != b.thread / warpSize);
  return (a.thread == anyThread && a.work != b.work) ||
         (a.strand != b.strand && !run.strands[b.strand][a.strand]);
}

std::string findRace(std::span<const Event* const> events) {
  for (const Event* a : events) {
    if (a->mode == Read && run.query->touches.empty()) continue;
    for (const Event* b : plays(*a, 0) ? events : events.first(0))
      if (a != b && (a->mode != b->mode || a->mode == Write) && plays(*b, 1) &&
          concurrent(*std::min(a, b), *std::max(a, b)))
        return "race: " + describe(*a) + "; " + describe(*b);
  }
  return {};
}

std::string findRace() {
  std::vector<const Event*> sorted;
  sorted.reserve(run.events.size());
  for (const Event& event : run.events) sorted.push_back(&event);
  std::ranges::sort(sorted, {}, &Event::address);
  for (auto first = sorted.begin(), last = first; first != sorted.end(); first = last) {
    while (last != sorted.end() && (*last)->address == (*first)->address) ++last;
    if (std::string race = findRace({first, last}); !race.empty()) return race;
  }
  return {};
}

std::string findDivergence(std::span<const Touch> named) {
  const Course* previous = nullptr;
  for (const Course& course : run.courses) {
    const auto isNamed = [&](const Touch& touch) { return names(touch.ids, course.ids); };
    if (!named.empty() && std::ranges::none_of(named, isNamed)) continue;
    if (previous && previous->block == course.block && previous->meetings != course.meetings)
      return "divergence:" + describe(previous->ids) + ";" + describe(course.ids);
    previous = &course;
  }
  return {};
}

bool finishes(Input input) {
  // Overflow and division by zero trap.
  static const bool handled = [] {
    struct sigaction action{};
    action.sa_handler = abandon;
    action.sa_flags = SA_NODEFER;
    return sigaction(SIGILL, &action, nullptr) == 0 && sigaction(SIGFPE, &action, nullptr) == 0 &&
           sigaction(SIGTRAP, &action, nullptr) == 0;
  }();
  if (sigsetjmp(abandoned, 0) != 0) return false;
  run.query->program(input.n, input.m);
  return handled;
}

} // namespace

Answer examine(const Query& query, Input input) {
  std::vector<Event> storage = std::move(run.events);
  storage.clear();
  run = {.query = &query,
         .steps = query.touches.empty() ? searchSteps : replaySteps,
         .threads = input.threads,
         .events = std::move(storage)};
  Answer answer{finishes(input)};
  const auto wants = [&](const char* fault) {
    return answer.fault.empty() && (query.fault == fault || query.fault == "any");
  };
  if (!answer.finished && query.touches.empty()) return answer;
  if (wants("bounds")) answer.fault = run.overrun;
  if (wants("divergence") && answer.finished) answer.fault = findDivergence(query.touches);
  if (wants("race")) answer.fault = findRace();
  return answer;
}

int omp_get_thread_num() { return static_cast<int>(run.thread); }
int omp_get_num_threads() { return static_cast<int>(run.threads); }

float* allocate(long bytes) {
  run.extents.push_back(bytes);
  require(run.extents.size() < 1U << 16);
  return reinterpret_cast<float*>(startOf(static_cast<long>(run.extents.size()) - 1));
}

float* sharedArray(int number, long bytes) {
  float*& array = run.sharedArrays[{run.block, number}];
  return array ? array : array = allocate(bytes);
}

float touch(const float* base, long index, Mode mode, int line) {
  const long object = objectOf(reinterpret_cast<long>(base));
  require(object >= 0 && std::cmp_less(object, run.extents.size()));
  const long extent = run.extents[object];
  require(extent >= 0 || (index > -farthestIndex && index < farthestIndex));
  const long address =
      reinterpret_cast<long>(base) + std::clamp(index, -farthestIndex, farthestIndex) * long{sizeof(float)};
  const Event event{address,
                    run.thread,
                    run.block,
                    run.phase,
                    run.warpPhase,
                    run.work,
                    run.strands.size() - 1,
                    run.tasks.back().locks,
                    mode,
                    line,
                    run.ids};
  if (!plays(event, 0) && !plays(event, 1)) return 0;
  require(run.events.size() < maxEvents);
  run.events.push_back(event);
  const long element = elementOf(address);
  if (extent >= 0 && run.overrun.empty() && (element < 0 || element >= extent / long{sizeof(float)}))
    run.overrun = "bounds: " + describe(event) + " of " + std::to_string(extent) + " bytes";
  return 0;
}

void step() { require(--run.steps > 0); }

void require(bool defined) {
  if (!defined) abandon();
}

void name(int loop, long value) { run.ids[1 + loop] = value; }

bool nextMember() {
  step();
  const bool more = run.thread + 1 < run.threads;
  run.ids[0] = run.thread + 1;
  run.tasks = {{.firstStrand = run.strands.size()}};
  if (more) beginThread(run.thread + 1), beginStrand();
  return more;
}

void beginWork(long schedule, long piece) { run.work = {schedule, piece}; }

void endWork() {
  run.work = {};
  run.ids[1] = run.ids[2] = unnamed;
}

long construct() { return ++run.constructs; }

void meet(int line, long trips) {
  unsigned long& hash = run.courses.back().meetings;
  for (const long word : {long{line}, trips}) hash = (hash ^ (hash >> 29) ^ word) * 0x9E3779B97F4A7C15U;
}

void barrier() {
  ++run.phase;
  run.warpPhase = 0;
}

void warpBarrier() { ++run.warpPhase; }
void acquire(long lock) { run.tasks.back().locks |= bitOf(lock); }
void release(long lock) { run.tasks.back().locks &= ~bitOf(lock); }

void beginTask() {
  run.tasks.push_back({run.tasks.back().past, run.strands.size()});
  beginStrand();
}

void depend(Dependence kind, const float* address) {
  Task& task = run.tasks.back();
  const Task& parent = run.tasks.end()[-2];
  for (const Sibling& sibling : parent.childDependences)
    if (sibling.address == address && (sibling.kind != kind || kind == Out)) task.past |= sibling.past;
  run.strands.back() = task.past;
  task.dependences.push_back({kind, address});
  // Only siblings exclude each other.
  if (kind == Exclusive)
    acquire(reinterpret_cast<long>(address) + static_cast<long>(parent.firstStrand << 24));
}

void endTask(bool deferred) {
  const Task task = std::move(run.tasks.back());
  run.tasks.pop_back();
  Task& parent = run.tasks.back();
  parent.children |= task.past;
  for (const Sibling& own : task.dependences)
    parent.childDependences.push_back({own.kind, own.address, task.past});
  for (Past& group : run.groups) group |= task.past;
  if (!deferred) parent.past |= task.past;
  beginStrand();
}

void waitForChildren() {
  run.tasks.back().past |= run.tasks.back().children;
  beginStrand();
}

void beginGroup() { run.groups.emplace_back(); }

void endGroup() {
  run.tasks.back().past |= run.groups.back();
  run.groups.pop_back();
  beginStrand();
}

void post(long i, long j) {
  run.posted[{i, j}] = run.tasks.back().past;
  beginStrand();
}

void await(long i, long j) {
  run.tasks.back().past |= run.posted[{i, j}];
  beginStrand();
}

void launch(dim3 grid, dim3 block) {
  require(grid.x >= 1 && grid.y >= 1 && grid.x <= INT_MAX && grid.y <= 65535 && block.x >= 1 &&
          block.y >= 1 && block.x <= 1024 && block.y <= 1024 / block.x);
  gridDim = grid;
  blockDim = block;
  run.launched = 0;
}

bool nextThread() {
  const long threads = long{blockDim.x} * blockDim.y;
  while (run.launched < threads * gridDim.x * gridDim.y) {
    step();
    const long thread = run.launched % threads;
    run.block = run.launched++ / threads;
    threadIdx = dim3(thread % blockDim.x, thread / blockDim.x);
    blockIdx = dim3(run.block % gridDim.x, run.block / gridDim.x);
    run.ids = {unnamed, unnamed, unnamed, threadIdx.x, threadIdx.y, blockIdx.x, blockIdx.y};
    const auto isNamed = [](const Touch& touch) { return names(touch.ids, run.ids); };
    if (run.query->touches.empty() || std::ranges::any_of(run.query->touches, isNamed))
      return beginThread(thread), true;
  }
  return false;
}

} // namespace oracle
