#include "support/run.h"

#include "support/scratch.h"

#include <llvm/Support/Program.h>

namespace parcheck::test {

std::ostream& operator<<(std::ostream& stream, const Outcome& run) {
  return stream << "status " << run.status << "\nstdout:\n" << run.out << "stderr:\n" << run.err;
}

Outcome runProgram(const std::vector<std::string>& command, const std::string& folder) {
  constexpr unsigned timeLimitSeconds = 300;
  constexpr llvm::StringLiteral cache = "XDG_CACHE_HOME=" PARCHECK_BUILD_DIR "/test-cache";
  const Scratch scratch;
  const std::string out = scratch.path("out");
  const std::string err = scratch.path("err");
  std::vector<llvm::StringRef> words{"env", "-C", folder, cache};
  words.insert(words.end(), command.begin(), command.end());
  const int status = llvm::sys::ExecuteAndWait(
      "/usr/bin/env", words, std::nullopt, {llvm::StringRef(), llvm::StringRef(out), llvm::StringRef(err)},
      timeLimitSeconds);
  return {status, readFile(out), readFile(err)};
}

Outcome runParcheck(std::vector<std::string> arguments, const std::string& folder) {
  arguments.insert(arguments.begin(), PARCHECK_BINARY);
  return runProgram(arguments, folder);
}

} // namespace parcheck::test
