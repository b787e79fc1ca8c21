// The tour teaches every rule, and `parcheck confirm` takes its lessons from the analysis to a run.
#include "harness.h"
#include "model/rules.h"
#include "support/run.h"

#include <filesystem>

namespace parcheck::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

constexpr const char* folder = PARCHECK_SOURCE_DIR "/testcases/tour";

using Tour = Harness;

TEST_F(Tour, HasAFaultyAndACorrectedProgramForEachRule) {
  std::string lessons;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    const std::string path = entry.path();
    const auto [name, language] = llvm::StringRef(path).rsplit(".wrong.");
    if (language.empty()) continue;
    EXPECT_TRUE(std::filesystem::exists((name + ".right." + language).str())) << path;
    lessons += readFile(path);
  }
  for (const std::string_view rule : model::ruleNames()) {
    if (!rule.starts_with("omp-") && !rule.starts_with("cuda-")) continue;
    EXPECT_THAT(lessons, ContainsRegex("// expect: [a-z]+ " + std::string(rule)));
  }
}

TEST_F(Tour, ConfirmPrintsDiagnosisBesideOutcome) {
  const Outcome run = runParcheck({"confirm", "--device=cpu", "omp/04-sweep-any-stride.wrong.c",
                                   "omp/06-ratio-sum-shared.right.c", "cuda/02-axpy-kernel-only.wrong.cu"},
                                  folder);
  EXPECT_EQ(run.status, 1) << run;
  EXPECT_THAT(run.out, HasSubstr("in a driver that calls sweep with"));
  EXPECT_THAT(run.err, ContainsRegex("wrong.c:7 +omp-stride-hazard +confirmed"));
  EXPECT_THAT(run.err, ContainsRegex("wrong.cu:4 +cuda-missing-bounds-check +confirmed"));
  EXPECT_THAT(run.err, ContainsRegex("right.c +safe +no fault seen"));
}

} // namespace
} // namespace parcheck::test
