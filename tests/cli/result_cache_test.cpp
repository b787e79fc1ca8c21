// The cached results, of a run and of each entry point, never differ from fresh ones.
#include "support/run.h"
#include "support/scratch.h"

#include <gmock/gmock.h>

#include <random>
#include <set>

namespace parcheck::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::Not;

constexpr const char* race = "omp-loop-carried-dependence";

class ResultCache : public testing::Test {
protected:
  /// Two entry points that cost enough to be kept. `first` alone reaches the other files.
  ResultCache() {
    scratch.write("shift.h", "#ifndef SHIFT\n#define SHIFT 0\n#endif\n");
    scratch.write("first.c", entryPoint("first", "step(a, i);"));
    scratch.write("second.c", entryPoint("second", ""));
    writeStep("a[i] = a[i + SHIFT + extra];", 0);
  }

  static std::string entryPoint(const std::string& name, const std::string& last) {
    std::string text = "void step(int*, int);\nvoid " + name +
                       "(int* a, float* b, int n, int m) {\n#pragma omp parallel for\n"
                       "for (int i = 0; i < n; ++i) {\n";
    for (int k = 0; k < 40; ++k)
      text += "for (int j = " + std::to_string(k) + "; j < m; ++j) b[i * m + j] += b[i * m + j - " +
              std::to_string(k) + "];\n";
    return text + last + "}\n}\n";
  }

  void writeStep(const std::string& body, int extra) {
    scratch.write("step.c",
                  "#include \"shift.h\"\nextern const int extra;\nvoid step(int* a, int i) { " + body + " }");
    scratch.write("extra.c", "const int extra = " + std::to_string(extra) + ";");
  }

  std::string run(const std::string& mode, const std::string& option = "--no-fixes") {
    return runProgram(
               {"XDG_CACHE_HOME=" + scratch.path(".cache"), binary, "--format=json", mode, option, "."},
               scratch.path())
        .out;
  }

  /// The report, which a run that fills the cache and one that finds it full must give too.
  std::string check(const std::string& option = "--no-fixes") {
    const std::string fresh = run("--no-cache", option);
    EXPECT_THAT(fresh, Not(HasSubstr("\"failed\"")));
    EXPECT_EQ(run("-j2", option), fresh);
    EXPECT_EQ(run("-j1", option), fresh);
    return fresh;
  }

  std::set<fs::path> entries() {
    std::set<fs::path> files(fs::directory_iterator(scratch.path(".cache/parcheck")), {});
    files.erase(scratch.path(".cache/parcheck/llvmcache.timestamp"));
    return files;
  }

  /// How many entries the next run writes, anew or in place of old ones.
  std::size_t written() {
    const auto longAgo = fs::file_time_type::clock::now() - std::chrono::hours(1);
    for (const fs::path& entry : entries()) fs::last_write_time(entry, longAgo);
    check();
    return std::ranges::count_if(
        entries(), [&](const fs::path& entry) { return fs::last_write_time(entry) != longAgo; });
  }

  Scratch scratch;
  std::string binary = PARCHECK_BINARY;
};

TEST_F(ResultCache, AnEditCostsOnlyTheEntryPointsThatReachIt) {
  check();
  EXPECT_EQ(entries().size(), 8U) << "four units, their shared headers, two entry points and the run";
  EXPECT_EQ(written(), 0U);
  scratch.write("first.c", scratch.read("first.c") + "int unreached(void) { return 0; }");
  EXPECT_EQ(written(), 2U) << "the unit and the run";
  scratch.write("first.c", "\n" + scratch.read("first.c"));
  EXPECT_EQ(written(), 3U) << "and one entry point, whose lines have moved";
}

TEST_F(ResultCache, FollowsAllThatAnEntryPointReaches) {
  const auto expectRaceOnlyWith = [&](const auto& change, const auto& undo) {
    change();
    EXPECT_THAT(check(), HasSubstr(race));
    undo();
    EXPECT_THAT(check(), Not(HasSubstr(race)));
  };
  const auto original = [&] { writeStep("a[i] = a[i + SHIFT + extra];", 0); };
  EXPECT_THAT(check(), Not(HasSubstr(race)));
  expectRaceOnlyWith([&] { writeStep("a[0] = a[i + SHIFT + extra];", 0); }, original);
  expectRaceOnlyWith([&] { writeStep("a[i] = a[i + SHIFT + extra];", 1); }, original);
  expectRaceOnlyWith([&] { scratch.write(".parcheck", "flags: [-DSHIFT=1]"); },
                     [&] { scratch.write(".parcheck", "flags: [-DSHIFT=0]"); });
  fs::remove(scratch.path("step.c"));
  EXPECT_THAT(check(), HasSubstr("'step' is not in view"));
}

TEST_F(ResultCache, FollowsTheOptionsAndTheSettings) {
  writeStep("a[i] = a[i + 1];", 0);
  EXPECT_THAT(check(), HasSubstr(race));
  EXPECT_THAT(check("--checks=-omp-loop-*"), Not(HasSubstr("\"unsafe\"")));
  scratch.write(".parcheck", "checks: [-omp-loop-*]");
  EXPECT_THAT(check(), Not(HasSubstr("\"unsafe\"")));
}

TEST_F(ResultCache, DamagedEntriesAreMisses) {
  writeStep("a[i] = a[i + 1];", 0);
  const std::string fresh = check("--verdicts"); // With fixes, which have an entry too.
  std::mt19937 random(5);                        // NOLINT(bugprone-random-generator-seed)
  for (int round = 0; round < 4; ++round) {
    for (const fs::path& entry : entries()) {
      std::string bytes = readFile(entry);
      if (round % 2 == 0)
        bytes.resize(random() % bytes.size());
      else
        bytes[random() % bytes.size()] ^= 1;
      scratch.write(entry.lexically_relative(scratch.path()), bytes);
    }
    ASSERT_EQ(run("-j2", "--verdicts"), fresh);
  }
}

TEST_F(ResultCache, AProgramThatIsInstalledAnewUsesNoOldEntry) {
  binary = scratch.write(".tool/bin/parcheck", "");
  fs::copy_file(PARCHECK_BINARY, binary, fs::copy_options::overwrite_existing);
  fs::create_directory_symlink(PARCHECK_BUILD_DIR "/share", scratch.path(".tool/share"));
  check();
  const std::size_t all = entries().size();
  fs::last_write_time(binary, fs::last_write_time(binary) + std::chrono::seconds(1));
  EXPECT_EQ(written(), all);
}

} // namespace
} // namespace parcheck::test
