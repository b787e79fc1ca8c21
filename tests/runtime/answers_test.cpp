#include "runtime/answers.h"

#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <random>

namespace parcheck::runtime {
namespace {

bool differ(const std::string& serial, const std::string& parallel) {
  return compareAnswers(serial, parallel).has_value();
}

TEST(Answers, OverlooksWhatACorrectProgramMayChange) {
  EXPECT_FALSE(differ("sum = 1.0000001", "sum = 0.9999999"));
  EXPECT_FALSE(differ("0.12", "0.13"));
  EXPECT_FALSE(differ("found 4 in 0.5 s, 80 a second", "found 4 in 0.1 s, 400 a second"));
  EXPECT_FALSE(differ("1e-17 nan", "-3e-16 nan"));
  EXPECT_FALSE(differ("took 0.5 s\nTime: 3", "took 0.1 s\nTime: 1"));
  EXPECT_FALSE(differ("thread 0\n", "thread 1\nthread 0\n"));
  EXPECT_FALSE(compareAnswers({"seed 1\n7", "seed 2\n7"}, "seed 3\n7"));
}

TEST(Answers, NoticesARealDifference) {
  EXPECT_TRUE(differ("100000", "100001"));
  EXPECT_TRUE(differ("1.5", "-nan"));
  EXPECT_TRUE(differ("sum = 4, time = 0.1", "sum = 5, time = 0.1"));
  EXPECT_TRUE(differ("0.0102", "1.43815e+308"));
  EXPECT_TRUE(differ("info: PASS", "info: FAIL"));
  EXPECT_EQ(compareAnswers({"seed 1\nsum 7", "seed 2\nsum 7"}, "seed 3\nsum 8")->parallel, "sum 8");
}

TEST(Answers, OrderAndRoundingNeverMatterAndOneWrongValueAlwaysDoes) {
  std::mt19937 random(7); // NOLINT(bugprone-random-generator-seed)
  for (int trial = 0; trial < 100; ++trial) {
    std::vector<double> values(1 + random() % 8);
    for (double& value : values) value = std::uniform_real_distribution(1.0, 1e6)(random);
    const auto print = [&](double scale) {
      std::vector<std::string> lines;
      lines.reserve(values.size());
      for (const auto [index, value] : llvm::enumerate(values))
        lines.push_back(llvm::formatv("x[{0}] = {1:E9}", index, value * scale));
      std::ranges::shuffle(lines, random);
      return llvm::join(lines, "\n");
    };
    const std::string serial = print(1);
    EXPECT_FALSE(differ(serial, print(1 + 1e-6))) << serial;
    values[random() % values.size()] *= 1.01;
    EXPECT_TRUE(differ(serial, print(1))) << serial;
  }
}

TEST(Answers, CountsRunsByTheLineThatDiffers) {
  const auto answers =
      histogram({{1, "sum 9\ndone"}, {4, "sum 7\ndone"}, {2, "sum 9\ndone"}, {4, "sum 7\ndone"}});
  ASSERT_EQ(answers.size(), 3U);
  EXPECT_EQ(answers[1].text, "sum 9");
  EXPECT_THAT(answers[2], testing::FieldsAre(4, "sum 7", 2));
}

} // namespace
} // namespace parcheck::runtime
