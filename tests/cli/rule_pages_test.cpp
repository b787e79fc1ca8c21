// Every rule has a page, `explain` prints it, and its two examples are what they claim to be.
#include "model/rules.h"
#include "support/run.h"
#include "support/scratch.h"

#include <gmock/gmock.h>
#include <llvm/ADT/StringRef.h>

#include <algorithm>
#include <set>

namespace parcheck::test {
namespace {

using testing::HasSubstr;

constexpr const char* folder = PARCHECK_SOURCE_DIR "/docs/rules/";

/// A rule without a page fails, and so does a page without a rule.
std::set<std::string> rulesAndPages() {
  std::set<std::string> names(model::ruleNames().begin(), model::ruleNames().end());
  for (const auto& entry : std::filesystem::directory_iterator(folder)) names.insert(entry.path().stem());
  return names;
}

class RulePage : public testing::TestWithParam<std::string> {
protected:
  /// Checks the first block of code under a heading, with the option that its first line may give.
  Outcome checkExample(const std::string& heading) {
    const auto [language, code] = llvm::StringRef(page)
                                      .split("\n## " + heading + "\n")
                                      .second.split("```")
                                      .second.split("```")
                                      .first.split('\n');
    const std::string file =
        scratch.write(heading + "." + (language == "cuda" ? "cu" : language.str()), code.str());
    std::vector<std::string> arguments{"--verdicts", "--checks=" + GetParam(), file};
    if (llvm::StringRef first = code.split('\n').first; first.consume_front("// options: "))
      arguments.push_back(first.str());
    return runParcheck(arguments, scratch.path());
  }

  Scratch scratch;
  std::string page = readFile(folder + GetParam() + ".md");
  std::string tag = "[" + GetParam() + "]\n";
};

TEST_P(RulePage, IsWhatExplainPrints) {
  EXPECT_THAT(page, testing::StartsWith("# " + GetParam() + "\n\n"));
  EXPECT_EQ(runParcheck({"explain", GetParam()}).out, page);
}

TEST_P(RulePage, TheWrongExampleBreaksTheRule) {
  const Outcome wrong = checkExample("Wrong");
  if (lacksSycl(wrong)) GTEST_SKIP() << noSycl;
  EXPECT_THAT(wrong.out, HasSubstr(tag)) << wrong.err;
}

TEST_P(RulePage, TheRightExampleIsProved) {
  const Outcome right = checkExample("Right");
  if (lacksSycl(right)) GTEST_SKIP() << noSycl;
  EXPECT_EQ(right.status, 0) << right;
  EXPECT_THAT(right.out, testing::AllOf(HasSubstr("No findings."), HasSubstr(": safe"),
                                        HasSubstr("0 unsafe, 0 unknown.")));
}

INSTANTIATE_TEST_SUITE_P(, RulePage, testing::ValuesIn(rulesAndPages()), [](const auto& info) {
  std::string name = info.param;
  std::ranges::replace(name, '-', '_');
  return name;
});

} // namespace
} // namespace parcheck::test
