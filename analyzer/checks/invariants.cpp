// Does an index that a loop moves in no closed form stay within the bounds that the loop tests it against?
// Each bound is proved by induction over the trips, and then joins the facts about the index.
#include "checks/region_check.h"

#include <llvm/ADT/STLExtras.h>

namespace parcheck::checks {

using namespace model;

namespace {

/// `room` is the distance from the value to one of its candidate bounds.
void proveBound(RegionCheck& check, FunctionInfo& function, Term room) {
  const Induction& step = *function.induction;
  const Term trip = function.parameters.front();
  const Term after = Substitution(step.value, step.next)(room);
  for (const Int least : {1, 0, -1}) {
    const Term breaks =
        step.entry & step.goesOn & (eq(trip, 0) | ge(room, least)) & lt(after, after.of(least));
    if (!check.glance({{Substitution()(breaks)}}).impossible()) continue;
    // A loop that is not entered makes no trips, so the tests of data on the way to it can be left out.
    TermList entry = conjuncts(step.entry);
    llvm::erase_if(entry, [](Term test) { return test.has(Floating); });
    const Term bound = implies(all(check.terms, entry) & ge(trip, 1), ge(room, least));
    function.fact = function.fact ? function.fact & bound : bound;
    return;
  }
}

} // namespace

void proveInvariants(RegionCheck& check) {
  llvm::DenseSet<Term> written;
  for (const Access& access : check.region.accesses)
    if (access.writes()) written.insert(access.object);
  TermList offsets;
  for (const Access& access : check.region.accesses)
    if (check.region.launch || written.contains(access.object)) offsets.push_back(access.offset);

  // An outer loop's bound may rest on an inner one's, which is the older function.
  std::set<unsigned> functions;
  visit(offsets, [&](Term part) {
    if (part.is(Kind::Apply) && check.terms.functionInfo(part).induction)
      functions.insert(static_cast<unsigned>(part->value));
    return part.has(Approximate) && !part.is(Meaning::Load);
  });
  for (const unsigned number : functions) {
    FunctionInfo& function = check.terms.functionInfo(number);
    for (const Term room : function.induction->rooms) proveBound(check, function, room);
    function.induction.reset();
  }
}

} // namespace parcheck::checks
