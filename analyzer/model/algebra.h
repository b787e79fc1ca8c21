// Building terms. Every function returns a normal form, with what the ranges decide folded away.
#pragma once

#include "model/term.h"

namespace parcheck::model {

// Polynomials.

inline Monomials monomials(Term term) { return term->monomials; }
inline Int constantPart(Term term) { return term.is(Kind::Sum) ? term->value : 0; }
/// The atoms that a monomial's part multiplies.
TermList factors(Term part);
Term sum(Terms& pool, Int constant, MonomialList parts);
/// The greatest common divisor of the coefficients; 0 for a constant.
Int stride(Term term);
/// The same with the constant too.
inline Int scaleOf(Term term) { return gcd(stride(term), constantPart(term)); }
/// The Q in `term = factor * Q + R`, where R has no monomial with the atom `factor`.
Term cofactor(Term term, Term factor);

/// The Q in `term = monomial * Q`; null if there is none, or if the divisor is no monomial.
Term exactQuotient(Term term, Term monomial);

Term operator+(Term a, Term b);
Term operator-(Term a, Term b);
Term operator*(Term a, Term b);
Term operator*(Term a, Int b);
inline Term operator+(Term a, Int b) {
  return b == 0 ? a : a->pool->internSum(constantPart(a) + b, monomials(a));
}
inline Term operator-(Term a, Int b) { return a + -b; }
inline Term operator-(Term a) { return a * -1; }

// Other integer operations.

Term div(Term a, Term positive);
Term mod(Term a, Term positive);
/// C's `/` and `%`, which round towards zero.
Term quotient(Term a, Term b);
Term remainder(Term a, Term b);
Term min(Term a, Term b);
Term max(Term a, Term b);
Term powerOfTwo(Term exponent);
/// `meaning` is BitAnd, BitOr or BitXor, on two's complement numbers of unlimited width.
Term bitwise(Meaning meaning, Term a, Term b);

/// Whether the value is built, with no subtraction, from sizes that are out of view and so not negative.
bool isSumOfSizes(Term value);
/// Reduces a value into an integer type. Sizes that are out of view are taken to be too small to overflow
/// 32 bits, but a difference of them still wraps below zero.
Term wrap(Term value, unsigned bits, bool isSigned);
/// A term that is congruent modulo 2^bits, without the wraps that make no difference to that.
Term unwrap(Term value, unsigned bits);
unsigned wrapBits(Term wrap);
/// The same value as a Wrap, in other terms.
Term expandWrap(Term wrap);
/// An atom as `[0] ? [1] : [2]`, if it is a choice or a Wrap. What is not known of a Wrap is the Wrap itself.
std::optional<std::array<Term, 3>> choiceOf(Term atom);

// Conditions.

Term ge(Term a, Term b);
inline Term le(Term a, Term b) { return ge(b, a); }
inline Term gt(Term a, Term b) { return ge(a, b + 1); }
inline Term lt(Term a, Term b) { return gt(b, a); }
/// `term >= 0` as it stands, with nothing folded away.
inline Term unfolded(Term term) { return term->pool->intern(Kind::Ge, 0, term, {0, 1}); }
Term eq(Term a, Term b);
/// Negation; `!` tests whether a Term is null.
Term operator~(Term condition);
inline Term ne(Term a, Term b) { return ~eq(a, b); }
inline Term ge(Term a, Int b) { return ge(a, a.of(b)); }
inline Term le(Term a, Int b) { return le(a, a.of(b)); }
inline Term eq(Term a, Int b) { return eq(a, a.of(b)); }
inline Term ne(Term a, Int b) { return ~eq(a, b); }
/// Whether a value counts as true in C.
inline Term nonZero(Term value) { return value.isCondition() ? value : ne(value, 0); }

Term all(Terms& pool, llvm::ArrayRef<Term> conditions);
Term any(Terms& pool, llvm::ArrayRef<Term> conditions);
inline Term operator&(Term a, Term b) { return all(*a->pool, {a, b}); }
inline Term operator|(Term a, Term b) { return any(*a->pool, {a, b}); }
inline Term& operator&=(Term& a, Term b) { return a = a & b; }
inline Term& operator|=(Term& a, Term b) { return a = a | b; }
inline Term implies(Term a, Term b) { return (~a) | b; }
Term allEqual(Terms& pool, llvm::ArrayRef<Term> a, llvm::ArrayRef<Term> b);
Term ite(Term condition, Term a, Term b);

TermList conjuncts(Term condition);
/// The conjuncts of `condition` that `known` lacks.
Term without(Term condition, Term known);
/// True or false where a conjunct of `known` plainly settles the condition; otherwise the condition.
Term assuming(Term condition, Term known);
/// The facts, without the alternatives that `known` plainly rules out or the facts that it makes idle.
Term resolvedBy(Term facts, Term known);

} // namespace parcheck::model
