// OpenMP's constructs, as forks, shared-out work and tasks.
#include "exec/executor.h"

#include <llvm/ADT/STLExtras.h>

namespace parcheck::exec {

using namespace model;
using ir::ClauseKind;
using ir::Construct;

namespace {

constexpr Range threadCounts{1, 1 << 20};

auto clauses(const Node& directive, ClauseKind kind) {
  return llvm::make_filter_range(llvm::drop_end(directive.kids),
                                 [kind](const Node& clause) { return clause.as<ClauseKind>() == kind; });
}

bool has(const Node& directive, ClauseKind kind) { return !clauses(directive, kind).empty(); }

/// The loops that the directive divides.
unsigned loopCount(const Node& directive) {
  std::int64_t count = 0;
  ir::walk(directive.kids.back(), [&](const Node& node) {
    if (node.op == ir::Op::Iteration && count == 0) count = node.value;
  });
  return static_cast<unsigned>(count);
}

/// When what an iteration adds to a linear variable surely is not its step.
Term missesStep(Term added, Term step) {
  return added.has(Approximate | Pending) || !(added - step)->range.within({-(1 << 20), 1 << 20})
             ? added.of(0)
             : ne(added, step);
}

/// The teams of a league that ask for the same number of threads get the same.
Term teamSize(Run& run, ScopeKind kind, Term most, bool inLeague) {
  const std::string name = kind == ScopeKind::Team ? "omp_get_num_threads()" : "omp_get_num_teams()";
  const Range range{1, std::clamp(most->range.high, Int{1}, threadCounts.high)};
  if (!inLeague) return run.terms.symbol(name, Role::Input, range);
  const Term size = run.terms.apply(run.terms.newFunction({.name = name, .range = range}), most);
  run.spellings[size] = name;
  return size;
}

} // namespace

Term Executor::clauseValue(const Node& directive, ClauseKind kind) {
  const auto found = clauses(directive, kind);
  return found.empty() ? Term() : eval(found.begin()->kids.front());
}

void Executor::directive(const Node& node) {
  if (state_.dead()) return;
  if (open_.region && open_.region->site.node != &node) run_.nested.insert(&node);
  if (open_.region || !llvm::is_contained(frame().routine->regions, &node)) return construct(node);
  inRegion(site(node), *frame().routine, [&] { construct(node); });
}

void Executor::construct(const Node& node) {
  const Node& body = node.kids.back();
  switch (node.as<Construct>()) {
  case Construct::Parallel: return team(node, ScopeKind::Team, [&] { structured(body); });
  case Construct::Teams: return team(node, ScopeKind::League, [&] { structured(body); });
  case Construct::Target: return target(node);
  case Construct::TargetData:
  case Construct::EnterData:
  case Construct::ExitData:
  case Construct::TargetUpdate: return moveData(node);
  case Construct::Require: return require(node);
  case Construct::For:
  case Construct::Distribute:
  case Construct::Sections:
  case Construct::Single: return share(node);
  case Construct::Section: return once(node, owns(*scope_, {}, {constant(node.span.offset)}));
  case Construct::Masked: {
    const Scope* fork = innermost(ScopeKind::Team);
    const Term filter = clauseValue(node, ClauseKind::Filter);
    return once(node, fork ? eq(fork->ids.front(), filter ? filter : constant(0)) : terms_.truth(true));
  }
  case Construct::Simd: return lanes(node, ScopeKind::Lanes);
  case Construct::TaskLoop: return lanes(node, ScopeKind::TaskLoop);
  case Construct::Ordered: return ordered(node);
  case Construct::Task: return task(node);
  case Construct::TaskWait: return setClock(Clock::Waits, clock(Clock::Waits) + 1);
  case Construct::TaskGroup: {
    const auto copies = privatize(node, [&]() -> Scope& { return enter(ScopeKind::TaskGroup, node); });
    eval(body);
    leave();
    return deprivatize(node, copies);
  }
  }
}

/// Runs a block that must leave each lock as it found it.
void Executor::structured(const Node& body) {
  const State before = state_;
  eval(body);
  for (const auto [index, lock] : llvm::enumerate(open_.locks)) {
    const Term offset = constant(Int(index) * 8);
    const Term start = memory_.read(before, lockCounts_, offset, ir::longType);
    const Term now = memory_.read(state_, lockCounts_, offset, ir::longType);
    if (now == start || state_.dead()) continue;
    hazard(Hazard::Kind::LockLeftHeld, lock.site, scope_->site, gt(now, start));
    memory_.write(state_, lockCounts_, offset, ir::longType, start);
  }
}

void Executor::team(const Node& node, ScopeKind kind, llvm::function_ref<void()> body, bool implied) {
  const Term count = implied ? Term() : clauseValue(node, ClauseKind::Count);
  const Term wanted = implied ? Term() : clauseValue(node, ClauseKind::If);
  const Term limit = implied ? Term() : clauseValue(node, ClauseKind::ThreadLimit);
  const Term usual = clock(Clock::MaxThreads);
  const bool limited = innermost([](const Scope& scope) {
    return (scope.kind == ScopeKind::League || scope.kind == ScopeKind::Target) &&
           has(*scope.site.node, ClauseKind::ThreadLimit);
  });
  Term most = count ? count : kind == ScopeKind::Team ? usual : constant(threadCounts.high);
  if (limited && kind == ScopeKind::Team) most = min(most, usual);
  const bool alone = most.isTrue() || (wanted && wanted.isFalse()) || (implied && run_.root->isMain());
  const Term entryPath = state_.path;
  const Term entryGiven = state_.given;
  const Clocks outer = clocks();
  const Term size =
      alone ? constant(1)
            : teamSize(run_, kind, most,
                       innermost(ScopeKind::League) && innermostFork()->kind == ScopeKind::League);
  // What an earlier team of the region varied in must go on varying.
  if (!innermostFork() &&
      llvm::none_of(open_.region->accesses, [](const Access& access) { return access.given.has(Instance); }))
    open_.region->age = terms_.age();
  const auto open = [&]() -> Scope& {
    Scope& fork = enter(kind, node);
    fork.size = size;
    fork.implied = implied;
    fork.ids = {alone ? constant(0)
                      : terms_.symbol(kind == ScopeKind::Team ? "thread" : "team", Role::Instance,
                                      {0, size->range.high - 1})};
    state_.given &= lt(fork.ids.front(), size) & (alone ? terms_.truth(true) : le(size, most));
    if (wanted) state_.given &= nonZero(wanted) | le(size, 1);
    return fork;
  };
  const auto copies = implied ? (open(), std::vector<PrivateCopy>()) : privatize(node, open);
  const Scope* fork = scope_;
  const Term zero = constant(0);
  setClocks({zero, zero, zero, zero, zero});
  if (!implied)
    for (const Node& clause : clauses(node, ClauseKind::CopyIn)) copyIn(clause);
  if (limit) setClock(Clock::MaxThreads, limit);
  body();
  if (limit) setClock(Clock::MaxThreads, usual);
  state_.path = entryPath;
  state_.given = entryGiven;
  if (!alone) publish(fork);
  leave();
  setClocks(outer);
  deprivatize(node, copies);
}

Term Executor::owns(const Scope& share, const std::string& schedule, TermList work) {
  const bool league = share.site.node->as<Construct>() == Construct::Distribute;
  const Scope* fork = innermost(league ? ScopeKind::League : ScopeKind::Team);
  // The callers of an orphaned `distribute` are teams.
  if (!fork) fork = innermost([](const Scope& scope) { return scope.implied; });
  if (!fork || fork->size.isTrue()) return terms_.truth(true);
  // Only a static schedule gives the same work to the same thread each time.
  if (schedule.empty())
    for (const Scope* scope : scopesBetween(&share, fork))
      if (scope->kind == ScopeKind::Loop) work.push_back(scope->ids.front());
  const std::string name = schedule.empty() ? "owner" + std::to_string(share.age) : schedule;
  return eq(terms_.apply(terms_.function({.name = name + (league ? ".team" : ""),
                                          .meaning = Meaning::Owner,
                                          .range = {0, threadCounts.high}}),
                         work),
            fork->ids.front());
}

void Executor::once(const Node& node, Term condition) {
  const Scope* fork = innermostFork();
  const State before = state_;
  State done;
  branch(
      condition,
      [&] {
        enter(ScopeKind::Share, node).once = true;
        structured(node.kids.back());
        leave();
        done = state_;
        return constant(0);
      },
      [&] { return constant(0); });
  // Some thread has run the block, so shared memory is as that thread left it.
  if (!fork || !done.path || done.dead()) return;
  // A variable of each thread's own gets a value in that thread alone.
  for (const auto& [object, contents] : done.objects) {
    Object* own = run_.objectOf.lookup(object);
    if (!own || own->array || own->scope != fork || contents->cells.size() != 1 ||
        !isUntouched(before, object))
      continue;
    const Cell& cell = contents->cells.front();
    own->setBy = site(node);
    write(object + cell.offset, cell.type,
          ite(condition, cell.value, memory_.unknown(cell.type, Role::Uninitialized, own->name)));
  }
  for (auto& [object, contents] : state_.objects)
    if (isSharedIn(object, fork))
      if (const auto* written =
              llvm::find_if(done.objects, [&](const auto& entry) { return entry.first == object; });
          written != done.objects.end())
        contents = written->second;
}

void Executor::share(const Node& node) {
  const auto construct = node.as<Construct>();
  const Scope* fork = innermost(construct == Construct::Distribute ? ScopeKind::League : ScopeKind::Team);
  if (fork && !fork->site.samePlace(site(node))) rendezvous(node, fork);
  const Term chunk = has(node, ClauseKind::StaticSchedule) ? clauseValue(node, ClauseKind::StaticSchedule)
                                                           : clauseValue(node, ClauseKind::DynamicSchedule);
  const auto copies = privatize(node, [&]() -> Scope& {
    terms_.symbol("", Role::Unknown); // Gives the scope an age of its own, which names its schedule.
    Scope& scope = enter(ScopeKind::Share, node);
    scope.size = chunk;
    scope.loopsToDivide =
        construct == Construct::For || construct == Construct::Distribute ? loopCount(node) : 0;
    return scope;
  });
  const Scope& scope = *scope_;
  if (construct == Construct::Single)
    once(node, owns(scope, {}, {}));
  else
    eval(node.kids.back());
  leave();
  // One thread gathers the results.
  if (!copies.empty())
    branch(
        owns(scope, {}, {constant(-1)}), [&] { return deprivatize(node, copies), constant(0); },
        [&] { return constant(0); });
  if (construct != Construct::Distribute && !has(node, ClauseKind::NoWait) && fork) {
    setClock(Clock::Phase, clock(Clock::Phase) + 1);
    publish(fork);
  }
  for (const Node& clause : clauses(node, ClauseKind::CopyPrivate))
    overwrite(eval(clause.kids[0]), eval(clause.kids[1]));
}

void Executor::lanes(const Node& node, ScopeKind kind) {
  const Term length = clauseValue(node, ClauseKind::SafeLength);
  const Term deferred = isDeferred(node);
  const Term includes = clauseValue(node, ClauseKind::Final);
  const auto copies = privatize(node, [&]() -> Scope& {
    Scope& fork = enter(kind, node);
    fork.size = length;
    fork.deferred = deferred;
    fork.includes = includes;
    fork.loopsToDivide = loopCount(node);
    return fork;
  });
  eval(node.kids.back());
  leave();
  deprivatize(node, copies);
}

void Executor::iteration(const Node& node) {
  // The loops come first, and then the leaves of the directive that divides them.
  TermList counters;
  Scope* scope = scope_;
  for (; scope->kind == ScopeKind::Loop; scope = scope->parent)
    counters.insert(counters.begin(), scope->ids.front());
  Term mine = terms_.truth(true);
  for (const Site pragma = scope->site; scope && scope->site.samePlace(pragma); scope = scope->parent) {
    if (scope->kind == ScopeKind::Lanes || scope->kind == ScopeKind::TaskLoop) scope->ids = counters;
    if (scope->kind != ScopeKind::Share) continue;
    TermList work = counters;
    const Term chunk = scope->size;
    if (chunk && chunk.constant() > 1 && counters.size() == 1) work = {div(counters.front(), chunk)};
    const Node& directive = *scope->site.node;
    const auto evenly = [&](Term size) {
      TermList shape = work;
      shape.push_back(size);
      for (const Scope* loop = scope_; loop->kind == ScopeKind::Loop; loop = loop->parent)
        shape.push_back(loop->size);
      return owns(*scope, "static" + std::to_string(counters.size()), shape);
    };
    // Loops with one static schedule and one number of iterations are divided alike.
    const bool direct = scopesBetween(scope_, scope).size() == counters.size();
    mine &= direct && has(directive, ClauseKind::StaticSchedule) ? evenly(chunk) : owns(*scope, {}, work);
    if (direct && !chunk) scope->usualOwner = evenly(constant(0));
  }
  std::vector<std::pair<PrivateCopy, Term>> starts;
  for (const PrivateCopy& linear : open_.linear)
    if (run_.find(linear.copy)->scope->contains(scope_)) {
      starts.emplace_back(linear, counters.size() == 1 ? linear.start + counters.front() * linear.step
                                                       : memory_.unknown(linear.clause->type));
      write(linear.copy, linear.clause->type, starts.back().second);
    }

  // The loop goes on to the next trip whoever runs this one, so the condition is only a guard.
  const Term entry = state_.path;
  const std::pair order(open_.sinks, open_.afterSource);
  state_.path &= mine;
  structured(node.kids.front());
  // A body that leaves the variable alone means the clause to step it.
  for (const auto& [linear, start] : starts)
    if (const Term now = read(linear.copy, linear.clause->type);
        now != start && run_.find(linear.copy)->directive.samePlace(scope_->parent->site))
      hazard(Hazard::Kind::CounterChanged, site(*linear.clause), site(*linear.clause),
             missesStep(now - start, linear.step));
  if (const Node& loop = *scope_->site.node; scope_->index && scope_->index.has(Pending)) {
    const Node& variable = loop.kids[1];
    const Term place = eval(variable.kids[0]);
    const Term now = read(place, variable.type);
    // A call out of view that has had its address need not have changed it.
    if (now != scope_->index && !mentions(now, place))
      hazard(Hazard::Kind::CounterChanged, site(variable), scope_->site, ne(now, scope_->index));
  }
  state_.path = entry;
  std::tie(open_.sinks, open_.afterSource) = order;
}

/// Whether the construct's work may run beside the code that meets it.
Term Executor::isDeferred(const Node& node) {
  const Term wanted = clauseValue(node, ClauseKind::If);
  Term deferred = wanted ? nonZero(wanted) : terms_.truth(true);
  if (node.as<Construct>() != Construct::Simd)
    for (const Scope* scope : scopesBetween(scope_, innermost(ScopeKind::Team)))
      if (scope->includes) deferred &= ~nonZero(scope->includes);
  return deferred;
}

void Executor::task(const Node& node) {
  const Term deferred = isDeferred(node);
  const Term includes = clauseValue(node, ClauseKind::Final);
  std::vector<Dependence> dependences;
  for (const ClauseKind kind : {ClauseKind::DependIn, ClauseKind::DependOut, ClauseKind::DependExclusive})
    for (const Node& clause : clauses(node, kind)) dependences.push_back({kind, eval(clause.kids[0])});
  const Term entry = state_.path;
  Scope* scope = nullptr;
  const auto copies = privatize(node, [&]() -> Scope& {
    scope = &enter(ScopeKind::Task, node);
    scope->deferred = deferred;
    scope->includes = includes;
    scope->dependences = dependences;
    open_.region->tasks.push_back(scope);
    scope->ids = {terms_.symbol("thread", Role::Instance, {0, threadCounts.high})};
    return *scope;
  });
  setClock(Clock::Spawned, constant(0));
  setClock(Clock::Waits, constant(0));
  structured(node.kids.back());
  state_.path = entry;
  scope->exit = clocks();
  deprivatize(node, copies);
  leave();
  setClock(Clock::Spawned, scope->entry.spawned + 1);
  setClock(Clock::Waits, scope->entry.waits);
}

void Executor::ordered(const Node& node) {
  Scope* loop =
      innermost([](const Scope& scope) { return scope.loopsToDivide > 0 && scope.kind != ScopeKind::Loop; });
  open_.afterSource |= has(node, ClauseKind::Source);
  for (const Node& clause : clauses(node, ClauseKind::Sink)) {
    if (!loop) break;
    loop->sinks.resize(open_.sinks++); // Without those of an earlier attempt at the loop.
    loop->sinks.push_back({evalAll(clause.kids), state_.path});
  }
  if (node.kids.size() > 1) return;
  // The blocks of one execution of one loop exclude each other.
  TermList execution{constant(loop ? loop->site.node->span.offset : 0)};
  for (const Scope* scope : scopesBetween(loop, innermost(ScopeKind::Team)))
    if (scope->kind == ScopeKind::Loop) execution.push_back(scope->ids.front());
  const Term lock = pure("ordered", ir::pointerType, {}) + pure("execution", ir::longType, execution);
  acquire(node, lock);
  eval(node.kids.back());
  release(node, lock);
}

} // namespace parcheck::exec
