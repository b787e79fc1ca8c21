// Locks that are not set up, left held or taken twice, and exceptions and counters that break a construct.
#include "checks/exclusion.h"
#include "checks/witness.h"

#include <llvm/ADT/STLExtras.h>

namespace parcheck::checks {

using namespace model;

using Kind = Hazard::Kind;

namespace {

/// The hazards that need no more than a sentence.
void checkPlainly(RegionCheck& check) {
  llvm::DenseSet<const ir::Node*> reported;
  for (const Hazard& hazard : check.region.hazards) {
    if ((hazard.kind != Kind::LockNotSetUp && hazard.kind != Kind::CounterChanged) ||
        reported.contains(hazard.other.node))
      continue;
    const solve::Solution solution = check.ask({{hazard.guard}, {hazard.given}});
    if (!solution.possible()) continue;
    reported.insert(hazard.other.node);
    const bool lock = hazard.kind == Kind::LockNotSetUp;
    Finding& finding = check.report(
        lock ? "lock-misuse" : "loop-carried-dependence", severityOf(check, hazard.guard, solution.values),
        hazard.site,
        words(lock ? "the lock '{0}' is taken, but was never initialized"
              : hazard.site.node->op == ir::Op::Clause
                  ? "an iteration changes '{0}' by another amount than the step of 'linear'"
                  : "the body changes '{0}', but the iterations were divided before any of them ran",
              hazard.site.text()));
    finding.subject = hazard.site.text();
    if (lock)
      finding.related.push_back(
          {hazard.other.location(), "fix: call 'omp_init_lock' for it before the region"});
    noteCalls(check, finding, hazard.scope);
  }
}

} // namespace

void checkHazards(RegionCheck& check) {
  checkPlainly(check);
  checkExclusion(check);
  const auto& hazards = check.region.hazards;
  const auto possible = [&](const Hazard& hazard) { return check.ask({{hazard.guard}, {hazard.given}}); };
  const auto handOver = llvm::find_if(hazards, [&](const Hazard& hazard) {
    return hazard.kind == Kind::LockHandedOver && !possible(hazard).impossible();
  });
  if (handOver != hazards.end() && check.wants("lock-misuse"))
    check.undecided(handOver->site,
                    "a lock is held across a barrier, or released where it may not have been taken");

  llvm::DenseSet<const ir::Node*> reported;
  for (const Hazard& hazard : hazards) {
    const bool escapes = hazard.kind == Kind::EscapingException;
    const bool ofLock = hazard.kind == Kind::LockLeftHeld || hazard.kind == Kind::LockTakenTwice;
    if (escapes ? !check.wants("escaping-exception")
                : !ofLock || handOver != hazards.end() || !check.wants("lock-misuse"))
      continue;
    const ir::Node* subject = (hazard.kind == Kind::LockLeftHeld ? hazard.site : hazard.other).node;
    if (reported.contains(subject)) continue;
    const solve::Solution solution = possible(hazard);
    if (!solution.possible()) {
      if (!solution.impossible()) check.unsolved(hazard.site, "whether this is reached");
      continue;
    }
    reported.insert(subject);
    const Question question{{hazard.guard}, {hazard.given}};
    const solve::Valuation values = check.smallest(question, idsAround(hazard.scope), solution.values);
    const Severity severity = severityOf(check, hazard.guard, values);
    const std::string lock = "'" + hazard.site.text() + "'";
    Finding& finding =
        escapes
            ? check.report("escaping-exception", severity, hazard.site,
                           "this exception can leave '" + hazard.other.text() + "', which ends the program")
        : hazard.kind == Kind::LockLeftHeld
            ? check.report("lock-misuse", severity, hazard.site,
                           "the lock " + lock + " is not released on every path")
            : check.report("lock-misuse", severity, hazard.site,
                           "a thread waits for " + lock + ", which it holds already");
    Touch& touch = finding.witness.touches.emplace_back(InstanceView(check, values).who(hazard.scope));
    touch.location = finding.location;
    const std::string with = recordInputs(check, finding, question, values);
    finding.related.push_back(
        {hazard.other.location(),
         escapes ? "fix: catch it inside this construct, and throw it again outside"
         : hazard.kind == Kind::LockLeftHeld
             ? with + touch.instance +
                   " can end with the lock held, and the next thread to want it waits for ever"
             : "it was taken here"});
    noteCalls(check, finding, hazard.scope);
  }
}

} // namespace parcheck::checks
