// Runs a program, usually the built parcheck, and captures what it prints.
#pragma once

#include <ostream>
#include <string>
#include <vector>

namespace parcheck::test {

struct Outcome {
  int status = 0; ///< Negative for a program that crashed or ran past five minutes.
  std::string out;
  std::string err;
};

/// Whether the run failed for want of a SYCL implementation, so that its test is to be skipped.
inline bool lacksSycl(const Outcome& run) {
  return run.status == 2 && (run.out + run.err).find("install a SYCL implementation") != std::string::npos;
}
inline constexpr const char* noSycl = "no SYCL implementation was found; scripts/install-sycl installs one";

std::ostream& operator<<(std::ostream& stream, const Outcome& run);

/// As env(1) runs it in `folder`: found on PATH, after any NAME=VALUE words. The cache is the build tree's.
Outcome runProgram(const std::vector<std::string>& command, const std::string& folder = ".");

Outcome runParcheck(std::vector<std::string> arguments, const std::string& folder = ".");

} // namespace parcheck::test
