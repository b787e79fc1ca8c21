#include "rewrite/diff.h"
#include "rewrite/replace_file.h"
#include "support/run.h"
#include "support/scratch.h"

#include <gmock/gmock.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/JSON.h>

#include <array>
#include <random>

namespace parcheck::rewrite {
namespace {

namespace fs = std::filesystem;

/// A text of a few kinds of line, and the same with some lines changed, added or dropped.
std::pair<std::string, std::string> versions(unsigned seed) {
  constexpr std::array lines{"a\n", "b\r\n", "é\n", "è\n", "ĩ\n", "\n", "-- c\n"};
  std::mt19937 random(seed);
  std::string before = "start\n";
  std::string after = "start\n";
  for (unsigned count = random() % 40; count > 0; --count) {
    const char* line = lines.at(random() % lines.size());
    before += line;
    if (random() % 12 == 0) after += lines.at(random() % lines.size());
    if (random() % 12 != 0) after += line;
  }
  return {before + (random() % 4 == 0 ? "end" : ""), after + (random() % 4 == 0 ? "end" : "")};
}

TEST(Diff, EditsTurnOneTextIntoTheOther) {
  for (unsigned seed = 0; seed < 2000; ++seed) {
    auto [text, after] = versions(seed);
    const std::vector<model::Edit> edits = editsBetween("a", text, after);
    for (const model::Edit& edit : llvm::reverse(edits)) {
      ASSERT_TRUE(llvm::json::isUTF8(edit.text)) << "seed " << seed;
      text.replace(edit.offset, edit.length, edit.text);
    }
    ASSERT_EQ(text, after) << "seed " << seed;
  }
}

TEST(Diff, GitAppliesThePatch) {
  constexpr unsigned files = 100;
  test::Scratch scratch;
  const auto name = [](unsigned seed) { return "my src/" + std::to_string(seed); };
  std::string patch;
  for (unsigned seed = 0; seed < files; ++seed) {
    const auto [before, after] = versions(seed);
    scratch.write(name(seed), before);
    patch += unifiedDiff(name(seed), before, after);
  }
  const test::Outcome git = test::runProgram({"git", "apply", scratch.write("patch", patch)}, scratch.path());
  ASSERT_EQ(git.status, 0) << git;
  for (unsigned seed = 0; seed < files; ++seed) EXPECT_EQ(scratch.read(name(seed)), versions(seed).second);
}

TEST(ReplaceFile, KeepsPermissionsAndRefusesWhatIsNotOursToChange) {
  test::Scratch scratch;
  const std::string file = scratch.write("a.c", "old");
  const fs::perms mode = fs::perms::owner_all | fs::perms::group_read;
  fs::permissions(file, mode);
  EXPECT_EQ(llvm::toString(replaceFile(file, "old", "new")), "");
  EXPECT_EQ(fs::status(file).permissions(), mode);
  EXPECT_THAT(llvm::toString(replaceFile(file, "old", "newer")), testing::HasSubstr("changed"));
  fs::permissions(file, fs::perms::owner_read);
  EXPECT_THAT(llvm::toString(replaceFile(file, "new", "newer")), testing::HasSubstr("read-only"));
  EXPECT_EQ(scratch.read("a.c"), "new");
  EXPECT_EQ(std::distance(fs::directory_iterator(scratch.path()), {}), 1);
}

} // namespace
} // namespace parcheck::rewrite
