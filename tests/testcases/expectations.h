// What a test case's comments expect of parcheck, and how a JSON report falls short of that.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <map>
#include <string>
#include <vector>

namespace parcheck::test {

struct ExpectedFinding {
  unsigned line = 0;
  std::string kind; ///< "error omp-data-race".
  std::string text; ///< Part of the message or of a note.
};

struct Expectations {
  std::vector<ExpectedFinding> findings;
  std::map<unsigned, std::string> verdicts; ///< By line.
  std::vector<std::string> details;         ///< Each a part of what `--verdicts` says of some region.
  std::vector<std::string> options;
  std::vector<std::string> flags;
};

Expectations readExpectations(llvm::StringRef source);

/// One line for each difference. Comments speak only of `file`, so a finding in another is a difference.
std::vector<std::string> differences(const Expectations& expected, llvm::StringRef file,
                                     llvm::StringRef report);

} // namespace parcheck::test
