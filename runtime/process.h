// Runs a program without a shell, under limits, and leaves none of its processes behind.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <csignal>
#include <cstdint>
#include <string>
#include <vector>

namespace parcheck::runtime {

struct Process {
  std::vector<std::string> words;       ///< The first is a path, or a name on PATH.
  std::vector<std::string> environment; ///< NAME=VALUE, on top of this process's own. A bare NAME unsets.
  std::string folder = ".";
  std::string input = "/dev/null";
  double seconds = 10;
  std::uint64_t residentBytes = std::uint64_t{8} << 30;
  std::uint64_t writtenBytes = std::uint64_t{256} << 20; ///< To its two streams, and to each file.
  std::uint64_t stackBytes = 0;                          ///< 0 keeps this process's limit.
};

struct Finished {
  enum class Reason : std::uint8_t { Exit, Signal, Time, Memory, Output, Satisfied, Interrupt };
  Reason reason = Reason::Exit;
  int status = 0;  ///< The exit status, or the signal.
  std::string out; ///< The first few megabytes of each.
  std::string err;
  double seconds = 0;

  [[nodiscard]] bool succeeded() const { return reason == Reason::Exit && status == 0; }
  /// Whether it ended by itself.
  [[nodiscard]] bool ended() const { return reason == Reason::Exit || reason == Reason::Signal; }
  /// "exited with status 3".
  [[nodiscard]] std::string ending() const;
};

/// `satisfied` is asked now and then, with standard error so far, whether a long run may stop. The error is
/// for a program that could not be started.
llvm::Expected<Finished> run(const Process& process,
                             llvm::function_ref<bool(llvm::StringRef)> satisfied = {});

/// While one exists, Ctrl-C and its kin stop runs in place of this process, which can then clear up. The
/// signal takes effect when this object goes. Make it before any thread.
class DeferredInterrupts {
public:
  DeferredInterrupts();
  DeferredInterrupts(const DeferredInterrupts&) = delete;
  DeferredInterrupts& operator=(const DeferredInterrupts&) = delete;
  ~DeferredInterrupts();

private:
  sigset_t before_{};
};

bool interrupted();

} // namespace parcheck::runtime
