// Compares polynomials by replacing their atoms with bounds, innermost first, as Blume and Eigenmann's range
// test does. It only ever proves, and settles most questions about indices far sooner than a search.
#pragma once

#include "solve/products.h"

namespace parcheck::solve {

class Ranges {
public:
  explicit Ranges(llvm::ArrayRef<Premise> literals);

  /// What follows from a literal with products, and is simpler: false, or an equation taken apart into rows
  /// and columns. True if nothing was found.
  model::Term consequence(model::Term literal, Products& products);
  /// Whether the condition is proved.
  bool implies(model::Term condition);
  /// What the consequences so far rest on.
  Reasons reasons() const { return reasons_; }

private:
  using Term = model::Term;
  /// `factor * atom + rest` is at least zero, where the rest has only outer atoms.
  struct Bound {
    Term whole;
    Term factor;
    Reasons reasons = 0;
  };
  struct Interval {
    model::Range range;
    Reasons reasons = 0;
  };

  void narrow(Term nonNegative, Reasons reasons);
  void raise(Term atom, model::Int low, Reasons reasons);
  model::Range intervalOf(const model::Monomial& monomial);
  model::Range intervalOf(Term polynomial);
  std::uint32_t levelOf(Term term);
  Term innermost(Term polynomial);
  void add(Term nonNegative, Reasons reasons);
  llvm::SmallVector<Bound, 4> boundsOf(Term atom);
  void addQuotientBounds(Term quotient, llvm::SmallVectorImpl<Bound>& bounds);

  bool proves(Term nonNegative);
  bool provesBy(Term nonNegative, Term atom);
  bool provesEither(Term nonNegative, Term atom);
  bool holds(Term condition);
  Term split(Term zero, Products& products);

  llvm::SmallDenseMap<Term, Interval, 32> intervals_;
  llvm::SmallDenseMap<Term, llvm::SmallVector<Bound, 2>, 16> bounds_;
  llvm::SmallDenseMap<Term, std::uint32_t, 32> levels_;
  llvm::SmallDenseMap<Term, bool, 32> proved_;
  Reasons reasons_ = 0;
  int steps_ = 0;
};

inline bool hasProduct(model::Term polynomial) {
  return llvm::any_of(monomials(polynomial),
                      [](const model::Monomial& one) { return one.part.is(model::Kind::Product); });
}

/// Equivalent conditions, with what their own literals settle about products: fewer wraps and choices, and
/// when two numbers that are taken apart can be equal.
model::TermList prepared(llvm::ArrayRef<model::Term> conditions, Products& products);

} // namespace parcheck::solve
