#include "frontend/workers.h"

#include <gmock/gmock.h>

#include <csignal>
#include <functional>
#include <vector>

#include <unistd.h>

namespace parcheck::frontend {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<std::string> run(const std::vector<std::function<std::string()>>& tasks, const Limits& limits) {
  std::vector<std::string> results(tasks.size());
  runInWorkers(
      tasks.size(), 3, limits, [&](std::size_t i) { return tasks[i](); },
      [&](std::size_t i, llvm::Expected<std::string> output) {
        results[i] = output ? *output : llvm::toString(output.takeError());
      });
  return results;
}

TEST(Workers, AFailureCostsOneTask) {
  const std::string large(1 << 20, 'x');
  EXPECT_THAT(run({[] { return std::to_string(std::raise(SIGKILL)); }, [&] { return std::string(large); },
                   [] { return std::to_string(pause()); }, [] { return std::string(); }},
                  {.wallSeconds = 2}),
              ElementsAre(HasSubstr("crashed (Killed)"), large, HasSubstr("limit of 2 s"), ""));
}

TEST(Workers, CpuTimeIsLimited) {
  const auto spin = [] {
    while (getppid() != 0) {
    }
    return std::string();
  };
  EXPECT_THAT(run({spin}, {.cpuSeconds = 1}), ElementsAre(HasSubstr("limit of 1 s of CPU time")));
}

TEST(Workers, MemoryIsLimited) {
  if (LLVM_ADDRESS_SANITIZER_BUILD) GTEST_SKIP() << "the limit is off under AddressSanitizer";
  EXPECT_THAT(run({[] { return std::string(std::size_t{1} << 30, 'x'); }}, {.mebibytes = 512}),
              ElementsAre(HasSubstr("limit of 512 MiB")));
}

} // namespace
} // namespace parcheck::frontend
