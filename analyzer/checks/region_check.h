// What every check of one region works with: a way to ask the solver, and a place for its conclusions.
#pragma once

#include "checks/analyze.h"
#include "checks/dialect.h"
#include "model/assumptions.h"
#include "model/region.h"
#include "solve/solver.h"

#include <llvm/ADT/DenseSet.h>

#include <map>

namespace parcheck::checks {

using model::Access;
using model::Convention;
using model::Finding;
using model::Int;
using model::Scope;
using model::ScopeKind;
using model::Severity;
using model::Site;
using model::Term;
using model::TermList;

inline constexpr const char* sizesFitDetail =
    "sizes that are out of view are not negative, and too small to overflow an index";

/// The names that a race may be given, without their dialect.
inline constexpr auto raceRules =
    std::to_array<std::string_view>({"data-race", "loop-carried-dependence", "stride-hazard",
                                     "shared-variable", "missing-reduction", "missing-worksharing"});

/// What one execution of a region showed.
struct Outcome {
  model::RegionVerdict verdict;
  std::vector<Finding> findings;
  std::vector<Finding> advice; ///< Kept apart, so that it steers no check.
  const ir::Routine* routine = nullptr;
  const ir::Routine* launcher = nullptr;
  bool unsolved = false; ///< The solver gave up, so no proof is possible any more and only faults are sought.
  bool roundSize = false; ///< The launch is constant, and its grid has no thread to spare.
};

/// Conditions, with the facts that may bear on them.
struct Question {
  TermList conditions;
  TermList given;

  Question with(Term condition) const {
    Question narrower = *this;
    narrower.conditions.insert(narrower.conditions.begin(), condition);
    return narrower;
  }
};

class RegionCheck {
public:
  RegionCheck(model::Run& run, const model::Region& region, solve::Solver& solver, const Options& options);

  model::Run& run;
  const model::Region& region;
  model::Terms& terms;
  const Options& options;
  const Dialect& dialect;
  bool barriersInDoubt = false; ///< It is not known whether all instances pass the same ones.

  /// Adds to what holds wherever the region runs.
  void addFact(Term fact);
  solve::Solution ask(const Question& question, bool thorough = true);
  /// For a question whose answer only sharpens a result.
  solve::Solution glance(const Question& question) { return ask(question, false); }
  /// Whether some instance is shown to come to an access or a hazard.
  bool isReached(const auto& event) { return ask({{event.guard}, {event.given}}).possible(); }
  /// A solution with small values of the inputs, and then of `ids`.
  solve::Valuation smallest(const Question& question, llvm::ArrayRef<Term> ids,
                            const solve::Valuation& known);
  /// Gives the terms of a second instance, which shares only the symbols older than `age`.
  model::Substitution& second(std::uint32_t age);

  /// The full name of a rule in this region's dialect.
  std::string rule(std::string_view name) const { return dialect.rule(name); }
  bool wants(std::string_view name) const { return options.rules.contains(publicName(rule(name))); }
  /// The finding is dropped later if its rule is off.
  Finding& report(std::string_view name, Severity severity, Site site, std::string message);
  void assume(Convention convention, std::string detail);
  bool assumes(Convention convention, const std::string& detail) const;
  void undecided(Site site, std::string reason);
  /// Says why the solver gave no answer to a question about `subject`.
  void unsolved(Site site, const std::string& subject);
  void describe(std::string detail) { outcome_.verdict.details.push_back(std::move(detail)); }
  void seekFaultsOnly();
  /// If the work is used up, says so, and allows a little more for the checks that are still to come.
  void renew();
  bool exhausted() const { return solver_.exhausted() || terms.effort > lastEffort_; }
  bool hasFindings() const { return !outcome_.findings.empty(); }
  bool hasFinding(std::string_view name) const {
    return wants(name) && llvm::any_of(outcome_.findings,
                                       [&](const Finding& finding) { return finding.rule == rule(name); });
  }

  /// The values in the terms that come from outside the region and are not known, oldest first.
  TermList inputs(llvm::ArrayRef<Term> sources) const;
  std::string nameOf(Term input) const;
  bool varies(Term term) const { return term->newest > region.age; }

  Outcome conclude();

private:
  void allow(long work);
  /// Leaves no more than this fraction of the whole allowance.
  void limitTo(long share);
  TermList complete(const Question& question, TermList* leftOut = nullptr);
  /// The conditions with each intricate value from outside the region as a mere name; empty if there is none.
  TermList inOutline(llvm::ArrayRef<Term> conditions);
  const TermList& leavesOf(Term fact);

  solve::Solver& solver_;
  long lastEffort_ = 0;
  long share_ = 1;
  llvm::SetVector<Term> facts_;   ///< Each joins every question that it bears on.
  llvm::SetVector<Term> context_; ///< Only so many of these do.
  llvm::DenseMap<Term, TermList> leaves_;
  llvm::DenseMap<Term, Term> names_; ///< Of `inOutline`.
  llvm::DenseSet<std::pair<Term, Term>> refuted_;
  std::map<std::uint32_t, model::Substitution> seconds_;
  Outcome outcome_;
};

/// The verdict of a region before any check has spoken.
model::RegionVerdict verdictFor(const ir::Routine& routine, const ir::Node& region);

/// Sharpens the facts that the checks go by.
void proveInvariants(RegionCheck& check);

// The checks. Each is one question, in a file of its own.
void checkRaces(RegionCheck& check);
void checkDivergence(RegionCheck& check);
void checkHazards(RegionCheck& check);
void checkLockOrder(RegionCheck& check);
void checkPrivateCopies(RegionCheck& check);
void checkCarriedCopies(RegionCheck& check);
void checkReductions(RegionCheck& check);
void checkMappings(RegionCheck& check);
/// False for a launch that the device refuses, of which nothing more need be said.
bool checkLaunch(RegionCheck& check);
bool checkNdRange(RegionCheck& check);
void checkAccessors(RegionCheck& check);
void checkBounds(RegionCheck& check);
void checkTails(RegionCheck& check);
void checkCoverage(RegionCheck& check);
void checkDeviceMemory(RegionCheck& check);
void checkOverflow(RegionCheck& check);

} // namespace parcheck::checks
