// What a generated program calls in place of its accesses and directives. The programs never branch on data,
// so instances can run one after another, and no memory stands behind their pointers.
#pragma once

namespace oracle {

struct dim3 {
  dim3(unsigned x = 1, unsigned y = 1) : x(x), y(y) {}
  unsigned x;
  unsigned y;
};

extern dim3 threadIdx, blockIdx, blockDim, gridDim;
int omp_get_thread_num();
int omp_get_num_threads();

enum Mode { Read, Write, Atomic };
enum Dependence { In, Out, Exclusive };

/// A negative size is out of view.
float* allocate(long bytes = -1);
/// The array of this number in the running block.
float* sharedArray(int number, long bytes);
float touch(const float* base, long index, Mode mode, int line);

/// Called on each trip of a loop; ends a run that takes too long.
void step();
/// Ends a run whose behaviour the language does not define, unless `defined`.
void require(bool defined);

/// The value of a divided loop's variable, by which a witness names an iteration. Loop -1 is the team.
void name(int loop, long value);
/// Steps to the next thread of a team.
bool nextMember();
/// What follows is a piece of work that any one thread may get; equal numbers go to the same thread.
void beginWork(long schedule, long piece);
void endWork();
/// A number for a construct that shares out work, the same in all threads.
long construct();
/// All threads must come here alike. `trips` tells the trips of the loops around it apart.
void meet(int line, long trips);
void barrier();
void warpBarrier();
void acquire(long lock);
void release(long lock);

/// A task runs to its end at once, but only its edges order it.
void beginTask();
void depend(Dependence kind, const float* address);
void endTask(bool deferred);
void waitForChildren();
void beginGroup();
void endGroup();
/// Orders what follows `await` after what came before `post`, if that has been.
void post(long i, long j);
void await(long i, long j);

void launch(dim3 grid, dim3 block);
/// Steps to the next thread of the launch.
bool nextThread();

} // namespace oracle
