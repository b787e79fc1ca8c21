// Looking inside terms, and rebuilding them with parts replaced.
#pragma once

#include "model/algebra.h"

namespace parcheck::model {

/// Visits each distinct subterm once, from the outside in; `enter` says whether to go on inside it.
void visit(llvm::ArrayRef<Term> terms, llvm::function_ref<bool(Term)> enter);
bool mentions(Term term, Term part);
/// The symbols made at `age` or later, oldest first.
TermList symbolsSince(llvm::ArrayRef<Term> terms, std::uint32_t age);
/// The symbols and applications in the terms, without looking into the arguments of those.
TermList leaves(llvm::ArrayRef<Term> terms);

/// Replaces the given terms, and each placeholder that has a definition by that.
class Substitution {
public:
  Substitution() = default;
  Substitution(Term from, Term to) { add(from, to); }

  /// All replacements come before the first use.
  void add(Term from, Term to);
  /// Also replaces every symbol made at `age` or later by its twin.
  void twinSince(std::uint32_t age) { twinAge_ = age; }
  /// Also replaces every symbol made at `age` or later by a new one.
  void renewSince(std::uint32_t age) {
    twinAge_ = age;
    renew_ = true;
  }

  Term operator()(Term term);
  TermList operator()(llvm::ArrayRef<Term> terms);

private:
  llvm::DenseMap<Term, Term> done_;
  std::uint32_t oldest_ = UINT32_MAX; ///< Terms older than this hold nothing to replace.
  std::uint32_t twinAge_ = UINT32_MAX;
  bool renew_ = false;
};

/// The term without the choices and wraps that a conjunct of `guard` plainly settles.
Term simplifiedUnder(Term term, Term guard);

/// What is known of the applications in the terms, beyond their ranges.
Term factsOf(llvm::ArrayRef<Term> terms);

/// The value of an interpreted term, given those of its arguments; nothing for the others.
std::optional<Int> compute(Term term, llvm::function_ref<Int(Term)> valueOf);

/// One object that a pointer may point into.
struct Target {
  Term condition;
  Term object; ///< Null for an address that was not derived from one pointer.
  Term offset;
};
llvm::SmallVector<Target, 1> targets(Term pointer);

} // namespace parcheck::model
