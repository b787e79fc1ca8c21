#include "frontend/workers.h"

#include <llvm/Support/Errno.h>
#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/raw_ostream.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <new>
#include <vector>

#include <fcntl.h>
#include <malloc.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace parcheck::frontend {
namespace {

constexpr int outOfMemoryStatus = 12;
constexpr rlim_t stackBytes = rlim_t{100} << 20; // Linux leaves at least 128 MiB for the stack to grow into.

struct Worker {
  std::size_t task;
  pid_t process;
  int pipe;
  std::string output;
};

void setSoftLimit(decltype(RLIMIT_CPU) resource, rlim_t value) {
  rlimit limit{};
  getrlimit(resource, &limit);
  limit.rlim_cur = std::min(value, limit.rlim_max);
  setrlimit(resource, &limit);
}

/// A worker touches most of its memory once and then ends, so page faults are a tenth of its time.
void useHugePages() {
  constexpr std::size_t hugePage = std::size_t{2} << 20;
  constexpr std::size_t reserve = 64 * hugePage;
  mallopt(M_MMAP_THRESHOLD, 16 * hugePage);
  mallopt(M_TRIM_THRESHOLD, 2 * reserve);
  mallopt(M_TOP_PAD, reserve);
  char* const start = static_cast<char*>(sbrk(0));
  void* volatile growth = std::malloc(8 * hugePage);
  std::free(growth);
  madvise(start, static_cast<char*>(sbrk(0)) - start, MADV_HUGEPAGE);
}

void confine(const Limits& limits) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  for (const int number : {SIGXCPU, SIGALRM, SIGINT, SIGTERM}) std::signal(number, SIG_DFL);
  setSoftLimit(RLIMIT_CORE, 0);
  setSoftLimit(RLIMIT_STACK, stackBytes);
  setSoftLimit(RLIMIT_CPU, limits.cpuSeconds);
  // AddressSanitizer's shadow memory is past any limit from the start.
  if (!LLVM_ADDRESS_SANITIZER_BUILD) setSoftLimit(RLIMIT_DATA, rlim_t{limits.mebibytes} << 20);
  alarm(limits.wallSeconds);
  std::set_new_handler([] { _exit(outOfMemoryStatus); });
  llvm::install_bad_alloc_error_handler([](void*, const char*, bool) { _exit(outOfMemoryStatus); });
}

/// Never returns: the parent's destructors and buffered output are not the worker's.
[[noreturn]] void work(int pipe, const Limits& limits, llvm::function_ref<std::string()> task) noexcept {
  confine(limits);
  useHugePages();
  llvm::raw_fd_ostream out(pipe, /*shouldClose=*/false, /*unbuffered=*/true);
  out << task();
  _exit(out.has_error() ? EXIT_FAILURE : EXIT_SUCCESS);
}

llvm::Expected<Worker> start(std::size_t index, const Limits& limits,
                             llvm::function_ref<std::string()> task) {
  const auto failure = [] {
    return llvm::createStringError("cannot start a worker: " + llvm::sys::StrError());
  };
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return failure();
  const pid_t process = fork();
  if (process == 0) work(ends[1], limits, task);
  if (process < 0) {
    llvm::Error error = failure();
    for (const int end : ends) close(end);
    return error;
  }
  close(ends[1]);
  return Worker{index, process, ends[0], {}};
}

std::string describe(int status, const Limits& limits) {
  const std::string worker = limits.worker;
  const auto limit = [&](unsigned amount, const char* unit) {
    return worker + " needs more than the limit of " + std::to_string(amount) + unit;
  };
  if (WIFEXITED(status))
    return WEXITSTATUS(status) == outOfMemoryStatus
               ? limit(limits.mebibytes, " MiB of memory")
               : worker + " stopped with status " + std::to_string(WEXITSTATUS(status));
  if (WTERMSIG(status) == SIGXCPU) return limit(limits.cpuSeconds, " s of CPU time");
  if (WTERMSIG(status) == SIGALRM) return limit(limits.wallSeconds, " s");
  return worker + " crashed (" + strsignal(WTERMSIG(status)) + ")";
}

llvm::Expected<std::string> reap(Worker worker, const Limits& limits) {
  close(worker.pipe);
  int status = 0;
  llvm::sys::RetryAfterSignal(-1, waitpid, worker.process, &status, 0);
  if (status != 0) return llvm::createStringError(describe(status, limits));
  return std::move(worker.output);
}

/// Collects output until some worker has closed its pipe, and takes that one out of `running`.
Worker awaitOne(std::vector<Worker>& running) {
  std::vector<pollfd> pipes;
  pipes.reserve(running.size());
  for (const Worker& worker : running) pipes.push_back({worker.pipe, POLLIN, 0});
  std::vector<char> chunk(std::size_t{1} << 16);
  while (true) {
    llvm::sys::RetryAfterSignal(-1, poll, pipes.data(), pipes.size(), -1);
    for (std::size_t i = 0; i < pipes.size(); ++i) {
      if (pipes[i].revents == 0) continue;
      const ssize_t got = llvm::sys::RetryAfterSignal(-1, read, pipes[i].fd, chunk.data(), chunk.size());
      if (got > 0) {
        running[i].output.append(chunk.data(), got);
        continue;
      }
      Worker done = std::move(running[i]);
      running.erase(running.begin() + static_cast<std::ptrdiff_t>(i));
      return done;
    }
  }
}

} // namespace

void runInWorkers(std::size_t count, unsigned jobs, const Limits& limits,
                  llvm::function_ref<std::string(std::size_t)> task,
                  llvm::function_ref<void(std::size_t, llvm::Expected<std::string>)> finished) {
  std::vector<Worker> running;
  for (std::size_t next = 0; next < count || !running.empty();) {
    if (next < count && running.size() < std::max(jobs, 1U)) {
      llvm::Expected<Worker> worker = start(next, limits, [&] { return task(next); });
      if (worker)
        running.push_back(std::move(*worker));
      else
        finished(next, worker.takeError());
      ++next;
    } else {
      Worker done = awaitOne(running);
      const std::size_t index = done.task;
      finished(index, reap(std::move(done), limits));
    }
  }
}

} // namespace parcheck::frontend
