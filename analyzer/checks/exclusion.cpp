#include "checks/exclusion.h"

#include "checks/concurrency.h"
#include "checks/witness.h"

#include <llvm/ADT/STLExtras.h>

namespace parcheck::checks {

using namespace model;

namespace {

/// With two kinds of protection, the outer one may span what the inner one does not.
bool isProtectedOnce(const Access& access) {
  return access.object && access.locks.size() == (access.atomic ? 0 : 1);
}

bool isOrdered(const Access& access) { return access.sinks > 0 || access.afterWait; }

/// Whether another instance may make the write while this one is about to make the read.
bool meet(RegionCheck& check, const Access& write, const Access& read) {
  return llvm::any_of(levelsOf(check, write, read), [&](auto level) {
    const Pair pair = pairAt(check, write, read, level);
    const Term same = sameObject(check, pair, write.object, read.object) & overlap(pair);
    return !same.has(Approximate | Data) &&
           check
               .ask({{same, concurrent(check, pair), write.guard, pair.second(read.guard)},
                     {write.given, pair.second(read.given)}})
               .possible();
  });
}

bool isSplit(const Access& write, const Access& read) {
  return read.offset == write.offset && read.previous.is(Role::Synchronized) &&
         read.previous != write.previous && write.stored != read.previous &&
         !mentions(write.stored, write.previous) && !write.guard.has(Synchronized) &&
         read.clocks.phase == write.clocks.phase;
}

bool isCarried(const Access& write, const Access& read) {
  const Term distance = write.offset - read.offset;
  return !write.atomic && distance.constant().value_or(0) != 0 && !write.offset.constant() &&
         !write.offset.has(Instance) && read.previous.is(Meaning::Load) && !write.guard.has(Data) &&
         llvm::any_of(scopesBetween(write.scope), [&](const Scope* scope) {
           return scope->divided && mentions(write.offset, scope->ids.front());
         });
}

} // namespace

void checkExclusion(RegionCheck& check) {
  std::vector<const Access*> reads;
  for (const Access& access : check.region.accesses)
    if (access.mode == Mode::Read && access.previous && isProtectedOnce(access)) reads.push_back(&access);
  for (const Access& write : check.region.accesses) {
    if (check.hasFindings() || check.exhausted()) return;
    if (!write.stored || !write.previous || !isProtectedOnce(write) || isOrdered(write)) continue;
    for (const Access* read : reads) {
      if (read->object != write.object || !mentions(write.stored, read->previous)) continue;
      const bool split = isSplit(write, *read);
      if ((!split && !isCarried(write, *read)) || !meet(check, write, split ? write : *read)) continue;
      Finding& finding = check.report(
          split ? "data-race" : "loop-carried-dependence", Severity::Warning, write.site,
          words(
              split
                  ? "'{0}' is read and written in separate protected steps, so an update between them is lost"
                  : "the lock keeps iterations from changing '{0}' at once, but not from doing so out of "
                    "order",
              bufferName(check, write)));
      finding.subject = bufferName(check, write);
      finding.related = {{read->site.location(), "the value that is stored comes from this read"}};
      noteCalls(check, finding, write.scope);
      break;
    }
  }
}

} // namespace parcheck::checks
