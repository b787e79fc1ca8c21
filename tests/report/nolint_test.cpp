#include "report/nolint.h"

#include <gmock/gmock.h>

#include <array>
#include <random>
#include <set>

namespace parcheck::report {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

std::set<unsigned> silenced(const std::string& source, const std::string& rule = "omp-data-race") {
  const SourceText text(source);
  std::set<unsigned> lines;
  for (const Nolint& comment : findNolints("a.c", text))
    for (unsigned line = 1; line <= text.lineCount(); ++line)
      if (comment.closed && comment.reaches({.rule = rule, .location = {.line = line}})) lines.insert(line);
  return lines;
}

TEST(Nolint, EachFormReachesItsLines) {
  EXPECT_THAT(silenced("a\nb // NOLINT\nc"), ElementsAre(2));
  EXPECT_THAT(silenced("/* NOLINTNEXTLINE(omp-*): why */\nb\nc"), ElementsAre(2));
  EXPECT_THAT(silenced("a\n// NOLINTBEGIN(x, omp-*)\nb\n// NOLINTEND(x,omp-*)\nc"), ElementsAre(2, 3, 4));
}

TEST(Nolint, OtherRulesAndBrokenCommentsSuppressNothing) {
  for (const char* source : {"// NOLINT(cuda-*)", "// NOLINT()", "// NOLINT(omp-*,-omp-data-race)",
                             "// NOLINT(omp-data-race", "// NOLINTING", "MY_NOLINT", "// NOLINT(omp-data)",
                             "// NOLINTBEGIN\na", "// NOLINTEND", "// NOLINTBEGIN(omp-*)\na\n// NOLINTEND"})
    EXPECT_THAT(silenced(source), IsEmpty()) << source;
}

TEST(Nolint, GeneratedFilesSilenceWhatTheirCommentsSay) {
  constexpr std::array<std::pair<const char*, bool>, 6> lists{{{"", true},
                                                               {"(*)", true},
                                                               {"(omp-data-race)", true},
                                                               {"( a , *-race )", true},
                                                               {"(cuda-*)", false},
                                                               {"(*,-omp-*)", false}}};
  for (unsigned seed = 0; seed < 500; ++seed) {
    std::mt19937 random(seed);
    std::string source;
    std::set<unsigned> expected;
    std::vector<std::pair<std::size_t, unsigned>> open;
    constexpr unsigned lines = 20;
    const char* ending = std::array{"\n", "\r\n", "\r"}.at(random() % 3);
    for (unsigned line = 1; line <= lines; ++line) {
      const std::size_t choice = random() % lists.size();
      const auto [list, applies] = lists.at(choice);
      source += "x++; // \xE9 ";
      const unsigned form = random() % 8;
      if (form < 2) {
        source += std::string(form == 0 ? "NOLINT" : "NOLINTNEXTLINE") + list;
        if (applies && line + form <= lines) expected.insert(line + form);
      } else if (form == 2 && line < lines / 2) {
        source += std::string("NOLINTBEGIN") + list;
        open.emplace_back(choice, line);
      } else if (form < 5 && !open.empty()) {
        const auto [opened, first] = open.back();
        open.pop_back();
        source += std::string("NOLINTEND") + lists.at(opened).first;
        for (unsigned inside = first; lists.at(opened).second && inside <= line; ++inside)
          expected.insert(inside);
      }
      source += ending;
    }
    ASSERT_EQ(silenced(source), expected) << "seed " << seed << "\n" << source;
  }
}

TEST(Nolint, AnyBytesGiveCommentsThatLieInTheFile) {
  constexpr std::array pieces{"NOLINT", "NOLINT", "NEXTLINE", "BEGIN", "END", "(",  ")",  "*",
                              "-",      ",",      "[",        "\\",    " ",   "\n", "\r", "\xFF"};
  for (unsigned seed = 0; seed < 5000; ++seed) {
    std::mt19937 random(seed);
    std::string source;
    for (unsigned count = random() % 30; count > 0; --count)
      source += random() % 20 == 0 ? std::string(1, static_cast<char>(random()))
                                   : pieces.at(random() % pieces.size());
    const SourceText text(source);
    for (const Nolint& comment : findNolints("a.c", text)) {
      const model::Location& at = comment.location;
      ASSERT_TRUE(text.line(at.line).substr(at.column - 1).starts_with("NOLINT")) << "seed " << seed;
      ASSERT_LE(at.column - 1 + at.length, text.line(at.line).size()) << "seed " << seed;
      ASSERT_LE(comment.firstLine, comment.lastLine) << "seed " << seed;
    }
    ASSERT_LE(silenced(source).size(), text.lineCount());
  }
}

} // namespace
} // namespace parcheck::report
