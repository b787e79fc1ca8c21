// Compares what a program printed in parallel with what it printed serially.
#pragma once

#include "model/finding.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>
#include <vector>

namespace parcheck::runtime {

struct Difference {
  std::string serial;
  std::string parallel;
};

/// The first line that differs by more than rounding. It overlooks what a correct program may change too: the
/// order of lines, how often one is printed, timings, and whatever differs among the `serial` runs
/// themselves.
std::optional<Difference> compareAnswers(llvm::ArrayRef<std::string> serial, llvm::StringRef parallel);

struct Printed {
  unsigned threads = 1;
  std::string text;
};

/// Counts the runs by thread count and by the one line that tells them apart best. The first run is the
/// serial one.
std::vector<model::Answer> histogram(llvm::ArrayRef<Printed> runs);

} // namespace parcheck::runtime
