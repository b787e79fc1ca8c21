// parcheck inside other tools. A file that only parcheck refuses shows that it ran with the right flags.
#include "support/run.h"
#include "support/scratch.h"

#include <gmock/gmock.h>

namespace parcheck::test {
namespace {

using testing::HasSubstr;

class Integration : public testing::Test {
protected:
  void project(const std::string& ending, const std::string& option) {
    scratch.write("my project/CMakeLists.txt", "cmake_minimum_required(VERSION 3.20)\nproject(demo C)\n"
                                               "add_library(demo \"my sum.c\" sum.h)\n"
                                               "target_compile_definitions(demo PRIVATE SIZE=4)\n" +
                                                   ending);
    scratch.write("my project/sum.h", "");
    scratch.write("my project/my sum.c", "int v[SIZE];\n");
    const Outcome configured =
        runProgram({"cmake", "-GNinja", "-Smy project", "-Bbuild", option}, scratch.path());
    ASSERT_EQ(configured.status, 0) << configured;
  }

  void expectBuildsToBeChecked() {
    const Outcome clean = runProgram({"cmake", "--build", "build"}, scratch.path());
    EXPECT_EQ(clean.status, 0) << clean;
    EXPECT_THAT(clean.out, HasSubstr("No findings."));
    scratch.write("my project/my sum.c", "#ifdef _OPENMP\n#error refused\n#endif\n");
    const Outcome refused = runProgram({"cmake", "--build", "build"}, scratch.path());
    EXPECT_NE(refused.status, 0);
    EXPECT_THAT(refused.out, HasSubstr("1 file not checked"));
  }

  Scratch scratch;
};

TEST_F(Integration, FindPackageAddsACheckToTheBuild) {
  project("find_package(parcheck REQUIRED)\nparcheck_add(demo OPTIONS --strict)\n",
          "-DCMAKE_PREFIX_PATH=" PARCHECK_BUILD_DIR);
  expectBuildsToBeChecked();
}

TEST_F(Integration, StandsInForClangTidy) {
  project("", "-DCMAKE_C_CLANG_TIDY=" PARCHECK_BINARY);
  expectBuildsToBeChecked();
}

TEST_F(Integration, TheActionAnnotatesWritesSarifAndExpandsNothing) {
  scratch.write("my $(file).c", "int x; // NOLINT(omp-data-race)\n");
  const auto action = [&](const std::string& arguments) {
    return runProgram({"PATH=" PARCHECK_BUILD_DIR "/bin:/usr/bin:/bin", "INPUT_SARIF=out.sarif",
                       "INPUT_ARGS=" + arguments, PARCHECK_SOURCE_DIR "/integrations/github-action"},
                      scratch.path());
  };
  const Outcome step = action("--report-unused-nolint \"my $(file).c\"");
  EXPECT_EQ(step.status, 1) << step;
  EXPECT_THAT(step.out, HasSubstr("::warning file=my $(file).c,line=1"));
  EXPECT_THAT(scratch.read("out.sarif"), HasSubstr(R"("ruleId": "unused-nolint")"));
  EXPECT_NE(action(". 'open").status, 0);
}

} // namespace
} // namespace parcheck::test
