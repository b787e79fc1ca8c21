#include "checks/unset_shared.h"

#include "checks/witness.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>

namespace parcheck::checks {

using namespace model;
using Uses = llvm::ArrayRef<const Access*>;

namespace {

/// Whether the access gives its bytes a value that owes nothing to their old one.
bool sets(const Access* use) { return use->writes() && !use->combiner; }

void report(RegionCheck& check, const Access& read, const Question& question, const char* pattern) {
  const solve::Solution solution = check.glance(question);
  if (!solution.possible()) return;
  const solve::Valuation values = check.smallest(question, idsAround(read.scope), solution.values);
  const std::string name = bufferName(check, read);
  Finding& finding = check.report("incomplete-coverage", Severity::Warning, read.site, words(pattern, name));
  finding.subject = name;
  const InstanceView view(check, values);
  const std::string with = recordInputs(check, finding, question, values);
  finding.related.push_back(
      {finding.location, words("{0}{1} reads {2}, and shared memory starts without values", with,
                               view.who(read.scope).instance, view.element(read))});
  noteCalls(check, finding, read.scope);
}

/// Each thread may set its own element, and a tree then gathers the elements of those that did not.
void checkGathered(RegionCheck& check, Uses uses) {
  const Launch& launch = *check.region.launch;
  const Term thread = launch.threadIndex[0];
  const auto isOwn = [&](const Access* use) { return use->offset == thread * use->size && !use->vague; };
  const Term size = uses.front()->size;
  if (thread.constant() || !size.constant()) return;
  Term set = check.terms.truth(false);
  for (const Access* use : uses) {
    if (use->size != size || (use->writes() && !isOwn(use))) return;
    if (!sets(use)) continue;
    if (use->guard.has(Approximate | Data) || symbolsSince(use->guard, launch.blockScope->age).size() > 1 ||
        llvm::any_of(leaves(use->guard), [&](Term leaf) {
          return check.varies(leaf) && leaf != thread && !llvm::is_contained(launch.blockIndex, leaf);
        }))
      return;
    set |= use->guard;
  }
  if (set.isTrue()) return;
  for (const Access* use : uses) {
    const Term distance = use->offset - thread * size;
    if (use->mode != Mode::Read || !use->previous || distance.isFalse() || mentions(distance, thread) ||
        use->guard.has(Approximate | Data) || distance.has(Approximate | Data) || check.hasFindings())
      continue;
    const bool gathered = llvm::any_of(uses, [&](const Access* other) {
      return other->combiner && other->stored && other->guard == use->guard &&
             mentions(other->stored, use->previous);
    });
    if (!gathered) continue;
    const Term other = div(use->offset, size);
    report(check, *use,
           {{~Substitution(thread, other)(set), set, use->guard, ge(distance, 1), lt(other, launch.block[0])},
            {use->given}},
           "this gathers elements of '{0}' that no thread of the block has written");
  }
}

} // namespace

void checkUnsetShared(RegionCheck& check) {
  if (!check.region.launch->site || !check.region.gaps.empty() || check.dialect.isSycl() ||
      check.hasFindings())
    return;
  llvm::MapVector<const Object*, std::vector<const Access*>> arrays;
  for (const Access& access : check.region.accesses) {
    const Object* object = check.run.find(access.object);
    // A pointer that was lost, or loaded from memory that the kernel wrote, may lead to shared memory.
    if (access.writes() && (!access.object || (!object && check.varies(access.object)))) return;
    if (object && object->space == ir::Space::Shared && !object->escaped) arrays[object].push_back(&access);
  }
  for (const auto& [object, uses] : arrays) {
    const Access& first = *uses.front();
    // A sum that nothing reads does no harm.
    const auto isUsed = [&](const Access* use) {
      return use->mode == Mode::Read && check.glance({{use->guard}, {use->given}}).possible();
    };
    if (llvm::any_of(uses, sets))
      checkGathered(check, uses);
    else if (!first.vague && first.reads() && llvm::any_of(uses, isUsed))
      report(check, first, {{first.guard}, {first.given}},
             "'{0}' is read, but no thread of the block gives it a first value");
  }
}

} // namespace parcheck::checks
