#include "runtime/process.h"
#include "support/scratch.h"

#include <gmock/gmock.h>

#include <thread>

namespace parcheck::runtime {
namespace {

using Reason = Finished::Reason;

Finished finish(const Process& process) { return llvm::cantFail(run(process)); }

TEST(Process, PassesWordsUntouchedAndKeepsTheStreamsApart) {
  const Finished finished =
      finish({.words = {"sh", "-c", R"(echo "$1"; echo "$A-$HOME" >&2; exit 3)", "sh", "$A; *"},
              .environment = {"A=1", "A=2", "HOME"}});
  EXPECT_EQ(finished.out, "$A; *\n");
  EXPECT_EQ(finished.err, "2-\n");
  EXPECT_EQ(finished.ending(), "exited with status 3");
}

TEST(Process, NamesWhatCannotStart) {
  EXPECT_EQ(llvm::toString(run({{"no-such-program"}}).takeError()),
            "cannot run 'no-such-program': it is not on PATH");
  EXPECT_EQ(llvm::toString(run({{"/"}}).takeError()), "cannot run '/': Permission denied");
}

TEST(Process, LeavesNoChildBehindAfterATimeout) {
  const Finished finished = finish({.words = {"sh", "-c", "sleep 60 & echo $!; wait"}, .seconds = 0.5});
  EXPECT_EQ(finished.reason, Reason::Time);
  const auto isAlive = [&] {
    const std::string status =
        test::readFile("/proc/" + std::to_string(std::stoi(finished.out)) + "/cmdline");
    return !status.empty();
  };
  for (int tries = 0; tries < 500 && isAlive(); ++tries)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  EXPECT_FALSE(isAlive());
}

TEST(Process, BoundsOutputAndMemory) {
  const Finished flood = finish({.words = {"yes"}, .writtenBytes = 1 << 20});
  EXPECT_EQ(flood.reason, Reason::Output);
  EXPECT_LT(flood.out.size(), 5U << 20);
  EXPECT_EQ(finish({.words = {"sleep", "10"}, .residentBytes = 1}).reason, Reason::Memory);
}

TEST(ProcessDeathTest, AnInterruptEndsTheRunAndThenThisProcess) {
  const auto interruptedRun = [] {
    const DeferredInterrupts interrupts;
    llvm::errs() << finish({{"sh", "-c", "kill -TERM $PPID; sleep 60"}}).ending();
  };
  EXPECT_EXIT(interruptedRun(), testing::KilledBySignal(SIGTERM), "was interrupted");
}

} // namespace
} // namespace parcheck::runtime
