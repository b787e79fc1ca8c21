// Runs tasks in forked processes under limits on memory and time.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Support/Error.h>

#include <cstddef>
#include <string>

namespace parcheck::frontend {

struct Limits {
  unsigned mebibytes = 4096;
  unsigned cpuSeconds = 120;
  unsigned wallSeconds = 1200;       ///< For a task that waits, as on a dead network mount. 0 is none.
  const char* worker = "the parser"; ///< For messages.
};

/// Runs `task(i)` for each i below `count`, each in a process of its own and `jobs` at a time. In the calling
/// process, `finished` gets the bytes that a task gave, or why it gave none.
void runInWorkers(std::size_t count, unsigned jobs, const Limits& limits,
                  llvm::function_ref<std::string(std::size_t)> task,
                  llvm::function_ref<void(std::size_t, llvm::Expected<std::string>)> finished);

} // namespace parcheck::frontend
