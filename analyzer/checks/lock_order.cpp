// Can two instances each hold the lock that the other is waiting for?
#include "checks/concurrency.h"
#include "checks/witness.h"

#include <llvm/ADT/STLExtras.h>

namespace parcheck::checks {

using namespace model;

namespace {

constexpr std::size_t maxAcquisitions = 64;

/// That the lock which one of the pair wants is among those that the other holds.
Term isHeld(const RegionCheck& check, const Pair& pair, bool firstWants) {
  const Access& wanted = firstWants ? pair.a : pair.b;
  Term held = check.terms.truth(false);
  for (const HeldLock& lock : (firstWants ? pair.b : pair.a).locks)
    for (const auto& [condition, object, offset] : targets(lock.address))
      if (object && wanted.object)
        held |= firstWants
                    ? pair.second(lock.held & condition) & sameObject(check, pair, wanted.object, object) &
                          eq(wanted.offset, pair.second(offset))
                    : lock.held & condition & sameObject(check, pair, object, wanted.object) &
                          eq(offset, pair.second(wanted.offset));
  return held;
}

bool reportCycle(RegionCheck& check, const Pair& pair) {
  const Term cycle = isHeld(check, pair, true) & isHeld(check, pair, false);
  if (cycle.isFalse()) return false;
  const Question question{
      {cycle, ~excluded(check, pair), concurrent(check, pair), pair.a.guard, pair.second(pair.b.guard)},
      {pair.a.given, pair.second(pair.b.given)}};
  const solve::Solution solution = check.ask(question);
  if (solution.impossible()) return false;
  if (!solution.possible() || cycle.has(Approximate))
    return check.undecided(pair.a.site,
                           "the order in which these locks are taken is not understood well enough"),
           false;
  TermList ids = idsAround(pair.a.scope);
  ids.append(pair.second(idsAround(pair.b.scope)));
  const solve::Valuation values = check.smallest(question, ids, solution.values);
  Finding& finding =
      check.report("lock-misuse", severityOf(check, question.conditions, values), pair.a.site,
                   "two threads can take these locks in opposite orders, and wait for each other for ever");
  finding.witness.touches = {InstanceView(check, values).touch(pair.a),
                             InstanceView(check, values, &pair.second).touch(pair.b)};
  finding.related.push_back(
      {pair.b.site.location(),
       words("{0}{1} waits for '{2}', while {3} holds it and waits for '{4}'",
             recordInputs(check, finding, question, values), finding.witness.touches[0].instance,
             pair.a.site.text(), finding.witness.touches[1].instance, pair.b.site.text())});
  finding.related.push_back(
      {finding.location, "fix: take the locks in one order everywhere, such as that of their indices"});
  noteCalls(check, finding, pair.a.scope);
  return true;
}

} // namespace

void checkLockOrder(RegionCheck& check) {
  const std::vector<Access>& taken = check.region.acquisitions;
  if (!check.wants("lock-misuse") || taken.empty()) return;
  if (taken.size() > maxAcquisitions)
    return check.undecided(taken.front().site, "the region nests more locks than the limit");
  for (const Access& a : taken)
    for (const Access& b : taken)
      for (const auto& level : levelsOf(check, a, b))
        if ((&a <= &b || level.second) && reportCycle(check, pairAt(check, a, b, level))) return;
}

} // namespace parcheck::checks
