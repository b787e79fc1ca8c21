// The normal forms of terms, by example, and against plain arithmetic at every point of a small space.
#include "support/random_terms.h"
#include "support/seeds.h"

#include <gtest/gtest.h>

namespace parcheck::model {

// NOLINTNEXTLINE(misc-use-internal-linkage): GoogleTest finds it by the argument's namespace.
void PrintTo(Term term, std::ostream* stream) { *stream << (term ? toString(term) : "null"); }

namespace {

using test::RandomTerms;
using test::Sample;
using test::seeds;

class Algebra : public testing::Test {
protected:
  Term c(Int value) { return terms.constant(value); }
  Term bounded(const char* name, Range range) {
    return terms.symbol(name, Role::Instance, range, Sort::Integer, false);
  }

  Terms terms;
  const Term n = terms.symbol("n", Role::Input, Range::ofWidth(32, true));
  const Term m = terms.symbol("m", Role::Input, Range::ofWidth(32, true));
  const Term lane = bounded("lane", {0, 31});
};

TEST_F(Algebra, EqualPolynomialsAreOneTerm) {
  EXPECT_EQ((n + m) * (n - m), n * n - m * m);
  EXPECT_EQ(n + m - n, m);
  EXPECT_EQ((n * m + 3) * 0, c(0));
  EXPECT_EQ(cofactor(n * m * 4 + n * 2 + m + 1, n), m * 4 + 2);
  EXPECT_TRUE(stride(n * 12 + m * 8 + 3) == 4);
}

TEST_F(Algebra, HugeProductsBecomeApproximations) {
  Term power = n + m + lane + 1;
  for (int round = 0; round < 6; ++round) power = power * power;
  EXPECT_TRUE(power.has(Approximate));
  EXPECT_TRUE((n * (Int{1} << 60) * (Int{1} << 60)).has(Approximate));
}

TEST_F(Algebra, DivisionTakesOutWhatItDivides) {
  EXPECT_EQ(div(n * 32 + lane, c(32)), n);
  EXPECT_EQ(mod(n * 32 + lane, c(32)), lane);
  EXPECT_EQ(div(div(n, c(4)), c(8)), div(n, c(32)));
  EXPECT_EQ(quotient(c(-7), c(2)), c(-3));
  EXPECT_EQ(remainder(c(-7), c(2)), c(-1));
  EXPECT_EQ(bitwise(Meaning::BitAnd, n, c(7)), mod(n, c(8)));
}

TEST_F(Algebra, OnlyWhatCanLeaveItsTypeWraps) {
  EXPECT_EQ(wrap(lane + 1, 8, false), lane + 1);
  EXPECT_EQ(wrap(lane + 256, 8, false), lane);
  EXPECT_EQ(wrap(c(-1), 32, false), c(0xFFFFFFFF));
  EXPECT_TRUE(wrap(lane - 1, 32, false).is(Kind::Wrap));
  EXPECT_EQ(wrap(wrap(lane - 1, 32, false), 32, true), lane - 1);
}

TEST_F(Algebra, SizesOutOfViewWrapOnlyBelowZeroOrInNarrowTypes) {
  EXPECT_EQ(wrap(n * m, 32, true), n * m);
  EXPECT_EQ(Substitution(n, c(0))(wrap(n - 1, 32, false)), c(0xFFFFFFFF));
  EXPECT_EQ(Substitution(n, c(300))(wrap(n, 8, false)), c(44));
}

TEST_F(Algebra, RangesDecideComparisons) {
  EXPECT_TRUE(lt(lane, c(32)).isTrue());
  EXPECT_TRUE(eq(n * 2, m * 4 + 1).isFalse());
  EXPECT_EQ(ge(n * 2, 3), ge(n, 2));
  EXPECT_EQ(eq(n, m), eq(m, n));
  EXPECT_TRUE((lt(n, m) & ~lt(n, m)).isFalse());
  EXPECT_TRUE(assuming(ge(n, 0), ge(n, 5) & lt(m, n)).isTrue());
}

TEST_F(Algebra, TwinsReplaceOnlyNewerSymbols) {
  const std::uint32_t age = terms.age();
  const Term i = terms.symbol("i", Role::Counter);
  Substitution second;
  second.twinSince(age);
  EXPECT_EQ(second(i * n + m), terms.twin(i) * n + m);
  EXPECT_EQ(symbolsSince(i * n + m, age), TermList{i});
  EXPECT_TRUE(mentions(div(i + n, c(3)), i));
  EXPECT_FALSE(mentions(div(i + n, c(3)), m));
}

TEST_F(Algebra, AChosenPointerHasBothTargets) {
  const Term a = terms.symbol("a", Role::Object, {0, Int{1} << 47}, Sort::Pointer);
  const Term b = terms.symbol("b", Role::Object, {0, Int{1} << 47}, Sort::Pointer);
  const auto found = targets(ite(lt(n, m), a + 4, b) + lane * 8);
  ASSERT_EQ(found.size(), 2U);
  EXPECT_EQ((TermList{found[0].condition, found[0].object, found[0].offset}),
            (TermList{lt(n, m), a, lane * 8 + 4}));
  EXPECT_EQ((TermList{found[1].condition, found[1].object, found[1].offset}),
            (TermList{ge(n, m), b, lane * 8}));
}

/// That `term` has the sample's value wherever `where` holds.
testing::AssertionResult agrees(const RandomTerms& random, Term term, const Sample& sample,
                                const Sample* where = nullptr) {
  for (std::size_t index = 0; index < random.points().size(); ++index) {
    const RandomTerms::Point& point = random.points()[index];
    const Int expected = sample.values[index];
    if (where && where->values[index] == 0) continue;
    if (const Int value = random.evaluate(term, point);
        value != expected || !Range{value, value}.within(term->range))
      return testing::AssertionFailure()
             << sample.text << "\nbecame " << toString(term) << " in " << toString(term->range.low) << ".."
             << toString(term->range.high) << "\nwhich is " << toString(value) << " and not "
             << toString(expected) << " at " << toString(point[0]) << ", " << toString(point[1]) << ", "
             << toString(point[2]);
  }
  return testing::AssertionSuccess();
}

TEST(AlgebraProperty, NormalFormsKeepTheirValueAndStayInTheirRange) {
  for (unsigned seed = 0; seed < seeds(1500); ++seed) {
    RandomTerms random(seed);
    const int depth = random.between(1, 4);
    const Sample sample = seed % 3 == 0 ? random.condition(depth - 1) : random.integer(depth);
    ASSERT_TRUE(agrees(random, sample.term, sample)) << "seed " << seed;
  }
}

TEST(AlgebraProperty, PuttingInValuesGivesTheConstant) {
  for (unsigned seed = 0; seed < seeds(1000); ++seed) {
    RandomTerms random(seed);
    const Sample sample = random.integer(random.between(1, 4));
    const int index = random.between(0, static_cast<int>(random.points().size()) - 1);
    // One symbol at a time, so that the forms in between are simplified too.
    Term term = sample.term;
    for (const Sample& symbol : random.symbols())
      term = Substitution(symbol.term, term.of(symbol.values[index]))(term);
    ASSERT_EQ(term, term.of(sample.values[index])) << sample.text << ", seed " << seed;
  }
}

TEST(AlgebraProperty, AGuardChangesNothingWhereItHolds) {
  for (unsigned seed = 0; seed < seeds(1000); ++seed) {
    RandomTerms random(seed);
    const Sample guard = random.condition(random.between(0, 1));
    const Sample test = random.condition(random.between(0, 1));
    const Sample value = random.integer(random.between(1, 3));
    ASSERT_TRUE(agrees(random, assuming(test.term, guard.term), test, &guard)) << "seed " << seed;
    ASSERT_TRUE(agrees(random, without(test.term, guard.term), test, &guard)) << "seed " << seed;
    ASSERT_TRUE(agrees(random, simplifiedUnder(value.term, guard.term), value, &guard)) << "seed " << seed;
  }
}

} // namespace
} // namespace parcheck::model
