// LLVM's ExecuteAndWait has no process groups, working directory or pipes, so this file forks for itself.
#include "runtime/process.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Errno.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Program.h>

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <cstring>
#include <fstream>

namespace parcheck::runtime {
namespace {

using Reason = Finished::Reason;

constexpr std::array interrupts{SIGINT, SIGTERM, SIGHUP};
constexpr std::size_t keptBytes = std::size_t{4} << 20;

class Pipe {
public:
  Pipe() {
    if (pipe2(ends_.data(), O_CLOEXEC) != 0) ends_ = {-1, -1};
  }
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;
  ~Pipe() {
    for (const int end : ends_) close(end);
  }

  [[nodiscard]] int reader() const { return ends_[0]; }
  [[nodiscard]] int writer() const { return ends_[1]; }
  void closeWriter() { close(std::exchange(ends_[1], -1)); }

private:
  std::array<int, 2> ends_{};
};

std::vector<const char*> pointers(const std::vector<std::string>& words) {
  std::vector<const char*> result;
  result.reserve(words.size() + 1);
  for (const std::string& word : words) result.push_back(word.c_str());
  result.push_back(nullptr);
  return result;
}

std::vector<std::string> environmentWith(const std::vector<std::string>& changes) {
  std::vector<std::string> result;
  for (char** entry = environ; *entry != nullptr; ++entry) result.emplace_back(*entry);
  for (const llvm::StringRef change : changes) {
    std::erase_if(result,
                  [&](llvm::StringRef entry) { return entry.split('=').first == change.split('=').first; });
    if (change.contains('=')) result.push_back(change.str());
  }
  return result;
}

/// Other threads may hold locks at the fork, so this makes only system calls.
[[noreturn]] void becomeProgram(const Process& process, const char* path, const char* const* words,
                                const char* const* environment, const std::array<Pipe, 3>& pipes) {
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  const rlimit noCore{0, 0};
  const rlimit fileSize{process.writtenBytes, process.writtenBytes};
  setrlimit(RLIMIT_CORE, &noCore);
  setrlimit(RLIMIT_FSIZE, &fileSize);
  if (rlimit stack{}; process.stackBytes != 0 && getrlimit(RLIMIT_STACK, &stack) == 0) {
    stack.rlim_cur = std::min<rlim_t>(process.stackBytes, stack.rlim_max);
    setrlimit(RLIMIT_STACK, &stack);
  }
  const int input = open(process.input.c_str(), O_RDONLY | O_CLOEXEC);
  if (input >= 0 && dup2(input, STDIN_FILENO) >= 0 && dup2(pipes[0].writer(), STDOUT_FILENO) >= 0 &&
      dup2(pipes[1].writer(), STDERR_FILENO) >= 0 && chdir(process.folder.c_str()) == 0)
    execve(path, const_cast<char* const*>(words), const_cast<char* const*>(environment));
  const int error = errno;
  _exit(write(pipes[2].writer(), &error, sizeof error) > 0 ? 127 : 126);
}

std::uint64_t residentBytes(pid_t child) {
  std::uint64_t size = 0;
  std::uint64_t pages = 0;
  std::ifstream("/proc/" + std::to_string(child) + "/statm") >> size >> pages;
  return pages * getpagesize();
}

/// It stays a zombie, so that its number still names its group.
bool hasEnded(pid_t child) {
  siginfo_t info{};
  return waitid(P_PID, child, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

class Streams {
public:
  Streams(const std::array<Pipe, 3>& pipes, Finished& finished)
      : polls_{{{pipes[0].reader(), POLLIN, 0}, {pipes[1].reader(), POLLIN, 0}}},
        texts_{&finished.out, &finished.err} {}

  /// True if there was anything to read.
  bool read(bool wait) {
    // Closed streams mean that the end is near, and its time should be exact.
    const bool closed = polls_[0].fd < 0 && polls_[1].fd < 0;
    const timespec patience{0, !wait ? 0 : closed ? 200'000 : 20'000'000};
    if (ppoll(polls_.data(), polls_.size(), &patience, nullptr) <= 0) return false;
    for (auto [stream, text] : llvm::zip(polls_, texts_)) {
      if (stream.revents == 0) continue;
      std::array<char, 65536> bytes;
      const ssize_t count = ::read(stream.fd, bytes.data(), bytes.size());
      if (count <= 0) {
        stream.fd = -1;
        continue;
      }
      total += count;
      if (text->size() < keptBytes) text->append(bytes.data(), count);
    }
    return true;
  }

  std::uint64_t total = 0;

private:
  std::array<pollfd, 2> polls_;
  std::array<std::string*, 2> texts_;
};

Finished supervise(const Process& process, pid_t child, const std::array<Pipe, 3>& pipes,
                   std::chrono::steady_clock::time_point start,
                   llvm::function_ref<bool(llvm::StringRef)> satisfied) {
  constexpr double checkSeconds = 0.05;
  constexpr double askSeconds = 0.5;
  Finished finished;
  Streams streams(pipes, finished);
  const auto elapsed = [&] {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  };
  std::optional<Reason> stop;
  for (double nextCheck = checkSeconds, nextAsk = askSeconds; !stop && !hasEnded(child);) {
    streams.read(true);
    const double now = elapsed();
    if (now < nextCheck) continue;
    nextCheck = now + checkSeconds;
    if (now > process.seconds) stop = Reason::Time;
    if (streams.total > process.writtenBytes) stop = Reason::Output;
    if (residentBytes(child) > process.residentBytes) stop = Reason::Memory;
    if (interrupted()) stop = Reason::Interrupt;
    if (now < nextAsk || !satisfied) continue;
    nextAsk = now + askSeconds;
    if (satisfied(finished.err)) stop = Reason::Satisfied;
  }
  finished.seconds = elapsed();
  kill(-child, SIGKILL);
  int status = 0;
  llvm::sys::RetryAfterSignal(-1, waitpid, child, &status, 0);
  // A pipe holds little, and a process that left the group could write for ever.
  for (int turn = 0; turn < 64 && streams.read(false);) ++turn;
  finished.reason = stop.value_or(WIFSIGNALED(status) ? Reason::Signal : Reason::Exit);
  finished.status = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
  return finished;
}

} // namespace

std::string Finished::ending() const {
  switch (reason) {
  case Reason::Exit: return "exited with status " + std::to_string(status);
  case Reason::Signal:
    return "was ended by SIG" + std::string(status < SIGRTMIN ? sigabbrev_np(status) : "RT");
  case Reason::Time: return "ran past the time limit";
  case Reason::Memory: return "ran past the memory limit";
  case Reason::Output: return "ran past the output limit";
  case Reason::Satisfied: return "was stopped once the fault had shown";
  case Reason::Interrupt: return "was interrupted";
  }
  llvm_unreachable("every reason has its words");
}

llvm::Expected<Finished> run(const Process& process, llvm::function_ref<bool(llvm::StringRef)> satisfied) {
  if (interrupted()) return Finished{Reason::Interrupt};
  const auto failure = [&](const std::string& cause) {
    return llvm::createStringError("cannot run '" + process.words.front() + "': " + cause);
  };
  const llvm::ErrorOr<std::string> path = llvm::sys::findProgramByName(process.words.front());
  if (!path) return failure("it is not on PATH");
  const std::vector<std::string> environment = environmentWith(process.environment);
  const std::vector<const char*> words = pointers(process.words);
  const std::vector<const char*> variables = pointers(environment);
  std::array<Pipe, 3> pipes; // Standard output, standard error, and why it did not start.
  const auto start = std::chrono::steady_clock::now();
  const pid_t child = pipes[2].reader() < 0 ? -1 : fork();
  if (child < 0) return failure(llvm::sys::StrError());
  if (child == 0) becomeProgram(process, path->c_str(), words.data(), variables.data(), pipes);
  for (Pipe& pipe : pipes) pipe.closeWriter();
  if (int error = 0; read(pipes[2].reader(), &error, sizeof error) == sizeof error) {
    waitpid(child, nullptr, 0);
    return failure(llvm::sys::StrError(error));
  }
  return supervise(process, child, pipes, start, satisfied);
}

DeferredInterrupts::DeferredInterrupts() {
  sigset_t blocked;
  sigemptyset(&blocked);
  for (const int number : interrupts) {
    // Under nohup, or in a script's background, the signal must stay without effect.
    struct sigaction action{};
    if (sigaction(number, nullptr, &action) == 0 && action.sa_handler != SIG_IGN) sigaddset(&blocked, number);
  }
  pthread_sigmask(SIG_BLOCK, &blocked, &before_);
}

DeferredInterrupts::~DeferredInterrupts() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

bool interrupted() {
  sigset_t pending;
  sigpending(&pending);
  return llvm::any_of(interrupts, [&](int number) { return sigismember(&pending, number) == 1; });
}

} // namespace parcheck::runtime
