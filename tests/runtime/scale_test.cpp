#include "runtime/scale/measure.h"
#include "support/run.h"
#include "support/scratch.h"

#include <gmock/gmock.h>

#include <random>

namespace parcheck::runtime {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;

Scaling fit(llvm::StringRef times, unsigned cores = 0) {
  return llvm::cantFail(fitAmdahl(llvm::cantFail(parseTimings(times)), cores));
}

TEST(Scale, GivesTheTextbookAnswer) {
  const test::Outcome run = test::runParcheck({"scale", "--times", "1:180,2:100", "--predict", "100"});
  EXPECT_EQ(run.status, 0) << run;
  EXPECT_THAT(run.out, AllOf(HasSubstr("Serial fraction: 11.1%"),
                             HasSubstr("Predicted on 100 cores: 21.6 s, a speed-up of 8.33."),
                             HasSubstr("Ceiling: a speed-up of 9.00"), HasSubstr("90%  measured"),
                             HasSubstr("without testing it")));
}

TEST(Scale, RecoversAnyLawFromNoisyTimings) {
  std::mt19937 random(11); // NOLINT(bugprone-random-generator-seed)
  const auto between = [&](double low, double high) {
    return std::uniform_real_distribution(low, high)(random);
  };
  for (int trial = 0; trial < 200; ++trial) {
    const double serial = between(0, 0.8);
    const double total = between(0.1, 1000);
    std::vector<Timings> timings;
    for (const unsigned threads : risingCounts(4 + random() % 60))
      timings.push_back({threads, {total * (serial + (1 - serial) / threads) * between(0.99, 1.01)}});
    const Scaling scaling = llvm::cantFail(fitAmdahl(timings, 0));
    EXPECT_NEAR(scaling.serialFraction(), serial, 0.02);
    EXPECT_TRUE(scaling.fits) << testing::PrintToString(scaling.cautions);
  }
}

TEST(Scale, SaysWhenTheLawDoesNotHold) {
  EXPECT_THAT(fit("1:100,2:55,4:40,8:60").cautions,
              Contains(HasSubstr("the time rises from 4 to 8 threads")));
  EXPECT_THAT(fit("1:100,2:30").cautions, Contains(HasSubstr("gain more than their number")));
  EXPECT_THAT(fit("1:100,2:50,4:25,8:24,16:24").cautions, Contains(HasSubstr("the best fit is")));
  EXPECT_THAT(fit("1:100,2:101,4:100").cautions, Contains(HasSubstr("threads hardly help")));
  EXPECT_THAT(fit("1:100,1:150,2:60").cautions, Contains(HasSubstr("the machine may be busy")));
  EXPECT_FALSE(fit("1:100,2:30").ceiling());
}

TEST(Scale, LeavesOutCountsBeyondTheCores) {
  const Scaling scaling = fit("1:180,2:100,4:130", 2);
  EXPECT_NEAR(scaling.seconds(100), 21.6, 1e-9);
  EXPECT_THAT(scaling.cautions, Contains(HasSubstr("has 2 cores, too few")));
}

TEST(Scale, RefusesBadInput) {
  for (const auto& [words, cause] : std::vector<std::pair<std::vector<std::string>, std::string>>{
           {{"scale"}, "name a program"},
           {{"scale", "--times=1:5,2:nan"}, "not '2:nan'"},
           {{"scale", "--times=0:5,2:1"}, "not '0:5'"},
           {{"scale", "--times=2:5,2:4"}, "two thread counts"},
           {{"scale", "--times=1:5,2:4", "--predict=0"}, "above 0"},
           {{"scale", "--threads=1,100000", "--", "true"}, "within this machine's cores"}}) {
    const test::Outcome run = test::runParcheck(words);
    EXPECT_EQ(run.status, 2);
    EXPECT_THAT(run.err, HasSubstr(cause));
  }
}

TEST(Scale, RunsAProgramAtEachCountInTurn) {
  if (usableCores() < 2) GTEST_SKIP() << "there is one core";
  const test::Scratch scratch;
  const test::Outcome run = test::runParcheck({"scale", "--threads=2,1", "--repeats=2", "--format=html", "--",
                                               "sh", "-c", "echo $OMP_NUM_THREADS/{threads} >>log # <b>"},
                                              scratch.path());
  EXPECT_EQ(scratch.read("log"), "1/1\n2/2\n1/1\n2/2\n");
  EXPECT_THAT(run.out, AllOf(HasSubstr("<svg"), HasSubstr("# &lt;b&gt;")));
  EXPECT_THAT(test::runParcheck({"scale", "--", "sh", "-c", "echo no input >&2; exit 3"}).err,
              HasSubstr("'sh' exited with status 3: no input"));
}

} // namespace
} // namespace parcheck::runtime
