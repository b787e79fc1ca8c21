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

void reportCarried(RegionCheck& check, const Access& leak, const std::string& name, Site origin) {
  report(check, leak, name,
         "this value of '{0}' comes from whichever iteration the thread ran before, so "
         "it changes with the schedule")
      .related.push_back({origin.location(), "each thread has one copy for all its iterations"});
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
    return reportCarried(check, *leak, copy.name, copy.clause);
  }
}

/// Serial code reads only the primary thread's share of a sum in a `threadprivate` variable.
void checkLostSum(RegionCheck& check, const Object& copy, Uses uses) {
  const auto isSame = [&](const Object* other) {
    return other && !other->site && other->declared == copy.declared;
  };
  const auto adds = [&](const Access* use) {
    return use->combiner == ir::Operator::Add && loopAround(*use, copy);
  };
  const auto* const write = llvm::find_if(uses, adds);
  if (!copy.scope || copy.scope->implied || copy.scope->size.isTrue() || write == uses.end() ||
      llvm::none_of(check.run.objects,
                    [&](const Object& primary) { return isSame(&primary) && primary.readAfterRegion; }))
    return;
  // `s = s + x` reads it once; any other read in a region may gather the shares.
  std::ptrdiff_t reads =
      -llvm::count_if(uses, [&](const Access* use) { return adds(use) && use->mode == Mode::Write; });
  for (const Region& region : check.run.regions)
    reads += llvm::count_if(region.accesses, [&](const Access& access) {
      return access.mode == Mode::Read && isSame(check.run.find(access.object));
    });
  if (reads > 0 || !check.region.gaps.empty() || !check.isReached(**write)) return;
  report(check, **write, copy.name,
         "each thread adds to its own '{0}', and serial code then reads only the primary thread's share");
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

/// Whether a variable only hands plain values or a sum from one iteration to the next. One whose address is
/// taken or that feeds itself may be a generator's state, and a sum that is used later is part of a scan.
bool onlyHandsOn(const Object& variable, const Scope& loop) {
  const auto names = [&](const ir::Node& node) {
    return node.op == ir::Op::Local && node.value == variable.slot;
  };
  const auto count = [&](const ir::Node& tree, auto wanted) {
    int found = 0;
    ir::walk(tree, [&](const ir::Node& node) { found += wanted(node) ? 1 : 0; });
    return found;
  };
  const auto isLoad = [&](const ir::Node& node) { return node.op == ir::Op::Load && names(node.kids[0]); };
  const auto isPlain = [&](const ir::Node& node) {
    if (node.op == ir::Op::Store) return names(node.kids[0]) && count(node.kids[1], names) == 0;
    if (node.op != ir::Op::Update || !names(node.kids[0])) return isLoad(node);
    const ir::Node* sum = &node.kids[1];
    while (sum->op == ir::Op::Convert) sum = sum->kids.data();
    return sum->op == ir::Op::Binary && sum->as<ir::Operator>() == ir::Operator::Add;
  };
  const ir::Node& body = variable.function->body;
  return count(body, [&](const ir::Node& node) { return &node == loop.site.node; }) == 1 &&
         count(body, names) == count(body, isPlain) && count(body, isLoad) == count(*loop.site.node, isLoad);
}

/// The part of a value that an earlier iteration left. Of choices, only a single test of the data is
/// followed, since a chain of them may cover all cases, and a test of what was left may guard a cache.
Term leftOver(Term value, Term counter, bool chosen = false) {
  if (value.is(Meaning::Approximate) || value.is(Meaning::Monotone))
    return !value->args.empty() && value[0] == counter ? value : Term();
  const Term firstTrip = eq(counter, counter.of(0));
  const auto isChoice = [&](Term part) { return part.is(Kind::Ite) && part[0] != firstTrip; };
  if (value.is(Kind::Ite) && !isChoice(value)) return leftOver(value[2], counter, chosen);
  if (value.is(Kind::Ite)) {
    if (chosen || value[0].has(Approximate) || !value[0].has(Data) || isChoice(value[1]) ||
        isChoice(value[2]))
      return {};
    const Term first = leftOver(value[1], counter, true);
    return first ? first : leftOver(value[2], counter, true);
  }
  if (value.is(Meaning::Load) || !value.has(Approximate) || value->depth > 8) return {};
  for (const Term part : value->args)
    if (const Term found = leftOver(part, counter, chosen)) return found;
  return {};
}

/// As `checkCarried`, for a variable that is declared in the region, before the loop.
void checkLocals(RegionCheck& check) {
  for (const Access& access : check.region.accesses) {
    if (!access.stored || !access.stored.has(Approximate) || !access.object || check.varies(access.object) ||
        access.guard.has(Approximate))
      continue;
    for (const Scope* loop : scopesBetween(access.scope, check.region.outside)) {
      if (!loop->divided || !mentions(access.offset, loop->ids.front())) continue;
      const Term left = leftOver(simplifiedUnder(access.stored, access.guard), loop->ids.front());
      if (!left || left.has(Instance)) continue;
      const Object* variable = check.run.find(check.terms.functionInfo(left).variable);
      if (variable && variable->function && !variable->array && !variable->directive && variable->scope &&
          variable->scope->kind == ScopeKind::Team && !variable->scope->size.isTrue() &&
          variable->scope->contains(loop) && onlyHandsOn(*variable, *loop) && check.isReached(access))
        return reportCarried(check, access, variable->name, variable->site);
    }
  }
}

} // namespace

void checkCarriedCopies(RegionCheck& check) {
  if (!check.wants("private-misuse")) return;
  checkLocals(check);
  llvm::MapVector<const Object*, std::vector<const Access*>> copies;
  for (const Access& access : check.region.accesses)
    if (const Object* object = check.run.find(access.object);
        object && !access.implicit &&
        (object->setForOne || (object->space == ir::Space::ThreadLocal && !object->array) ||
         (object->clause && !object->array)))
      copies[object].push_back(&access);
  for (const auto& [copy, uses] : copies) {
    if (copy->setForOne)
      checkUnset(check, *copy, uses);
    else if (!copy->clause)
      checkLostSum(check, *copy, uses);
    else if (const ir::Node& clause = *copy->clause.node; clause.as<ClauseKind>() == ClauseKind::FirstPrivate)
      checkCarried(check, *copy, uses);
    else if (clause.as<ClauseKind>() == ClauseKind::LastPrivate && clause.kids.size() == 4)
      checkLast(check, *copy, uses);
  }
}

} // namespace parcheck::checks
