#include "report/settings.h"
#include "support/scratch.h"

#include <gmock/gmock.h>

#include <array>
#include <random>

namespace parcheck::report {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

Settings parsed(llvm::StringRef text) { return llvm::cantFail(parseSettings(text, "/p/.parcheck")); }

std::string errorOf(llvm::StringRef text) {
  return llvm::toString(parseSettings(text, "/p/.parcheck").takeError());
}

TEST(Settings, EveryKeyIsRead) {
  const Settings settings = parsed(R"(version: 1
checks: >
  omp-*,
  -omp-data-race
flags: -DA "-Imy headers"
severities: {omp-*: remark}
baseline: known.json
strict: true
report-unused-nolint: yes
multiprocessor: {threads: 1536, blocks: 8, shared-bytes: 49152}
excludes:
)");
  EXPECT_TRUE(settings.checks.contains("omp-stride-hazard"));
  EXPECT_FALSE(settings.checks.contains("omp-data-race"));
  EXPECT_THAT(settings.flags, ElementsAre("-DA", "-Imy headers"));
  EXPECT_EQ(settings.severities.at(0).second, model::Severity::Remark);
  EXPECT_EQ(settings.baseline, "/p/known.json");
  EXPECT_TRUE(settings.strict && settings.reportUnusedNolint);
  EXPECT_EQ(settings.multiprocessor, (model::Multiprocessor{1536, 8, 49152}));
  EXPECT_THAT(parsed("flags: [-DA=a b, -DB]").flags, ElementsAre("-DA=a b", "-DB"));
  EXPECT_EQ(errorOf("# nothing yet\n"), "");
}

TEST(Settings, MistakesNameTheirLineAndTheLikelyMeaning) {
  EXPECT_THAT(errorOf("strict: true\nchekcs: x"),
              StartsWith("/p/.parcheck:2: unknown key 'chekcs'; did you mean 'checks'?"));
  EXPECT_THAT(errorOf("checks: -omp-data-rce"), HasSubstr("did you mean 'omp-data-race'?"));
  EXPECT_THAT(errorOf("severities:\n  cuda-datarace: error"), HasSubstr("did you mean 'cuda-data-race'?"));
  EXPECT_THAT(errorOf("severities:\n  omp-*: warn"), HasSubstr("did you mean 'warning'?"));
  EXPECT_THAT(errorOf("checks: *,-omp-*"), HasSubstr("quotes"));
  EXPECT_THAT(errorOf("excludes:\n  - *.cu"), HasSubstr("quotes"));
  EXPECT_THAT(errorOf("strict: true\nstrict: false"), HasSubstr("twice"));
  EXPECT_THAT(errorOf("strict: maybe"), HasSubstr("true or false"));
  EXPECT_THAT(errorOf("multiprocessor: {thread: 1}"), HasSubstr("did you mean 'threads'?"));
  EXPECT_THAT(errorOf("multiprocessor: {shared-bytes: 48K}"), HasSubstr("positive whole number"));
  EXPECT_THAT(errorOf("version: 2"), HasSubstr("version 1"));
  EXPECT_THAT(errorOf("checks = omp-*"), HasSubstr("key: value"));
  EXPECT_THAT(errorOf("flags: [a"), StartsWith("/p/.parcheck:1: "));
}

TEST(Settings, ExcludesMatchWholeComponents) {
  const Settings settings = parsed("excludes: [vendor/, '*.gen.c', src/old, '**/tests/slow', /top.c]");
  for (const char* file : {"/p/vendor/a.c", "/p/x/vendor/y/a.c", "/p/x/a.gen.c", "/p/src/old/a.c",
                           "/p/tests/slow/a.c", "/p/top.c"})
    EXPECT_TRUE(settings.excluded(file)) << file;
  for (const char* file :
       {"/p/vendors/a.c", "/p/myvendor/a.c", "/p/x/src/old/a.c", "/p/src/older.c", "/p/x/top.c"})
    EXPECT_FALSE(settings.excluded(file)) << file;
}

TEST(Settings, TheNearestFileAppliesUnderTheCommandLine) {
  test::Scratch scratch;
  scratch.write(".parcheck", "\xEF\xBB\xBF# caf\xE9\r\nchecks: -omp-*\r\nflags: -DTOP\r\n");
  scratch.write("lib/.parcheck", "checks: -cuda-*");
  SettingsFinder finder({.checks = RuleGlobs("omp-data-race")});
  const Settings& top = llvm::cantFail(finder.find(scratch.path("a/b/c.c")));
  EXPECT_THAT(top.flags, ElementsAre("-DTOP"));
  EXPECT_FALSE(top.checks.contains("omp-stride-hazard"));
  EXPECT_TRUE(top.checks.contains("omp-data-race") && top.checks.contains("cuda-data-race"));
  const Settings& library = llvm::cantFail(finder.find(scratch.path("lib/c.c")));
  EXPECT_TRUE(library.checks.contains("omp-stride-hazard"));
  EXPECT_FALSE(library.checks.contains("cuda-data-race"));
}

TEST(Settings, AnyTextGivesSettingsOrAnErrorWithItsPlace) {
  constexpr std::array pieces{"checks", "severities", "flags", "strict", ": ",    ":\n  ", "\n", "- ", "[",
                              "]",      "{",          "}",     ",",      "omp-*", "error", "'",  "\"", "*",
                              "&a ",    "? ",         "|",     "---\n",  "\t",    "#",     "!",  "%"};
  for (unsigned seed = 0; seed < 20000; ++seed) {
    std::mt19937 random(seed);
    std::string text;
    for (unsigned count = random() % 12; count > 0; --count) text += pieces.at(random() % pieces.size());
    const std::string error = errorOf(text);
    ASSERT_TRUE(error.empty() || error.starts_with("/p/.parcheck:")) << text;
  }
}

} // namespace
} // namespace parcheck::report
