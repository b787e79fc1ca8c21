// One random loop, spelled in OpenACC and in SYCL, is unsafe exactly when trying every pair of its iterations
// finds a conflict.
#include "support/run.h"
#include "support/scratch.h"
#include "support/seeds.h"
#include "testcases/expectations.h"

#include <gmock/gmock.h>
#include <llvm/Support/FormatVariadic.h>

#include <random>

namespace parcheck::test {
namespace {

struct Loop {
  unsigned trips = 0;
  std::string body;
  bool conflicts = false;
};

Loop randomLoop(unsigned seed) {
  std::mt19937 random(seed);
  const unsigned trips = 2 + random() % 6;
  const unsigned writeStep = 1 + random() % 4;
  const unsigned writeStart = random() % 12;
  const unsigned readStep = random() % 4;
  const unsigned readStart = random() % 12;
  Loop loop{trips, llvm::formatv("a[{0} * i + {1}] = a[{2} * i + {3}] + 1;", writeStep, writeStart, readStep,
                                 readStart)};
  for (unsigned i = 0; i < trips; ++i)
    for (unsigned j = 0; j < trips; ++j)
      loop.conflicts |= i != j && writeStep * i + writeStart == readStep * j + readStart;
  return loop;
}

/// `pattern` is a function with {0} for its number, {1} for the trips, {2} for the body, and {3} for a
/// comment on the body's line.
void expectExactFindings(const std::string& name, std::string source, const char* pattern,
                         const std::string& rule) {
  for (unsigned seed = 0; seed < seeds(60); ++seed) {
    const Loop loop = randomLoop(seed);
    source += llvm::formatv(pattern, seed, loop.trips, loop.body,
                            loop.conflicts && !rule.empty() ? "// expect: error " + rule : "");
  }
  Scratch scratch;
  scratch.write(name, source);
  const Outcome run = runParcheck({"--format=json", name}, scratch.path());
  if (lacksSycl(run)) GTEST_SKIP() << noSycl;
  EXPECT_THAT(differences(readExpectations(source), name, run.out), testing::IsEmpty());
  EXPECT_THAT(run.out, testing::HasSubstr(" 0 unknown"));
}

TEST(RandomLoops, InOpenAccParallel) {
  expectExactFindings(
      "a.c", "",
      "void f{0}(int *a) {{\n#pragma acc parallel loop\nfor (int i = 0; i < {1}; i++) {2} {3}\n}\n",
      "acc-loop-carried-dependence");
}

TEST(RandomLoops, InOpenAccKernelsAreLeftToTheCompiler) {
  expectExactFindings(
      "a.c", "", "void f{0}(int *a) {{\n#pragma acc kernels loop\nfor (int i = 0; i < {1}; i++) {2} {3}\n}\n",
      "");
}

TEST(RandomLoops, InSycl) {
  expectExactFindings(
      "a.cpp", "#include <sycl/sycl.hpp>\n",
      "void f{0}(sycl::queue &q, int *a) {{ q.parallel_for({1}, [=](sycl::id<1> i) {{ {2} }); } {3}\n",
      "sycl-data-race");
}

} // namespace
} // namespace parcheck::test
