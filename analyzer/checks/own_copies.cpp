#include "checks/own_copies.h"

#include "checks/race_report.h"
#include "checks/witness.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>

namespace parcheck::checks {

using namespace model;
using ir::ClauseKind;
using Uses = llvm::ArrayRef<const Access*>;

namespace {

Finding& report(RegionCheck& check, Severity severity, Site site, const std::string& name,
                const char* pattern, const char* rule = "private-misuse") {
  Finding& finding = check.report(rule, severity, site, words(pattern, name));
  finding.subject = name;
  return finding;
}

bool happens(RegionCheck& check, const Access& access) {
  return check.ask({{access.guard, ge(access.size, 1)}, {access.given}}).possible();
}

void checkSetByOne(RegionCheck& check) {
  llvm::DenseSet<const ir::Node*> reported;
  for (const Hazard& hazard : check.region.hazards) {
    if (hazard.kind != Hazard::Kind::SetByOne || reported.contains(hazard.other.node) ||
        hazard.guard.has(Data | Approximate) || !check.isReached(hazard))
      continue;
    reported.insert(hazard.other.node);
    Finding& finding = report(check, Severity::Error, hazard.site, hazard.site.text(),
                              "each thread has its own '{0}', and only one of them has given it a value");
    finding.related.push_back({hazard.other.location(), "one thread sets it here"});
    if (hazard.other.text().ends_with("single"))
      suggestClause(finding, hazard.other, "", "copyprivate(" + finding.subject + ")");
  }
}

/// The accesses to each copy that a clause makes, and to the storage that came with it.
llvm::MapVector<const Object*, std::vector<const Access*>> usesOfCopies(const RegionCheck& check) {
  llvm::MapVector<const Object*, std::vector<const Access*>> uses;
  for (const Access& access : check.region.accesses) {
    const Object* object = check.run.find(access.object);
    if (!object || !object->directive) continue;
    // A copy comes before whatever its constructor allocates.
    while (!object->clause && object->serial > 0 &&
           check.run.objects[object->serial - 1].directive.node == object->directive.node)
      object = &check.run.objects[object->serial - 1];
    if (object->clause) uses[object].push_back(&access);
  }
  return uses;
}

/// Whether code outside the task may use the variable of which it has a copy, once `write` is done.
bool isWantedOutside(const RegionCheck& check, const Object& copy, const Access& write) {
  return llvm::any_of(check.region.accesses, [&](const Access& other) {
    const Object* original = other.object ? check.run.owner(other.object) : nullptr;
    if (copy.scope->contains(other.scope) || !other.reads() || !original || original == &copy) return false;
    // What a reference parameter names is the caller's to use.
    const bool given = other.implicit && other.site.text() == copy.name && original->name != copy.name;
    return given ||
           (original->name == copy.name && (&other > &write || original->space == ir::Space::Unknown));
  });
}

/// A task's variables are copies unless a clause says otherwise, so what it only writes to them is lost.
void checkTaskResult(RegionCheck& check, const Object& copy, Uses uses) {
  const auto* const found = llvm::find_if(
      uses, [&](const Access* use) { return use->writes() && copy.scope->contains(use->scope); });
  if (found == uses.end() || copy.escaped || (*found)->vague) return;
  const Access& write = **found;
  const auto around = scopesBetween(write.scope, copy.scope);
  const auto isUsed = [&](const Access* use) {
    const bool later = use > &write || (!around.empty() && around.back()->contains(use->scope));
    return use->object == write.object && use->mode == Mode::Read && later;
  };
  // `a[k++]` uses the value without another read.
  const auto isPassedOn = [&](const Access& other) {
    return write.mode == Mode::Update && other.writes() && !other.implicit &&
           copy.scope->contains(other.scope) && (!other.object || check.run.owner(other.object) != &copy);
  };
  if (llvm::any_of(uses, isUsed) || llvm::any_of(check.region.accesses, isPassedOn) ||
      !isWantedOutside(check, copy, write) || !happens(check, write))
    return;
  Finding& finding = report(check, Severity::Warning, write.site, copy.name,
                            "the task has its own copy of '{0}', so this value is lost when it ends");
  suggestClause(finding, copy.directive, copy.name, "shared(" + copy.name + ")");
}

/// A private container starts empty, whatever the size of the original.
void checkEmptyCopy(RegionCheck& check, const Object& copy, Uses uses) {
  const auto isElement = [&](const Access* use) {
    const Site made = check.run.find(use->object)->site;
    return made && made.node->op == ir::Op::Allocate && made.node->kids[0].text == "empty";
  };
  const auto grows = [&](const Access* use) {
    return isElement(use) ? use->implicit : use->writes() && !use->implicit;
  };
  if (copy.escaped || llvm::any_of(uses, grows)) return;
  for (const Access* use : llvm::make_filter_range(uses, isElement)) {
    if (use->vague || !happens(check, *use)) continue;
    const bool reduced = copy.clause.node->as<ClauseKind>() == ClauseKind::Reduction;
    Finding& finding = report(check, Severity::Error, use->site, copy.name,
                              "each thread's copy of '{0}' starts empty, so it has no such element",
                              reduced ? "reduction-misuse" : "private-misuse");
    if (!reduced) return suggestClause(finding, copy.directive, copy.name, "firstprivate(" + copy.name + ")");
    return finding.related.push_back(
        {copy.clause.location(), "fix: give the reduction an 'initializer' that sets the size"});
  }
}

/// A sum in a variable that is both `firstprivate` and `lastprivate`.
void checkLastShare(RegionCheck& check, const Object& copy, Uses uses) {
  const auto op = commonCombiner(uses);
  if (copy.clause.node->kids.size() <= 4 || copy.array || !op) return;
  const Access& write =
      **llvm::find_if(uses, [](const Access* use) { return use->writes() && use->combiner; });
  if (!write.stored || !write.stored.has(Data)) return;
  Finding& finding = report(check, Severity::Warning, write.site, copy.name,
                            "'lastprivate' keeps only what one thread has gathered in '{0}'");
  finding.related.push_back(
      {copy.clause.location(), words("fix: use 'reduction({0}:{1})' instead", spelling(*op), copy.name)});
}

/// What a thread's own variable has gathered over its iterations of one of the loops; null if there is none.
Term shareIn(const RegionCheck& check, Term value, const llvm::DenseSet<Term>& counters) {
  Term found;
  visit(value, [&](Term part) {
    if (!part.is(Meaning::Approximate) && !part.is(Meaning::Monotone))
      return part.has(Approximate) && !part.is(Meaning::Load);
    if (const TermList& parameters = check.terms.functionInfo(part).parameters;
        !parameters.empty() && counters.contains(parameters.front()) && part->sort != Sort::Pointer)
      found = part;
    return false;
  });
  return found;
}

/// A reduction by hand needs the share of each thread, once.
void checkShares(RegionCheck& check) {
  llvm::DenseSet<Term> counters;
  for (const Access& access : check.region.accesses)
    for (const Scope* scope : scopesBetween(access.scope, check.region.outside))
      if (scope->divided) counters.insert(scope->ids.front());
  for (const Access& access : check.region.accesses) {
    const Object* owner = access.object ? check.run.owner(access.object) : nullptr;
    if (!access.stored || !access.previous || access.implicit || check.varies(access.offset) ||
        !access.object || check.varies(access.object) ||
        (owner && (owner->clause || owner->space == ir::Space::ThreadLocal)) ||
        access.guard.has(Approximate | Data))
      continue;
    const Term share = shareIn(check, access.stored, counters);
    // What starts from the thread's number, as a generator's state does, is meant to differ.
    if (!share || share.has(Instance) || mentions(access.previous, share)) continue;
    const auto around = scopesBetween(access.scope, check.region.outside);
    const bool byOne = llvm::any_of(around, [](const Scope* scope) { return scope->once; });
    const bool byAll = !byOne && (access.atomic || !access.locks.empty());
    const bool adds = access.combiner == ir::Operator::Add;
    const bool running = counters.contains(share[0]);
    const char* pattern =
        byOne && adds && !running
            ? "only one thread adds its '{0}' here, and the shares of the others are lost"
        : byAll && adds && running && check.terms.functionInfo(share).name != check.nameOf(access.object)
            ? "'{0}' holds all the thread's iterations so far, and is added here in each of them"
        : byAll && !running && access.mode == Mode::Write && !mentions(access.stored, access.previous)
            ? "each thread stores its own '{0}' here, so only the last share is kept"
            : nullptr;
    if (!pattern || check.hasFindings() || !happens(check, access)) continue;
    report(check, Severity::Warning, access.site, check.terms.functionInfo(share).name, pattern,
           "missing-reduction");
  }
}

/// An array with a slot for each thread, and too few for a team of two or for the team that is asked for.
void checkSlots(RegionCheck& check) {
  constexpr Int largestStatedTeam = 1024;
  for (const Access& access : check.region.accesses) {
    const Object* array = check.run.find(access.object);
    if (!array || !array->extent || !array->extent.constant() || !access.offset.has(Instance) || access.vague)
      continue;
    for (const Scope* team : scopesBetween(access.scope, check.region.outside)) {
      if (team->kind != ScopeKind::Team || team->implied || leaves(access.offset) != team->ids) continue;
      const Term thread = team->ids.front();
      const Question question{
          {gt(access.offset + access.size, array->extent), access.guard,
           le(thread, team->size->range.high <= largestStatedTeam ? largestStatedTeam : 1)},
          {access.given}};
      if (access.guard.has(Approximate | Data) || !check.ask(question).possible()) continue;
      Finding& finding = report(check, Severity::Warning, access.site, bufferName(check, access),
                                "'{0}' has no element for some of the threads", "shared-variable");
      return finding.related.push_back(
          {array->site ? array->site.location() : array->declared,
           "fix: size it by omp_get_max_threads(), or by the team's 'num_threads'"});
    }
  }
}

} // namespace

void checkOwnCopies(RegionCheck& check) {
  checkSetByOne(check);
  if (check.wants("shared-variable") && !check.dialect.isOpenAcc()) checkSlots(check);
  llvm::DenseSet<const ir::Node*> seen;
  for (const auto& [copy, uses] : usesOfCopies(check)) {
    if (!seen.insert(copy->clause.node).second) continue;
    if (copy->clause.node->as<ClauseKind>() != ClauseKind::FirstPrivate)
      checkEmptyCopy(check, *copy, uses);
    else if (copy->scope->kind == ScopeKind::Task)
      checkTaskResult(check, *copy, uses);
    else
      checkLastShare(check, *copy, uses);
  }
  if (check.wants("missing-reduction")) checkShares(check);
}

} // namespace parcheck::checks
