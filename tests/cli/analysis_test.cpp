// What is left of a run when the analysis crashes.
#include "cli/analysis.h"
#include "support/scratch.h"

#include <gmock/gmock.h>

#include <csignal>

namespace parcheck::cli {
namespace {

using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;
using Crashes = std::function<bool(std::span<const ir::Unit>)>;

class Fragile : public Analysis {
public:
  explicit Fragile(Crashes crashes) : Analysis(/*useCache=*/false), crashes(std::move(crashes)) {}

private:
  [[nodiscard]] model::Results analyze(std::span<const ir::Unit> units, const checks::Options& options,
                                       const model::Focus& focus) const override {
    if (crashes(units)) std::raise(SIGKILL);
    return Analysis::analyze(units, options, focus);
  }

  Crashes crashes;
};

class Crash : public testing::Test {
protected:
  /// The loop of a.c races only with the callee of c.c in view. All three files have that of the header.
  Crash() {
    const std::string loop = "{\n#pragma omp parallel for\nfor (int i = 0; i < 9; ++i) ";
    scratch.write("h.h", "static void shift(int* a) " + loop + "a[i] = a[i + 1]; }");
    scratch.write("a.c", "#include \"h.h\"\nvoid step(int*, int);\nvoid a(int* p) " + loop + "step(p, i); }");
    scratch.write("b.c", "#include \"h.h\"\nvoid b(int* p) " + loop + "p[i] = 0; }");
    scratch.write("c.c", "#include \"h.h\"\nvoid step(int* p, int i) { p[i] = p[i + 1]; }");
    const auto commands = llvm::cantFail(frontend::findCommands({.paths = {scratch.path()}}));
    for (auto [command, loaded] : llvm::zip(commands, frontend::load(commands, {.useCache = false}))) {
      files.push_back({command.file});
      units.add(command, std::move(*loaded.unit), /*isChosen=*/true);
    }
  }

  /// Each region's function and verdict.
  std::map<std::string, model::Verdict> run(Crashes crashes) {
    testing::internal::CaptureStderr();
    results =
        Fragile(std::move(crashes)).runOnWhatCanBe(units, {.rules = {"omp-loop-carried-dependence"}}, files);
    warnings = testing::internal::GetCapturedStderr();
    std::map<std::string, model::Verdict> verdicts;
    for (const model::RegionVerdict& region : results.regions)
      EXPECT_TRUE(verdicts.emplace(region.function, region.verdict).second) << region.function;
    return verdicts;
  }

  static auto hasError(const auto& matcher) { return Field(&model::FileStatus::error, matcher); }

  test::Scratch scratch;
  Units units;
  std::vector<model::FileStatus> files;
  model::Results results;
  std::string warnings;
};

TEST_F(Crash, CostsTheFileThatCausesItAndTheRestStayOneProgram) {
  const auto verdicts = run([](std::span<const ir::Unit> all) {
    return llvm::any_of(all, [](const ir::Unit& unit) { return unit.files.front().ends_with("b.c"); });
  });
  EXPECT_THAT(files, ElementsAre(hasError(IsEmpty()), hasError(HasSubstr("the analysis crashed")),
                                 hasError(IsEmpty())));
  EXPECT_EQ(verdicts, (decltype(verdicts){{"a", model::Verdict::Unsafe}, {"shift", model::Verdict::Unsafe}}));
  EXPECT_EQ(units.chosen(), 2U);
  EXPECT_EQ(warnings, "");
}

TEST_F(Crash, ThatNoFileCausesAloneLeavesEachCheckedAlone) {
  const auto verdicts = run([](std::span<const ir::Unit> all) { return all.size() > 1; });
  EXPECT_THAT(files, testing::Each(hasError(IsEmpty())));
  EXPECT_EQ(verdicts.at("a"), model::Verdict::Unknown);
  EXPECT_LT(verdicts.at("b"), model::Verdict::Unknown);
  EXPECT_EQ(results.findings.size(), 1U) << "that of the header, once";
  EXPECT_THAT(warnings, HasSubstr("so each was checked alone"));
}

TEST_F(Crash, InEveryFileLeavesNoneClean) {
  EXPECT_THAT(run([](std::span<const ir::Unit> all) { return !all.empty(); }), IsEmpty());
  EXPECT_THAT(files, testing::Each(hasError(HasSubstr("the analysis crashed"))));
}

} // namespace
} // namespace parcheck::cli
