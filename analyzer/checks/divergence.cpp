// Do all instances of a fork reach each barrier and each worksharing construct?
#include "checks/concurrency.h"
#include "checks/trials.h"
#include "checks/witness.h"

#include <llvm/ADT/STLExtras.h>

namespace parcheck::checks {

using namespace model;

void checkDivergence(RegionCheck& check) {
  if (!check.wants("barrier-divergence")) return;
  llvm::DenseSet<Term> seen;
  for (const Rendezvous& point : check.region.rendezvous) {
    if (point.guard->newest <= point.fork->age || point.fork->implied || !seen.insert(point.guard).second)
      continue;
    // The second instance is on the same trip of every loop that all run.
    Substitution second;
    second.twinSince(point.fork->age);
    for (const Scope* scope : scopesBetween(point.scope, point.fork))
      if (scope->kind == ScopeKind::Loop && !scope->ids.front().constant())
        second.add(scope->ids.front(), scope->ids.front());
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
