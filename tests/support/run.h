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

std::ostream& operator<<(std::ostream& stream, const Outcome& run);

/// As env(1) runs it in `folder`: found on PATH, after any NAME=VALUE words. The cache is the build tree's.
Outcome runProgram(const std::vector<std::string>& command, const std::string& folder = ".");

Outcome runParcheck(std::vector<std::string> arguments, const std::string& folder = ".");

} // namespace parcheck::test
