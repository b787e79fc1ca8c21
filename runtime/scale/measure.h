// Where timings come from: runs of a program, or a list that was made elsewhere.
#pragma once

#include "runtime/scale/amdahl.h"

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringRef.h>

namespace parcheck::runtime {

/// The physical cores that this process may use.
unsigned usableCores();

/// 1, 2, 4 and so on, then `cores` itself.
std::vector<unsigned> risingCounts(unsigned cores);

struct Measurement {
  std::vector<std::string> words; ///< `{threads}` in one stands for the thread count.
  std::vector<unsigned> counts;
  unsigned repeats = 3;
  double seconds = 600; ///< For one run.
  std::string input = "/dev/null";
};

/// `progress` is told of each run before it starts.
llvm::Expected<std::vector<Timings>>
measure(const Measurement& measurement,
        llvm::function_ref<void(std::size_t finished, unsigned threads)> progress);

/// "1:180,2:100": thread counts with seconds.
llvm::Expected<std::vector<Timings>> parseTimings(llvm::StringRef text);

} // namespace parcheck::runtime
