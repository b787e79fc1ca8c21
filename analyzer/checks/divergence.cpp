// Do all instances of a fork reach each barrier and each worksharing construct?
#include "checks/concurrency.h"
#include "checks/trials.h"
#include "checks/witness.h"

#include <llvm/ADT/STLExtras.h>

namespace parcheck::checks {

using namespace model;

namespace {

/// A shuffle or vote whose mask names the whole warp.
bool isForWarp(const Rendezvous& point) {
  return point.site.node->op == ir::Op::Barrier &&
         point.site.node->as<ir::BarrierKind>() == ir::BarrierKind::Mask;
}

/// Gives a second instance, which is on the same trip of every loop that all run.
Substitution secondAt(const Rendezvous& point) {
  Substitution second;
  second.twinSince(point.fork->age);
  for (const Scope* scope : scopesBetween(point.scope, point.fork))
    if (scope->kind == ScopeKind::Loop && !scope->ids.front().constant())
      second.add(scope->ids.front(), scope->ids.front());
  return second;
}

/// A lane that has exited need not come, but a shuffle then reads no value from it.
bool checkWarp(RegionCheck& check, const Rendezvous& point) {
  const Launch& launch = *check.region.launch;
  Substitution second = secondAt(point);
  const Term own = without(point.guard, point.fork->guard);
  Term missed = check.terms.truth(false);
  for (const Term condition : conjuncts(own))
    if (!condition.has(Approximate | Data) && condition.has(Instance) &&
        llvm::all_of(symbolsSince(condition, point.fork->age),
                     [](Term symbol) { return symbol.is(Role::Instance) || symbol.is(Role::Counter); }))
      missed |= ~second(condition);
  if (missed.isFalse() || !launch.site) return false;

  const bool shuffles = llvm::StringRef(point.site.text()).starts_with("__shfl");
  Term staysAway = check.terms.truth(shuffles);
  for (const Rendezvous& other : check.region.rendezvous)
    if (!isForWarp(other) && &other > &point && !other.guard.has(Approximate))
      staysAway |= second(other.guard);
    else if (other.site.text() == point.site.text() && (other.guard & point.guard).isFalse())
      missed &= ~second(other.guard); // The lanes may meet from two branches.

  // A block of unknown size is taken to have rows of whole warps.
  const bool fixed = launch.block[0].constant() && launch.block[1].constant();
  const Term place = fixed ? launch.rank() : launch.threadIndex[0];
  const Term lanes = place.of(ir::warpLanes);
  Question question{{missed, staysAway, point.guard, eq(div(place, lanes), div(second(place), lanes))},
                    {point.given, second(point.given)}};
  if (!fixed)
    question.conditions.append({eq(mod(launch.block[0], lanes), place.of(0)),
                                eq(launch.threadIndex[1], second(launch.threadIndex[1])),
                                eq(launch.threadIndex[2], second(launch.threadIndex[2]))});
  // Sizes out of view may well be multiples of a warp where they only bound a loop.
  if (llvm::any_of(scopesBetween(point.scope, point.fork), [&](const Scope* scope) {
        return scope->kind == ScopeKind::Loop && !scope->ids.front().constant() &&
               mentions(missed, scope->ids.front());
      }))
    for (const Term size : check.inputs(own))
      question.conditions.push_back(eq(mod(size, lanes), place.of(0)));
  // Code for whole warps does not expect rows that are shorter than one.
  for (const Term size : check.inputs(own))
    if (size.has(Open)) question.conditions.push_back(ge(size, ir::warpLanes));
  const solve::Solution solution = check.glance(question);
  if (!solution.possible()) return false;
  TermList ids = idsAround(point.scope);
  ids.append(second(ids));
  const solve::Valuation values = check.smallest(question, ids, solution.values);
  Finding& finding =
      check.report("barrier-divergence", Severity::Warning, point.site,
                   words("the mask of this '{0}' names the whole warp, but not all its lanes reach it",
                         point.site.text()));
  const std::string with = recordInputs(check, finding, question, values);
  finding.related.push_back(
      {finding.location, words("{0}{1} comes here, and {2} does not", with,
                               InstanceView(check, values).who(point.scope).instance,
                               InstanceView(check, values, &second).who(point.scope).instance)});
  noteCalls(check, finding, point.scope);
  return true;
}

} // namespace

void checkDivergence(RegionCheck& check) {
  if (!check.wants("barrier-divergence")) return;
  llvm::DenseSet<Term> seenInWarp;
  for (const Rendezvous& point : check.region.rendezvous)
    if (isForWarp(point) && seenInWarp.insert(point.guard).second && checkWarp(check, point)) break;
  llvm::DenseSet<Term> seen;
  for (const Rendezvous& point : check.region.rendezvous) {
    if (isForWarp(point) || point.guard->newest <= point.fork->age || point.fork->implied ||
        !seen.insert(point.guard).second)
      continue;
    Substitution second = secondAt(point);
    const Term own = without(point.guard, point.fork->guard);
    const Term missed = ~second(own);
    const Question question{{missed, point.guard}, {point.given, second(point.given)}};
    const solve::Solution solution = check.ask(question);
    if (solution.impossible()) continue;
    const std::string what = "'" + point.site.text() + "'";
    if (!solution.possible()) {
      check.unsolved(point.site, "whether all threads reach " + what);
      continue;
    }
    // Only a part of the guard that is exact may set the two apart.
    Term plainlyMissed = check.terms.truth(false);
    for (const Term condition : conjuncts(own))
      plainlyMissed |= second(~condition & exactWhen(check, condition)) & exactWhen(check, condition);
    const Question plain = question.with(plainlyMissed);
    const solve::Solution exact = check.ask(plain);
    if (!exact.possible()) {
      check.barriersInDoubt = true;
      check.undecided(point.site,
                      "whether all threads reach " + what + " depends on values that are not understood");
      continue;
    }
    TermList ids = idsAround(point.scope);
    ids.append(second(ids));
    const solve::Valuation values = check.smallest(plain, ids, exact.values);
    // A launch that fills its blocks may never take the branch.
    TermList sizes = check.region.launch ? check.inputs(own) : TermList();
    llvm::erase_if(sizes, [&](Term size) { return isLaunchSize(check, size); });
    const Severity severity = holdsInGeneral(check, plain, sizes)
                                  ? severityOf(check, {plainlyMissed, point.guard}, values)
                                  : Severity::Warning;
    Finding& finding = check.report("barrier-divergence", severity, point.site,
                                    words("not all {0}s reach this {1}", check.dialect.thread, what));
    finding.witness.touches = {InstanceView(check, values).who(point.scope),
                               InstanceView(check, values, &second)
                                   .who(point.fork->kind == ScopeKind::Team ? point.fork : point.scope)};
    for (Touch& touch : finding.witness.touches) touch.location = finding.location;
    const std::string with = recordInputs(check, finding, question, values);
    finding.related.push_back(
        {finding.location, words("{0}{1} waits here, and {2} does not come", with,
                                 finding.witness.touches[0].instance, finding.witness.touches[1].instance)});
    noteCalls(check, finding, point.scope);
    return; // Later barriers are out of step for the same reason.
  }
}

} // namespace parcheck::checks
