// Checks every program under testcases/ with the built parcheck, against the comments that it carries.
#include "support/run.h"
#include "support/scratch.h"
#include "testcases/expectations.h"

#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace parcheck::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr const char* folder = PARCHECK_SOURCE_DIR "/testcases";

std::vector<std::string> programs() {
  std::vector<std::string> found;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder, absent))
    if (llvm::is_contained({".c", ".cc", ".cpp", ".cu"}, entry.path().extension().string()))
      found.push_back(entry.path().lexically_relative(folder));
  std::ranges::sort(found);
  return found;
}

class Testcase : public testing::TestWithParam<std::string> {};

TEST_P(Testcase, MeetsItsComments) {
  const fs::path file = fs::path(folder) / GetParam();
  const Expectations expected = readExpectations(readFile(file));
  std::vector<std::string> arguments = expected.options;
  arguments.insert(arguments.end(), {"--format=json", file.filename(), "--"});
  llvm::append_range(arguments, expected.flags);
  const Outcome run = runParcheck(arguments, file.parent_path());
  if (lacksSycl(run)) GTEST_SKIP() << noSycl;
  ASSERT_TRUE(run.status == 0 || run.status == 1) << run;
  for (const std::string& difference : differences(expected, file.filename().string(), run.out))
    ADD_FAILURE() << "testcases/" << GetParam() << ": " << difference;
}

INSTANTIATE_TEST_SUITE_P(, Testcase, testing::ValuesIn(programs()), [](const auto& info) {
  std::string name = info.param;
  std::ranges::replace_if(name, std::not_fn(llvm::isAlnum), '_');
  return name;
});
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(Testcase);

std::vector<std::string> against(llvm::StringRef source) {
  return differences(readExpectations(source), "a.c", R"({
    "findings": [{"file": "a.c", "line": 2, "severity": "error", "rule": "r", "message": "clash",
                  "related": [{"message": "with n = 2"}]}],
    "regions": [{"file": "a.c", "line": 1, "verdict": "unsafe", "reasons": []}]})");
}

TEST(Expectations, MatchTheMessageOrANote) {
  EXPECT_THAT(against("// verdict: unsafe\nx; // expect: error r: clash"), IsEmpty());
  EXPECT_THAT(against("\nx; // expect: error r: n = 2"), IsEmpty());
}

TEST(Expectations, DifferInLineSeverityTextOrVerdict) {
  const auto mismatch = ElementsAre(HasSubstr("unexpected"), HasSubstr("missing"));
  EXPECT_THAT(against("// expect: error r"), mismatch);
  EXPECT_THAT(against("\n// expect: warning r"), mismatch);
  EXPECT_THAT(against("\n// expect: error r: n = 3"), mismatch);
  EXPECT_THAT(against("// verdict: safe\n// expect: error r"), ElementsAre(HasSubstr("verdict is unsafe")));
  EXPECT_THAT(against("\n// expect: error r // verdict: safe"), ElementsAre(HasSubstr("no region")));
}

TEST(Expectations, NoCommentsMeanProved) {
  EXPECT_THAT(against(""), ElementsAre(HasSubstr("unexpected"), HasSubstr("verdict is unsafe")));
  EXPECT_THAT(differences({}, "a.c", R"({"findings": [], "regions": []})"),
              ElementsAre("no region was checked"));
}

} // namespace
} // namespace parcheck::test
