// Closed forms for the values that a loop carries from one trip to the next.
#pragma once

#include "exec/memory.h"

namespace parcheck::exec {

/// A slot that the loop writes. For a smear the terms are versions, not values.
struct Carried {
  Slot slot;
  Term placeholder; ///< Its value at the head of a trip.
  Term first;
  Term next;          ///< At the end of the trip, in terms of the placeholders.
  Term base;          ///< The object that a pointer stays in; the terms are then offsets.
  bool counts = true; ///< False where an instance runs only some of the trips, and so carries something else.
  bool bookkeeping = false;
  bool periodic = false;
  bool approximated = false;
  int direction = 0; ///< Of a value with no closed form: 1 if it never falls, and -1 if it never rises.
  bool divided =
      false; ///< The variable of a divided loop, whose values are counted out beforehand and never wrap.

  bool isVersion() const { return slot.stride != 0 || slot.type.kind == ir::TypeKind::Void; }
};

/// Defines the placeholders of one loop, and says which trips happen.
class Recurrences {
public:
  /// `continues` is the condition for one more trip. `varying` gives the symbols that values follow from.
  Recurrences(Term counter, Term marker, Term continues, llvm::MutableArrayRef<Carried> carried,
              llvm::function_ref<TermList(llvm::ArrayRef<Term>)> varying, bool inRegion);

  /// Whether a value that decides the end of the loop doubles or halves.
  bool isGeometric() const;
  /// Defines every placeholder. `exits` is the condition for leaving, and `entry` that for getting here.
  void solve(Term exits, Term entry);

  /// The trips that happen, given that `bounds` hold or held on the trip before.
  Term reached() const { return reached_; }
  /// Conditions of continuing that can only turn false, each with the same for the trip before.
  llvm::ArrayRef<std::pair<Term, Term>> bounds() const { return bounds_; }
  /// The number of the trip that leaves.
  Term lastTrip() const { return lastTrip_; }
  bool isCounted() const { return counted_; }

private:
  bool isInvariant(Term term) const { return term->newest < counter_->newest; }
  bool isOpen(const Carried& value) const { return !terms_.symbolInfo(value.placeholder).definition; }
  void define(const Carried& value, Term definition) {
    terms_.symbolInfo(value.placeholder).definition = definition;
  }
  Term at(Term term, Term trip) const { return model::Substitution(counter_, trip)(term); }
  bool followsFromCounter(Term term) const;
  llvm::SmallVector<Carried*> closure(Carried& value) const;
  TermList argumentsFor(llvm::ArrayRef<Term> sources) const;

  bool solveExactly(Carried& value);
  bool staysInType(const Carried& value, Term step) const;
  Term closedForm(const Carried& value, Term next, int choices) const;
  Term ringPosition(const Carried& value, Term next) const;
  bool solvePeriodic(Carried& value);
  model::Range rangeAcrossTrips(const Carried& value) const;
  int directionOf(const Carried& value) const;
  Term approximation(Carried& value) const;
  void findTrips(Term exits, Term entry);
  Term riseOf(const Carried& value, Term function) const;
  /// The conjuncts that are about integers, and that the number of the trip decides.
  Term plainPart(Term condition) const;
  /// What can be said plainly where `result` equals `value`.
  Term isOneOf(Term result, Term value, int choices) const;
  Term lastStep(const Carried& value, Term function, Term entry) const;
  TermList roomsOf(const Carried& value, Term function) const;
  /// The conjuncts that vary only as the function's arguments do, and so hold of any other application.
  Term ownPart(Term fact, Term function) const;

  model::Terms& terms_;
  Term counter_;
  Term marker_; ///< Stands for the unknown values that the trips come upon.
  Term continues_;
  llvm::MutableArrayRef<Carried> carried_;
  llvm::function_ref<TermList(llvm::ArrayRef<Term>)> varying_;
  bool inRegion_; ///< More is then worked out about values with no closed form.
  Term reached_;
  llvm::SmallVector<std::pair<Term, Term>, 1> bounds_;
  Term lastTrip_;
  bool counted_ = false;
};

} // namespace parcheck::exec
