#include "report/baseline.h"
#include "report/triage.h"
#include "support/locate.h"
#include "support/scratch.h"

#include <gmock/gmock.h>

namespace parcheck::report {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Triage : public testing::Test {
protected:
  /// Writes a file in which each of `accesses` is a race.
  void races(const std::string& name, const std::string& source, const std::vector<std::string>& accesses) {
    const std::string file = scratch.write(name, source);
    files.insert(file);
    for (const std::string& access : accesses)
      results.findings.push_back(
          {.rule = "omp-data-race", .message = access, .location = test::locate(file, source, access)});
  }

  /// The messages that are left.
  std::vector<std::string> left(const Settings& commandLine = {}, const std::string& root = "") {
    SettingsFinder settings(commandLine);
    Sources sources(scratch.path(root));
    report = llvm::cantFail(triage(results, files, settings, sources));
    if (llvm::Error error = applyBaselines(report, settings, sources))
      return {llvm::toString(std::move(error))};
    std::vector<std::string> messages;
    messages.reserve(report.results.findings.size());
    for (const model::Finding& finding : report.results.findings) messages.push_back(finding.message);
    return messages;
  }

  /// Takes the findings so far into a baseline.
  Settings accept(const std::string& root) {
    Sources sources(scratch.path(root));
    std::string text;
    llvm::raw_string_ostream out(text);
    writeBaseline(std::exchange(results.findings, {}), sources, out);
    return {.baseline = scratch.write("known.json", text)};
  }

  test::Scratch scratch;
  model::Results results;
  std::set<std::string> files;
  Report report;
};

TEST_F(Triage, SettingsExcludeAndRegrade) {
  scratch.write(".parcheck", "excludes: [vendor]\nseverities: {omp-*: error, omp-data-race: remark}");
  races("vendor/a.h", "x++;", {"x++"});
  races("b.c", "y++;", {"y++"});
  EXPECT_THAT(left(), ElementsAre("y++"));
  EXPECT_EQ(report.results.findings.at(0).severity, model::Severity::Remark);
}

TEST_F(Triage, OnlyOurOwnIdleCommentsAreUnused) {
  races("a.c",
        "x++; // NOLINT(omp-*)\n// NOLINT(omp-data-race)\n// NOLINT(omp-data-rac)\n"
        "// NOLINT\n// NOLINT(bugprone-*)\n// NOLINT(mpi-type-mismatch)\n// NOLINT(cuda-data-race)\n",
        {"x++"});
  EXPECT_THAT(left(), IsEmpty());
  EXPECT_EQ(report.suppressed, 1U);
  EXPECT_THAT(
      left({.checks = RuleGlobs("-cuda-*"), .reportUnusedNolint = true}),
      ElementsAre(HasSubstr("no finding of 'omp-data-race'"), HasSubstr("did you mean 'omp-data-race'?")));
}

TEST_F(Triage, AnOpenBlockIsPointedOut) {
  races("a.c", "// NOLINTBEGIN\nx++;\n", {"x++"});
  ASSERT_THAT(left(), ElementsAre("x++"));
  EXPECT_THAT(report.results.findings[0].related.at(0).message, HasSubstr("no effect"));
}

TEST_F(Triage, StrictReportsUnknownRegionsThatNoCommentAccepts) {
  const std::string file = scratch.write("a.c", "one\ntwo // NOLINT(unknown-region)\n");
  results.regions = {{.location = {file, 1}, .kind = "loop"}, {.location = {file, 2}, .kind = "kernel"}};
  EXPECT_THAT(left(), IsEmpty());
  EXPECT_THAT(left({.strict = true}), ElementsAre(HasSubstr("this loop")));
}

TEST_F(Triage, ABaselineSurvivesMovedLinesAndAnotherCheckout) {
  races("one/src/a.c", "x += 1;\n", {"x += 1"});
  const Settings known = accept("one");
  races("two/src/a.c", "y++;\r\n\tx+=1; /* caf\xE9 */\r\nx +=1;\r\n", {"y++", "x+=1", "x +=1"});
  for (const char* root : {"two", "two/src", "two/build"})
    EXPECT_THAT(left(known, root), ElementsAre("y++", "x +=1"));
  EXPECT_EQ(report.baselined, 1U);
}

TEST_F(Triage, ACopyInAnotherFolderIsNew) {
  races("z.c", "x++;\n", {"x++"});
  const Settings known = accept("");
  races("copy/z.c", "x ++;\n", {"x ++"});
  races("z.c", "x++;\n", {"x++"});
  EXPECT_THAT(left(known), ElementsAre("x ++"));
}

TEST_F(Triage, VersionOneOfTheBaselineStaysReadable) {
  races("a.c", "x += 1;\n", {"x += 1"});
  const auto with = [&](const std::string& text) {
    return left({.baseline = scratch.write("known.json", text)});
  };
  EXPECT_THAT(
      with(
          "\xEF\xBB\xBF{\"parcheck_baseline\": 1,\r\n"
          R"("findings": [{"file": "a.c", "rule": "omp-data-race", "function": "", "subject": "", "code": "x+=1;"}]})"),
      IsEmpty());
  EXPECT_THAT(with(R"({"parcheck_baseline": 2})"), ElementsAre(HasSubstr("later release")));
  EXPECT_THAT(with(R"({"version": 1, "findings": []})"), ElementsAre(HasSubstr("not a baseline")));
  EXPECT_THAT(with(R"({"parcheck_baseline": 1, "findings": [{"file": "a.c"}]})"),
              ElementsAre(HasSubstr("rule")));
  EXPECT_THAT(with(std::string("\xFF\xFE{\0}\0", 6)), ElementsAre(HasSubstr("UTF-16")));
}

} // namespace
} // namespace parcheck::report
