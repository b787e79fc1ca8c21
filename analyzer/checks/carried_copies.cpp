// Does a thread's own copy of a variable hold something else than the serial program's variable would?
#include "checks/race_report.h"
#include "checks/witness.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>

namespace parcheck::checks {

using namespace model;
using ir::ClauseKind;
using Uses = llvm::ArrayRef<const Access*>;

namespace {

Finding& report(RegionCheck& check, const Access& access, const std::string& name, const char* pattern) {
  Finding& finding = check.report("private-misuse", Severity::Warning, access.site, words(pattern, name));
  finding.subject = name;
  noteCalls(check, finding, access.scope);
  return finding;
}

/// The loop whose iterations the directive that made the copy divides.
const Scope* loopAround(const Access& access, const Object& copy) {
  const Scope* found = nullptr;
  for (const Scope* scope : scopesBetween(access.scope, copy.scope))
    if (scope->divided && !found) found = scope;
  return found;
}

void checkUnset(RegionCheck& check, const Object& copy, Uses uses) {
  const Term thread = copy.scope ? copy.scope->ids.front() : Term();
  for (const Access* use : uses) {
    const Term value = use->reads() ? use->previous : Term();
    if (!thread || !value || !value.is(Meaning::Load) || !value[2].is(Kind::Apply) ||
        !llvm::equal(value[2]->args, copy.scope->ids) ||
        !check.ask({{ge(thread, 1), use->guard}, {use->given}}).possible())
      continue;
    Finding& finding =
        report(check, *use, copy.name,
               "serial code has set only the primary thread's '{0}', and the other threads read their own");
    return suggestClause(finding, copy.scope->site, "", "copyin(" + copy.name + ")");
  }
}

/// A value that some iterations leave alone, or that they add to, comes from whichever ran before on the
/// thread.
void checkCarried(RegionCheck& check, const Object& copy, Uses uses) {
  for (const Access* use : uses) {
    const Scope* loop = use->reads() && use->previous ? loopAround(*use, copy) : nullptr;
    if (!loop) continue;
    TermList carried = leaves(use->previous);
    llvm::erase_if(carried, [&](Term leaf) {
      return !leaf.is(Meaning::Approximate) || leaf->args.empty() || leaf[0] != loop->ids.front() ||
             check.terms.functionInfo(leaf).name != copy.name;
    });
    if (carried.empty()) continue;
    const bool plain = llvm::all_of(uses, [&](const Access* other) {
      return !other->writes() || (other->stored && (other->combiner == ir::Operator::Add ||
                                                    !mentions(other->stored, carried.front())));
    });
    const auto leak = llvm::find_if(check.region.accesses, [&](const Access& other) {
      const Object* owner = other.object ? check.run.owner(other.object) : nullptr;
      return other.stored && loop->contains(other.scope) && (!owner || !copy.scope->contains(owner->scope)) &&
             mentions(other.offset, loop->ids.front()) &&
             llvm::is_contained(leaves(other.stored), carried.front());
    });
    if (!plain || leak == check.region.accesses.end()) continue;
    Finding& finding = report(check, *leak, copy.name,
                              "this value of '{0}' comes from whichever iteration the thread ran before, so "
                              "it changes with the schedule");
    return finding.related.push_back(
        {copy.clause.location(), "each thread has one copy for all its iterations"});
  }
}

void checkLast(RegionCheck& check, const Object& copy, Uses uses) {
  Term written = check.terms.truth(false);
  const Access* write = nullptr;
  const Scope* loop = nullptr;
  for (const Access* use : uses) {
    if (!use->writes() || !loopAround(*use, copy)) continue;
    loop = loopAround(*(write = use), copy);
    TermList tests = conjuncts(use->guard);
    llvm::erase_if(tests, [&](Term test) {
      return !mentions(test, loop->ids.front()) ||
             llvm::none_of(leaves(test), [&](Term leaf) { return isData(check, leaf); });
    });
    if (use->scope != loop) return;
    written |= all(check.terms, tests);
  }
  if (!write || written.has(Approximate) || !check.ask({{~written}}).possible()) return;
  Finding& finding =
      report(check, *write, copy.name,
             "the last iteration may not set '{0}', and 'lastprivate' then leaves it without a value");
  suggestClause(finding, copy.directive, copy.name, "lastprivate(conditional:" + copy.name + ")");
}

} // namespace

void checkCarriedCopies(RegionCheck& check) {
  if (!check.wants("private-misuse")) return;
  llvm::MapVector<const Object*, std::vector<const Access*>> copies;
  for (const Access& access : check.region.accesses)
    if (const Object* object = check.run.find(access.object);
        object && !access.implicit && (object->setForOne || (object->clause && !object->array)))
      copies[object].push_back(&access);
  for (const auto& [copy, uses] : copies) {
    if (copy->setForOne)
      checkUnset(check, *copy, uses);
    else if (const ir::Node& clause = *copy->clause.node; clause.as<ClauseKind>() == ClauseKind::FirstPrivate)
      checkCarried(check, *copy, uses);
    else if (clause.as<ClauseKind>() == ClauseKind::LastPrivate && clause.kids.size() == 4)
      checkLast(check, *copy, uses);
  }
}

} // namespace parcheck::checks
