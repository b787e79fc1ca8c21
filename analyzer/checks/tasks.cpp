// The order of tasks. A creator counts the tasks that it has spawned and the times that it has waited for
// them, so "created before" and "not yet waited for" are comparisons of integers.
#include "checks/concurrency.h"

#include <llvm/ADT/STLExtras.h>

namespace parcheck::checks {

using namespace model;

namespace {

constexpr std::size_t maxIntermediateTasks = 24;

/// One instance of a task.
struct Spawn {
  Term exists;
  Term number;
  Term deferred;
  std::vector<Dependence> dependences;

  Spawn(const Scope* task, llvm::function_ref<Term(Term)> rename)
      : exists(rename(task->guard)), number(rename(task->entry.spawned)), deferred(rename(task->deferred)),
        dependences(task->dependences) {
    for (Dependence& dependence : dependences) dependence.address = rename(dependence.address);
  }
};

Term same(Term term) { return term; }

/// The tasks around an access, from the creator's child inwards.
llvm::SmallVector<const Scope*> tasksAround(const Access& access, const Scope* creator) {
  llvm::SmallVector<const Scope*> tasks;
  for (const Scope* scope : scopesBetween(access.scope, creator))
    if (scope->kind == ScopeKind::Task)
      tasks.insert(tasks.begin(), scope);
    else if (scope->kind == ScopeKind::Team)
      tasks.clear(); // A team's tasks end with it.
  return tasks;
}

std::vector<const Scope*> childrenWithDependences(const RegionCheck& check, const Scope* creator) {
  std::vector<const Scope*> children;
  for (const Scope* task : check.region.tasks) {
    const auto between = scopesBetween(task->parent, creator);
    if (!task->dependences.empty() && creator->contains(task->parent) &&
        llvm::none_of(between,
                      [](const Scope* scope) { return scope->kind == ScopeKind::Task || scope->isFork(); }))
      children.push_back(task);
  }
  return children;
}

Term sameAddress(Term a, Term b) {
  const auto first = targets(a);
  const auto second = targets(b);
  if (first.size() != 1 || second.size() != 1 || !first[0].object || !second[0].object) return eq(a, b);
  const Term x = first[0].object;
  const Term y = second[0].object;
  const Term objects = x.is(Meaning::Load) && y.is(Meaning::Load) ? sameAddress(x[0] + x[1], y[0] + y[1])
                                                                  : a.of(x == y ? 1 : 0);
  return objects & eq(first[0].offset, second[0].offset);
}

/// With `exclusive`, that the two never run together; otherwise that the later waits for the earlier.
Term depends(const Spawn& earlier, const Spawn& later, bool exclusive = false) {
  Term found = earlier.number.of(0);
  for (const Dependence& a : earlier.dependences)
    for (const Dependence& b : later.dependences)
      if (exclusive ? a.kind == ir::ClauseKind::DependExclusive && b.kind == a.kind
                    : a.kind != b.kind || a.kind == ir::ClauseKind::DependOut)
        found |= sameAddress(a.address, b.address);
  return found & lt(earlier.number, later.number);
}

/// Whether a task group of the creator's is around the task, and not around `outside`.
bool isInGroup(const Scope* task, const Scope* creator, const Scope* outside) {
  return llvm::any_of(scopesBetween(task, creator), [&](const Scope* scope) {
    return scope->kind == ScopeKind::TaskGroup && !(outside && scope->contains(outside));
  });
}

/// A point in a creator's code, or the end of it.
struct Moment {
  const Scope* creator;
  const Scope* scope; ///< Task groups that are not around this have ended.
  Term spawned;
  Substitution* second = nullptr;
};

/// That dependences make `first` end before `last` starts, or else before the creator has come to `now`.
Term finishedBefore(RegionCheck& check, const Scope* first, const std::optional<Spawn>& last, Moment now) {
  const auto spawn = [&](const Scope* task, bool renamed) {
    Spawn made(task, [&](Term term) { return renamed ? (*now.second)(term) : term; });
    if (isInGroup(task, now.creator, now.scope)) made.deferred = check.terms.truth(false);
    return made;
  };
  std::vector<std::pair<Spawn, Term>> after{{spawn(first, false), check.terms.truth(true)}};
  if (!first->dependences.empty())
    for (const Scope* task : childrenWithDependences(check, now.creator))
      for (const bool renamed : {false, now.second != nullptr}) {
        const Spawn middle = spawn(task, renamed);
        if (after.size() > maxIntermediateTasks || llvm::any_of(after, [&](const auto& known) {
              return known.first.number == middle.number && known.first.exists == middle.exists;
            }))
          continue;
        Term reached = check.terms.truth(false);
        for (const auto& [earlier, condition] : after) reached |= condition & depends(earlier, middle);
        if (!reached.isFalse()) after.emplace_back(middle, reached & middle.exists);
      }
  Term finished = last ? depends(after.front().first, *last, true) : check.terms.truth(false);
  for (const auto& [task, condition] : after) {
    finished |= condition & ~task.deferred & lt(task.number, now.spawned);
    if (last) finished |= condition & depends(task, *last);
  }
  return finished;
}

/// That the innermost of the tasks outlives the outermost.
Term outlives(RegionCheck& check, llvm::ArrayRef<const Scope*> tasks) {
  Term escaped = check.terms.truth(false);
  for (const auto [parent, child] : llvm::zip(tasks, tasks.drop_front())) {
    const auto between = scopesBetween(child, parent);
    if (llvm::any_of(between, [](const Scope* scope) { return scope->kind == ScopeKind::TaskGroup; })) break;
    escaped |= eq(child->entry.waits, parent->exit.waits) &
               ~finishedBefore(check, child, std::nullopt, {parent, parent, parent->exit.spawned}) &
               child->deferred;
  }
  return escaped;
}

/// What the loops around both say of counts that have no closed form: a task that is running was created on
/// this trip or an earlier one, and the counts have not fallen since.
Term inOrderOfTrips(const Pair& pair, const Scope* child) {
  const Clocks& counts = child->entry;
  Term sameTrip = counts.waits.of(1);
  Term earlier = counts.waits.of(0);
  Term sameCounts =
      eq(counts.waits, pair.second(counts.waits)) & eq(counts.spawned, pair.second(counts.spawned));
  const auto around = scopesBetween(child, pair.level);
  for (const Scope* loop : llvm::reverse(around)) {
    if (loop->kind != ScopeKind::Loop) continue;
    if (const Term trip = loop->ids.front(); loop->contains(pair.b.scope)) {
      earlier |= sameTrip & lt(trip, pair.second(trip));
      sameTrip &= eq(trip, pair.second(trip));
    } else {
      sameCounts = trip.of(1);
    }
  }
  return (earlier & le(counts.waits, pair.second(counts.waits))) | (sameTrip & sameCounts);
}

} // namespace

Term stillRunning(RegionCheck& check, const Pair& pair) {
  const auto tasks = tasksAround(pair.a, pair.level);
  if (tasks.empty()) return check.terms.truth(false);
  const Scope* child = tasks.front();
  const Clocks& clocks = clocksAt(pair.b, pair.level);
  const Term now = pair.second(clocks.spawned);
  Term running = lt(child->entry.spawned, now) & eq(child->entry.phase, pair.second(clocks.phase));
  for (const Scope* group : scopesBetween(child, pair.level)) {
    if (group->kind != ScopeKind::TaskGroup) continue;
    if (!group->contains(pair.b.scope)) return check.terms.truth(false);
    for (const Scope* loop : scopesBetween(group, pair.level))
      running &= allEqual(check.terms, loop->ids, pair.second(loop->ids));
  }
  if (running.isFalse()) return running;
  if (child->entry.spawned.has(Approximate) || child->entry.waits.has(Approximate))
    running &= inOrderOfTrips(pair, child);

  const auto others = tasksAround(pair.b, pair.level);
  std::optional<Spawn> later;
  if (!others.empty()) later.emplace(others.front(), [&](Term term) { return pair.second(term); });
  running &=
      ne(tasks.back()->ids.front(), pair.second((others.empty() ? pair.level : others.back())->ids.front()));
  const Term unwaited = eq(child->entry.waits, pair.second(clocks.waits));
  const Term unordered =
      unwaited.isFalse()
          ? unwaited
          : unwaited & ~finishedBefore(check, child, later, {pair.level, pair.b.scope, now, &pair.second});
  return running & (unordered | outlives(check, tasks));
}

bool mayBeChained(RegionCheck& check, const Pair& pair, const solve::Valuation& values) {
  if (!pair.amongTasks) return waitsThroughOthers(pair, values);
  const auto tasks = tasksAround(pair.a, pair.level);
  const auto others = tasksAround(pair.b, pair.level);
  const auto children = childrenWithDependences(check, pair.level);
  const auto inLoop = [&](const Scope* task) {
    return llvm::any_of(scopesBetween(task, pair.level),
                        [](const Scope* scope) { return scope->kind == ScopeKind::Loop; });
  };
  if ((children.size() < maxIntermediateTasks && llvm::none_of(children, inLoop)) ||
      values.holds(outlives(check, tasks)))
    return false;

  // A chain needs a task in between that waits for the first, and one for which the second, or the creator,
  // waits.
  const auto fixed = [&](Term term) {
    Substitution known;
    for (const Term symbol : symbolsSince(term, pair.level->age)) known.add(symbol, term.of(values(symbol)));
    return known(term);
  };
  const auto second = [&](Term term) { return fixed(pair.second(term)); };
  const Spawn first(tasks.front(), fixed);
  const Term now = second(clocksAt(pair.b, pair.level).spawned);
  const auto exists = [&](llvm::function_ref<Term(const Scope*, const Spawn&)> link) {
    return llvm::any_of(children, [&](const Scope* task) {
      const Spawn middle(task, same);
      return !check
                  .ask({{link(task, middle), middle.exists, lt(first.number, middle.number),
                         lt(middle.number, now)}})
                  .impossible();
    });
  };
  return exists([&](const Scope*, const Spawn& middle) { return depends(first, middle); }) &&
         exists([&](const Scope* task, const Spawn& middle) {
           if (isInGroup(task, pair.level, nullptr)) return check.terms.truth(true);
           return others.empty() ? ~middle.deferred
                                 : (~middle.deferred) | depends(middle, {others.front(), second});
         });
}

} // namespace parcheck::checks
