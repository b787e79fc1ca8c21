#include "checks/concurrency.h"

#include <llvm/ADT/STLExtras.h>

namespace parcheck::checks {

using namespace model;

namespace {

bool within(const Access& access, const Scope* level, ScopeKind kind) {
  return llvm::any_of(scopesBetween(access.scope, level),
                      [&](const Scope* scope) { return scope->kind == kind; });
}

/// Whether the access lies in work that `team` shares out, and not a team inside it.
bool isSharedOutBy(const Access& access, const Scope* team) {
  return llvm::any_of(scopesBetween(access.scope, team), [&](const Scope* scope) {
    return scope->kind == ScopeKind::Share &&
           llvm::none_of(scopesBetween(scope, team), [](const Scope* outer) {
             return outer->kind == ScopeKind::Team || outer->kind == ScopeKind::League;
           });
  });
}

/// A clause that fills its copies from a variable stores to it only after all of them are filled.
Term isFilledFirst(RegionCheck& check, const Pair& pair) {
  const auto [store, fill] = pair.a.writes() ? std::pair(&pair.a, &pair.b) : std::pair(&pair.b, &pair.a);
  bool own = false;
  if (store->site.node->op == ir::Op::Clause && !fill->writes())
    ir::walk(*store->site.node, [&](const ir::Node& part) { own |= &part == fill->site.node; });
  Term sameTime = check.terms.truth(own && store->scope == fill->scope);
  if (own)
    for (const Scope* scope : scopesBetween(store->scope, pair.level))
      sameTime &= allEqual(check.terms, scope->ids, pair.second(scope->ids));
  return sameTime;
}

/// That no barrier of a warp, or of a part of one, lies between two threads of a block.
Term inSameWarpPhase(const Launch& launch, const Clocks& a, const Clocks& b, Substitution& second) {
  Term whole = a.warpPhase - second(b.warpPhase);
  Term same = whole.of(1);
  for (const auto [index, part] : llvm::enumerate(launch.warpParts)) {
    // The lanes on the two sides of a branch meet if each side has a barrier.
    if (llvm::is_contained(launch.warpParts, WarpPart{part.key, ~part.member}) && !part.member.constant())
      continue;
    const auto count = [&](const Clocks& clocks) {
      return index < clocks.partPhases.size() ? clocks.partPhases[index] : whole.of(0);
    };
    const Term ahead = count(a) - second(count(b));
    whole = whole - ahead;
    same &= eq(ahead, 0) | ne(part.key, second(part.key)) | ~(part.member & second(part.member));
  }
  const Term warp = div(launch.rank(), launch.warpWidth);
  return same & (eq(whole, 0) | ne(warp, second(warp)));
}

/// Vector code keeps a dependence that runs forward in the text, as long as no inner loop turns it round.
Term lanesConflict(const Pair& pair) {
  const Scope* lanes = pair.level;
  Terms& terms = *pair.a.guard->pool;
  if (lanes->ids.size() != 1) return terms.truth(true);
  const Term distance = pair.second(lanes->ids.front()) - lanes->ids.front();
  const Term near = lanes->size ? lt(distance, lanes->size) & lt(-distance, lanes->size) : terms.truth(true);
  const bool looped = llvm::any_of(scopesBetween(pair.a.scope, lanes), [&](const Scope* scope) {
    return scope->kind == ScopeKind::Loop && !scope->divided && scope->contains(pair.b.scope);
  });
  return looped || &pair.a == &pair.b ? near
                                      : near & (&pair.a < &pair.b ? le(distance, -1) : ge(distance, 1));
}

} // namespace

const Clocks& clocksAt(const Access& access, const Scope* level) {
  const Clocks* clocks = &access.clocks;
  for (const Scope* scope : scopesBetween(access.scope, level))
    if (scope->kind == ScopeKind::Team || scope->kind == ScopeKind::League || scope->kind == ScopeKind::Task)
      clocks = &scope->entry;
  return *clocks;
}

llvm::SmallVector<std::pair<const Scope*, bool>, 4> levelsOf(const RegionCheck& check, const Access& a,
                                                             const Access& b) {
  llvm::SmallVector<std::pair<const Scope*, bool>, 4> levels;
  const auto around = scopesBetween(a.scope, check.region.outside);
  // Tasks run one after another unless a team is there to share them.
  const auto hasTeam = [&](const Scope* scope) {
    const auto* const team = std::find_if(llvm::find(around, scope), around.end(),
                                          [](const Scope* outer) { return outer->kind == ScopeKind::Team; });
    return team != around.end() && !(*team)->size.isTrue();
  };
  for (const Scope* scope : around) {
    if ((!scope->isFork() && scope->kind != ScopeKind::Task) || !scope->contains(b.scope)) continue;
    if ((within(a, scope, ScopeKind::Task) || within(b, scope, ScopeKind::Task)) && hasTeam(scope))
      levels.emplace_back(scope, true);
    if (!scope->isFork() || llvm::all_of(scope->ids, [](Term id) { return id.constant().has_value(); }))
      continue;
    if (scope->kind == ScopeKind::TaskLoop && !hasTeam(scope)) continue;
    // Of a team that is only implied, nothing is known but that it shares out this work.
    if (!scope->implied || (isSharedOutBy(a, scope) && isSharedOutBy(b, scope)))
      levels.emplace_back(scope, false);
  }
  return levels;
}

Pair pairAt(RegionCheck& check, const Access& a, const Access& b, std::pair<const Scope*, bool> level) {
  const auto [scope, amongTasks] = level;
  // Among tasks the creator is the same, so its own id is not renamed.
  const std::uint32_t age =
      amongTasks && !scope->ids.empty() ? std::max(scope->age, scope->ids.back()->newest) : scope->age;
  return {a, b, scope, amongTasks, check.second(age)};
}

Term concurrent(RegionCheck& check, const Pair& pair) {
  if (pair.amongTasks) return stillRunning(check, pair);
  const Scope* fork = pair.level;
  const Term different = ~allEqual(check.terms, fork->ids, pair.second(fork->ids));
  const Clocks& a = clocksAt(pair.a, fork);
  const Clocks& b = clocksAt(pair.b, fork);
  switch (fork->kind) {
  case ScopeKind::Team:
    return different & eq(a.phase, pair.second(b.phase)) & ~waitsDirectly(pair) & ~isFilledFirst(check, pair);
  case ScopeKind::Grid: return different & eq(a.gridPhase, pair.second(b.gridPhase));
  case ScopeKind::Block:
    return different & eq(a.phase, pair.second(b.phase)) &
           inSameWarpPhase(*check.region.launch, a, b, pair.second);
  case ScopeKind::Lanes: return different & fork->deferred & lanesConflict(pair);
  case ScopeKind::TaskLoop: return different & fork->deferred;
  default: return different;
  }
}

bool isUntracked(const RegionCheck& check, const Access& access) {
  Term object = access.object;
  if (!object) return true;
  for (; object.is(Meaning::Load); object = object[0]) {
    const Object* holder = check.run.find(rootOf(object));
    if (check.varies(object[2]) && !check.terms.functionInfo(object).owned &&
        (!holder || holder->space != ir::Space::ThreadLocal))
      return true;
  }
  // What a loop of the region left in a pointer may be an instance's own, though its trips are constant.
  const bool leftByLoop =
      object.is(Meaning::Approximate) && llvm::any_of(check.terms.functionInfo(object).parameters,
                                                      [&](Term trip) { return check.varies(trip); });
  if ((!check.varies(object) && !leftByLoop) || object.is(Meaning::Pure)) return false;
  return access.writes() || !object.is(Kind::Apply) || !check.terms.functionInfo(object).linked;
}

bool isOutOfView(const RegionCheck& check, Term object) {
  if (object.is(Meaning::Load))
    return !check.terms.functionInfo(object).owned || isOutOfView(check, object[0]);
  const Object* known = check.run.find(object);
  return known ? known->space == ir::Space::Unknown : !object.is(Meaning::Pure);
}

bool isLaunchSize(const RegionCheck& check, Term term) {
  const std::optional<Launch>& launch = check.region.launch;
  return launch && (llvm::is_contained(launch->block, term) || llvm::is_contained(launch->grid, term));
}

Term sameObject(const RegionCheck& check, const Pair& pair, Term ofA, Term ofB) {
  Terms& terms = check.terms;
  if (ofA.is(Meaning::Load) && ofB.is(Meaning::Load)) {
    const Term holders = sameObject(check, pair, ofA[0], ofB[0]);
    return holders.isFalse() ? holders : holders & eq(ofA[1], pair.second(ofB[1]));
  }
  if (ofA != ofB) return terms.truth(false);
  const Object* object = check.run.find(ofA);
  if (!object) return terms.truth(true);
  if (object->synchronized) return terms.truth(false);
  const bool inside = pair.level->contains(object->scope);
  if (!pair.amongTasks)
    return terms.truth(!inside && !object->directive.samePlace(pair.level->site) &&
                       (object->space != ir::Space::ThreadLocal || pair.level->kind == ScopeKind::Lanes));
  if (object->space == ir::Space::ThreadLocal) return terms.truth(false);
  // A creator's variable is one object for all its tasks, unless a loop makes it anew.
  Term same = terms.truth(true);
  if (inside)
    for (const Scope* scope : scopesBetween(object->scope, pair.level)) {
      if (scope->isFork() || scope->kind == ScopeKind::Task) return terms.truth(false);
      same &= allEqual(terms, scope->ids, pair.second(scope->ids));
    }
  return same;
}

Term overlap(const Pair& pair) {
  const Term distance = pair.a.offset - pair.second(pair.b.offset);
  const auto sizeA = pair.a.size.constant();
  const auto sizeB = pair.b.size.constant();
  // Where both are aligned alike, only an equation is left, which the solver takes much better.
  if (const Int step = stride(distance);
      sizeA && sizeB && step >= std::max(*sizeA, *sizeB) && constantPart(distance) % step == 0)
    return eq(distance, 0);
  return lt(distance, pair.second(pair.b.size)) & lt(-distance, pair.a.size) & ge(pair.a.size, 1) &
         ge(pair.second(pair.b.size), 1);
}

Term excluded(const RegionCheck& check, const Pair& pair) {
  Term shared = check.terms.truth(false);
  // Teams have no way to exclude each other but atomics.
  if (pair.level->kind == ScopeKind::League && !pair.amongTasks) return shared;
  for (const HeldLock& a : pair.a.locks)
    for (const HeldLock& b : pair.b.locks) {
      if (!pair.level->contains(a.holder) || !pair.level->contains(b.holder)) continue;
      for (const Target& first : targets(a.address))
        for (const Target& other : targets(b.address))
          if (first.object && other.object)
            shared |= a.held & first.condition & pair.second(b.held & other.condition) &
                      sameObject(check, pair, first.object, other.object) &
                      eq(first.offset, pair.second(other.offset));
    }
  return shared;
}

const Scope* dividedLoop(const Pair& pair) {
  if (pair.amongTasks) return nullptr;
  const Scope* found = nullptr;
  for (const Scope* scope : scopesBetween(pair.a.scope, pair.level)) {
    if (scope->divided && scope->contains(pair.b.scope) && !found) found = scope;
    if (scope->isFork() && !scope->site.samePlace(pair.level->site) &&
        (!found || !scope->site.samePlace(scope->parent->site)))
      found = nullptr;
  }
  return found;
}

} // namespace parcheck::checks
