// What a run showed, read from the standard error of the program and of the tools that watch it.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace parcheck::runtime {

struct Frame {
  std::string file;
  unsigned line = 0;

  bool operator==(const Frame&) const = default;
};

struct Observation {
  std::string kind; ///< "race", "overrun", "deadlock"; judge.cpp lists those that bear on a rule.
  std::string message;
  /// Innermost frame first. A race has one stack for each access.
  std::vector<std::vector<Frame>> stacks{{}};
};

/// Understands the harness's own reports, the sanitizers' and compute-sanitizer's, and skips all other text.
std::vector<Observation> readObservations(llvm::StringRef text);

} // namespace parcheck::runtime
