// The solver's proofs and values, by example, and against enumeration.
#include "solve/ranges.h"
#include "solve/solver.h"
#include "support/random_terms.h"
#include "support/seeds.h"

#include <gtest/gtest.h>

#include <algorithm>

namespace parcheck::solve {
namespace {

using namespace model;
using test::RandomTerms;
using test::Sample;
using test::seeds;

class Solving : public testing::Test {
protected:
  Term size(const char* name) { return terms.symbol(name, Role::Input, Range::ofWidth(32, true)); }
  Term counter(const char* name) { return terms.symbol(name, Role::Counter, {0, Int{1} << 62}); }

  Terms terms;
  Solver solver;
  const Term n = size("n");
  const Term m = size("m");
  const Term i = counter("i");
  const Term j = counter("j");
  const Term k = counter("k");
  const Term l = counter("l");
};

TEST_F(Solving, IntegersLeaveGaps) {
  EXPECT_TRUE(solver.solve({eq(i * 3 + j * 5, 7)}).impossible());
  const Solution solution = solver.solve({eq(i * 3 + j * 5, 8)});
  ASSERT_TRUE(solution.possible());
  EXPECT_TRUE(solution.values(i) == 1 && solution.values(j) == 1);
}

TEST_F(Solving, RowsOfAnyLengthAreApart) {
  const Term meet = eq(i * m + j, k * m + l) & ne(i, k);
  EXPECT_TRUE(solver.solve({meet, lt(j, m), lt(l, m)}).impossible());
  const Solution overlong = solver.solve({meet, le(j, m), le(l, m), ge(m, 2)});
  ASSERT_TRUE(overlong.possible());
  const Valuation& at = overlong.values;
  EXPECT_TRUE(at(i) * at(m) + at(j) == at(k) * at(m) + at(l) && at(i) != at(k));
}

TEST_F(Solving, BoundsKeepAnElementInsideItsArray) {
  Ranges ranges({{lt(i, n), 0}, {lt(j, m), 0}, {le(k, j), 0}});
  EXPECT_TRUE(ranges.implies(lt((i * m + j) * m + k, n * m * m)));
  EXPECT_FALSE(ranges.implies(lt((i * m + j) * m + k + 1, n * m * m)));
}

TEST_F(Solving, DigitsInAnotherOrderStillGiveTheirNumber) {
  const Term c = size("c");
  const auto permuted = [&](Term number, Term rows) {
    return (mod(number, c) * m + mod(div(number, c), m)) * rows + div(number, m * c);
  };
  const Term inside = lt(i, n * m * c) & lt(j, n * m * c) & ge(n, 1) & ge(m, 1) & ge(c, 1);
  EXPECT_TRUE(solver.solve({eq(permuted(i, n), permuted(j, n)), ne(i, j), inside}).impossible());
  EXPECT_TRUE(solver.solve({eq(permuted(i, m), permuted(j, m)), ne(i, j), inside}).possible());
}

TEST_F(Solving, EqualArgumentsGiveEqualResults) {
  const unsigned f = terms.function({.name = "f"});
  EXPECT_TRUE(solver.solve({le(i, j), le(j, i), ne(terms.apply(f, i), terms.apply(f, j))}).impossible());
  EXPECT_TRUE(solver.solve({lt(i, j), gt(terms.apply(f, i), terms.apply(f, j))}).possible());
  const unsigned rising = terms.function({.name = "rising", .meaning = Meaning::Monotone});
  EXPECT_TRUE(solver.solve({lt(i, j), gt(terms.apply(rising, i), terms.apply(rising, j))}).impossible());
}

TEST_F(Solving, AChoiceOfConstantsFollowsItsCondition) {
  const Term chosen = ite(lt(n, m), n.of(3), n.of(8));
  EXPECT_TRUE(solver.solve({eq(i, chosen), lt(n, m), ne(i, 3)}).impossible());
  EXPECT_TRUE(solver.solve({eq(i, chosen), eq(i, 5)}).impossible());
}

TEST_F(Solving, AMaskOfManyRunsRepeatsItsValues) {
  const auto masked = [&](Term index) { return bitwise(Meaning::BitAnd, index + m, m.of(21)); };
  EXPECT_FALSE(solver.solve({eq(masked(i), masked(j)), ne(i, j), lt(i, m), lt(j, m)}).impossible());
}

TEST_F(Solving, TheSmallestWitnessHasPositiveSizes) {
  const TermList conditions{eq(i, j + 3), lt(i, n)};
  const Valuation at = solver.smallest(conditions, {n, i, j}, solver.solve(conditions).values);
  EXPECT_TRUE(at(n) == 4 && at(i) == 3 && at(j) == 0);
}

TEST_F(Solving, AnEmptyBudgetGivesNoAnswer) {
  solver.setBudget(0);
  EXPECT_EQ(solver.solve({eq(i * m + j, k * m + l), ne(i, k), lt(j, m), lt(l, m)}).answer, Answer::Unknown);
  EXPECT_TRUE(solver.exhausted());
}

struct Tally {
  unsigned yes = 0;
  unsigned no = 0;
  unsigned unknown = 0;
};

testing::AssertionResult matchesEnumeration(RandomTerms& random, llvm::ArrayRef<Sample> samples,
                                            Tally& tally) {
  TermList conditions;
  std::string text;
  for (const Sample& sample : samples) {
    conditions.push_back(sample.term);
    text += sample.text + "\n  = " + toString(sample.term) + "\n";
  }
  std::vector<RandomTerms::Point> solutions;
  for (std::size_t index = 0; index < random.points().size(); ++index)
    if (std::ranges::all_of(samples, [&](const Sample& sample) { return sample.values[index] != 0; }))
      solutions.push_back(random.points()[index]);

  Solver solver;
  const Solution solution = solver.solve(conditions);
  ++(solution.possible() ? tally.yes : solution.impossible() ? tally.no : tally.unknown);
  if (solution.impossible() && !solutions.empty())
    return testing::AssertionFailure() << text << "has a solution";
  if (!solution.possible()) return testing::AssertionSuccess();
  const auto& [x, y, z] = random.symbols();
  for (const Valuation& at :
       {solution.values, solver.smallest(conditions, {y.term, z.term}, solution.values)})
    if (std::ranges::count(solutions, RandomTerms::Point{at(x.term), at(y.term), at(z.term)}) == 0)
      return testing::AssertionFailure() << text << "does not hold at " << toString(at(x.term)) << ", "
                                         << toString(at(y.term)) << ", " << toString(at(z.term));
  return testing::AssertionSuccess();
}

void expectMostlyDecided(Tally tally) {
  const unsigned all = tally.yes + tally.no + tally.unknown;
  EXPECT_GT(tally.yes, all / 10);
  EXPECT_GT(tally.no, all / 10);
  EXPECT_LT(tally.unknown, all / 50);
}

TEST(SolverProperty, AnyConditionsMatchEnumeration) {
  Tally tally;
  for (unsigned seed = 0; seed < seeds(2000); ++seed) {
    RandomTerms random(seed);
    std::vector<Sample> samples(random.between(1, 3));
    for (Sample& sample : samples) sample = random.condition(random.between(1, 3));
    ASSERT_TRUE(matchesEnumeration(random, samples, tally)) << "seed " << seed;
  }
  expectMostlyDecided(tally);
}

/// A constraint with large coefficients that passes close by one of the points.
Sample nearlyTight(RandomTerms& random) {
  const int near = random.between(0, static_cast<int>(random.points().size()) - 1);
  Sample row{random.pool().constant(0), std::vector<Int>(random.points().size())};
  for (const Sample& symbol : random.symbols()) {
    const Int factor = random.between(-12, 12);
    row.term = row.term + (symbol.term - symbol.values[near]) * factor;
    for (std::size_t index = 0; index < row.values.size(); ++index)
      row.values[index] += (symbol.values[index] - symbol.values[near]) * factor;
  }
  const int shift = random.between(-2, 2);
  const bool equality = random.between(0, 3) == 0;
  for (Int& value : row.values) value = equality ? value == shift : value >= shift;
  row.term = equality ? eq(row.term, shift) : ge(row.term, shift);
  return row;
}

TEST(SolverProperty, LinearSystemsMatchEnumeration) {
  Tally tally;
  for (unsigned seed = 0; seed < seeds(2000); ++seed) {
    RandomTerms random(seed);
    std::vector<Sample> samples(random.between(2, 5));
    for (Sample& sample : samples) sample = nearlyTight(random);
    ASSERT_TRUE(matchesEnumeration(random, samples, tally)) << "seed " << seed;
  }
  expectMostlyDecided(tally);
}

} // namespace
} // namespace parcheck::solve
