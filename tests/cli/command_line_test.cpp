// Usage, exit statuses and outputs of the built program.
#include "support/run.h"
#include "support/scratch.h"

#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>

namespace parcheck::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class CommandLine : public testing::Test {
protected:
  CommandLine() {
    for (const char* name : {"a.c", "b.c", "c.c"}) scratch.write(name, "int x;\n");
  }

  Outcome run(const std::vector<std::string>& arguments) { return runParcheck(arguments, scratch.path()); }

  Scratch scratch;
};

TEST_F(CommandLine, WrongUsageGivesStatusTwoAndTheCause) {
  const std::vector<std::pair<std::vector<std::string>, std::string>> mistakes{
      {{}, "no files"},
      {{"--chekcs=x", "a.c"}, "--checks"},
      {{"--checks=omp-data-rce", "a.c"}, "did you mean 'omp-data-race'?"},
      {{"--format=xml", "a.c"}, "xml"},
      {{"--grid=1,2,3,4", "a.c"}, "--grid"},
      {{"--block=0", "a.c"}, "--block"},
      {{"--gpu-arch=90", "a.c"}, "sm_90"},
      {{"--shard=0/2", "a.c"}, "from 1 to N"},
      {{"--shard=3/2", "a.c"}, "from 1 to N"},
      {{"--fix", "--diff", "a.c"}, "choose one"},
      {{"--baseline", "absent.json", "a.c"}, "absent.json"},
      {{"-o", "absent/report", "a.c"}, "absent/report"},
      {{"-o", "/dev/full", "a.c"}, "No space"},
      {{"--fix", ""}, "is empty"},
      {{"a.c", "-Iinclude"}, "after '--'"},
      {{"--root=a.c", "a.c"}, "not a folder"},
      {{"--write-baseline", "known.json", "-o", "known.json", "a.c"}, "which is the baseline"},
      {{"confirm", "--emit=b.c", "a.c"}, "Not a directory"},
      {{"confirm", "--stdin=.", "a.c"}, "Is a directory"},
      {{"explain", "data-race"}, "did you mean"}};
  for (const auto& [arguments, cause] : mistakes) {
    const Outcome outcome = run(arguments);
    EXPECT_EQ(outcome.status, 2) << outcome;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }
}

TEST_F(CommandLine, AFailedFileLeavesTheOthersReported) {
  scratch.write("b.c", "int x = ;\n");
  const Outcome outcome = run({"--format=json", "."});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("b.c"));
  EXPECT_EQ(llvm::StringRef(outcome.out).count(R"("status": "checked")"), 2U);
  EXPECT_EQ(llvm::StringRef(outcome.out).count(R"("status": "failed")"), 1U);
}

TEST_F(CommandLine, ShardsShareOutTheFilesThatAreNotExcluded) {
  scratch.write(".parcheck", "excludes: [vendor]\n");
  scratch.write("a/vendor/broken.c", "?");
  EXPECT_THAT(run({"--format=json", "--shard=1/2", "."}).out,
              AllOf(HasSubstr("a.c"), Not(HasSubstr("b.c")), HasSubstr("c.c")));
  EXPECT_THAT(run({"--format=json", "--shard=2/2", "."}).out, AllOf(Not(HasSubstr("a.c")), HasSubstr("b.c")));
  const Outcome empty = run({"--shard=4/4", "."});
  EXPECT_EQ(empty.status, 0);
  EXPECT_THAT(empty.out, HasSubstr("1 file excluded"));
}

TEST_F(CommandLine, FlagsComeFromTheSettingsFolderAndTheCommandLine) {
  scratch.write("lib/.parcheck", "flags: [-Iinclude]\n");
  scratch.write("lib/include/size.h", "int x[SIZE];\n");
  scratch.write("lib/src/d.c", "#include <size.h>\n");
  EXPECT_EQ(run({"lib/src/d.c"}).status, 2);
  EXPECT_EQ(run({"lib/src/d.c", "--", "-DSIZE=2"}).status, 0);
  EXPECT_EQ(run({"--extra-arg=-DSIZE=2", "lib/src/d.c"}).status, 0);
}

TEST_F(CommandLine, NoOutputReplacesASourceOrALink) {
  EXPECT_EQ(run({"-o", "a.c", "."}).status, 2);
  EXPECT_EQ(run({"--write-baseline", "a.c", "b.c"}).status, 2);
  EXPECT_EQ(scratch.read("a.c"), "int x;\n");
  std::filesystem::create_symlink(scratch.write("report", ""), scratch.path("link"));
  EXPECT_EQ(run({"-o", "link", "a.c"}).status, 0);
  EXPECT_THAT(scratch.read("report"), HasSubstr("No findings"));
  EXPECT_EQ(run({"--dump=commands", "-o", "link", "a.c"}).status, 0);
  EXPECT_THAT(scratch.read("report"), HasSubstr("-xc"));
  EXPECT_EQ(run({"scale", "--times=1:2,2:1", "-o", "link"}).status, 0);
  EXPECT_THAT(scratch.read("report"), HasSubstr("Serial fraction"));
}

TEST_F(CommandLine, ABaselineIsKeptWhenAFileFails) {
  const std::string old = R"({"parcheck_baseline": 1, "findings": []})";
  scratch.write("known.json", old);
  EXPECT_EQ(run({"--write-baseline", "known.json", "a.c", "absent.c"}).status, 2);
  EXPECT_EQ(scratch.read("known.json"), old);
}

TEST_F(CommandLine, ALoopThatRacesInATeamIsNotProvedByItsSerialCall) {
  const std::string file = scratch.write("halves.c", R"(static void halves(int* a) {
#pragma omp for
  for (int i = 0; i < 8; ++i) a[i / 2] = i;
}
int main(void) {
  int a[4];
  halves(a);
#pragma omp parallel
  halves(a);
})");
  for (const char* checks : {"--checks=omp-*", "--checks=perf-*"})
    EXPECT_THAT(run({checks, file}).out, HasSubstr("1 region: 0 safe, 0 safe under assumptions, 1 unsafe"));
}

TEST_F(CommandLine, ALoopThatNoTeamCallsKeepsItsProof) {
  const std::string file = scratch.write("fill.c", R"(int a[8];
void fill(void) {
#pragma omp for
  for (int i = 0; i < 8; ++i) a[i] = i;
})");
  EXPECT_THAT(run({file}).out, HasSubstr("1 region: 1 safe"));
}

TEST_F(CommandLine, TheManualsNameEveryOption) {
  std::string manual = readFile(PARCHECK_SOURCE_DIR "/integrations/parcheck.1");
  std::erase(manual, '\\');
  const std::string page = readFile(PARCHECK_SOURCE_DIR "/docs/command-line.md");
  const Outcome help = run({"--help"});
  ASSERT_THAT(help.out, HasSubstr("--verdicts"));
  for (const llvm::StringRef line : llvm::split(help.out, '\n')) {
    if (!line.starts_with("  -")) continue;
    const std::string option = llvm::getToken(line, " =").first.str();
    EXPECT_THAT(manual, HasSubstr(".B " + option));
    EXPECT_THAT(page, HasSubstr("`" + option));
  }
}

} // namespace
} // namespace parcheck::test
