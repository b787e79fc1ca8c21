// Branches, jumps, exceptions and scopes.
#include "exec/executor.h"

#include <llvm/ADT/STLExtras.h>

namespace parcheck::exec {

using namespace model;

Term Executor::block(const Node& node) {
  const Term entry = state_.path;
  const std::size_t waiting = pending_.size();
  const long stops = stops_;
  // The next trip of a loop takes over the storage of a block's variables.
  const bool ends = open_.tasks && node.value == 1 && scope_->kind == ScopeKind::Loop;
  const std::size_t firstAccess = ends ? open_.region->accesses.size() : 0;
  const std::size_t firstVariable = ends ? frame().variables.size() : 0;
  Term value = constant(0);
  for (const Node& kid : node.kids)
    if (!state_.dead() || kid.op == ir::Op::Label) value = eval(kid);
  if (ends && frame().variables.size() > firstVariable) endVariables(node, firstAccess, firstVariable);
  // Every path that came in has come out, or has ended the program.
  if (state_.path != entry && !state_.dead() && !entry.isFalse() && pending_.size() == waiting) {
    if (stops_ != stops) state_.given &= implies(entry, without(state_.path, entry));
    state_.path = entry;
  }
  return value;
}

Term Executor::branch(Term condition, Body then, Body otherwise) {
  condition = assuming(condition, state_.path);
  if (condition.constant()) return condition.isFalse() ? otherwise() : then();

  const Term entry = state_.path;
  const std::size_t waiting = pending_.size();
  State other = state_;
  state_.path &= condition;
  const Term first = then();
  std::swap(state_, other);
  state_.path &= ~condition;
  const Term second = otherwise();

  const bool firstEnded = other.dead();
  const bool secondEnded = state_.dead();
  std::swap(state_, other);
  join(state_, other);
  if (pending_.size() == waiting && !state_.dead()) {
    if (firstEnded || secondEnded) state_.given &= implies(entry, firstEnded ? ~condition : condition);
    state_.path = entry;
  }
  return firstEnded ? second : secondEnded ? first : ite(condition, first, second);
}

void Executor::join(State& into, const State& other) {
  if (other.dead()) return;
  if (into.dead()) {
    into = other;
    return;
  }
  const Term mine = without(into.path, other.path);
  const Term theirs = without(other.path, into.path);
  memory_.merge(into, other, mine);
  into.path = without(into.path, mine) & (mine | theirs);
  if (into.given == other.given) return;
  const Term onlyMine = without(into.given, other.given);
  const Term onlyTheirs = without(other.given, into.given);
  into.given = without(into.given, onlyMine) & implies(mine, onlyMine) & implies(theirs, onlyTheirs);
}

void Executor::jump(std::size_t frame, std::int64_t label) {
  if (!state_.dead()) pending_.push_back({frame, label, state_});
  state_.path = terms_.truth(false);
}

void Executor::land(std::int64_t label) {
  // The latest jump comes first, so that complementary paths meet and cancel.
  for (std::size_t index = pending_.size(); index-- > 0;) {
    if (pending_[index].frame != frames_.size() || pending_[index].label != label) continue;
    State arrived = std::move(pending_[index].state);
    pending_.erase(pending_.begin() + static_cast<std::ptrdiff_t>(index));
    join(arrived, state_);
    state_ = std::move(arrived);
  }
}

Term Executor::cleanup(const Node& node) {
  const std::size_t waiting = pending_.size();
  const Term value = eval(node.kids[0]);
  for (std::size_t index = waiting, end = pending_.size(); index < end; ++index) {
    std::swap(state_, pending_[index].state);
    eval(node.kids[1]);
    std::swap(state_, pending_[index].state);
  }
  if (!state_.dead()) eval(node.kids[1]);
  return value;
}

void Executor::stop() {
  ++stops_;
  state_.path = terms_.truth(false);
}

void Executor::raise(const Node& node) {
  const Scope* construct =
      innermost([](const Scope& scope) { return scope.kind > ScopeKind::Loop && !scope.implied; });
  for (const Handler& handler : llvm::reverse(handlers_)) {
    if (construct && !construct->contains(handler.scope)) break;
    // A rethrow names no types, and may reach any handler.
    if (handler.node->text.empty() || node.text.empty() ||
        llvm::StringRef(node.text).contains("|" + handler.node->text + "|"))
      return jump(handler.frame, handler.label);
  }
  if (construct) hazard(Hazard::Kind::EscapingException, site(node), construct->site, terms_.truth(true));
  stop();
}

void Executor::attempt(const Node& node) {
  const auto handlers = llvm::ArrayRef(node.kids).drop_front();
  const std::int64_t done = nextHandlerLabel_;
  nextHandlerLabel_ -= static_cast<std::int64_t>(handlers.size()) + 1;
  const auto labelOf = [&](const Node& handler) { return done - 1 - (&handler - handlers.data()); };

  // Any library call may throw. In a region the handlers' accesses matter, so each gets a path.
  if (open_.region)
    for (const Node& handler : handlers)
      branch(
          nonZero(memory_.unknown(ir::boolType)),
          [&] { return jump(frames_.size(), labelOf(handler)), constant(0); }, [&] { return constant(0); });
  for (const Node& handler : llvm::reverse(handlers))
    handlers_.push_back({frames_.size(), labelOf(handler), &handler, scope_});
  eval(node.kids[0]);
  handlers_.resize(handlers_.size() - handlers.size());
  for (const Node& handler : handlers) {
    jump(frames_.size(), done);
    land(labelOf(handler));
    if (!state_.dead()) eval(handler);
  }
  land(done);
}

Executor::Checkpoint Executor::checkpoint() {
  Checkpoint point{state_,
                   pending_.size(),
                   memory_.journal().size(),
                   run_.objects.size(),
                   run_.regions.size(),
                   run_.transfers.size(),
                   rows_.size(),
                   run_.hostUses.size()};
  point.launchesBlindly = run_.launchesBlindly;
  if (const Region* region = open_.region) {
    point.accesses = region->accesses.size();
    point.acquisitions = region->acquisitions.size();
    point.rendezvous = region->rendezvous.size();
    point.hazards = region->hazards.size();
    point.gaps = region->gaps.size();
    point.tasks = region->tasks.size();
    point.branches = region->branches.size();
    point.locks = open_.locks.size();
    point.sinks = open_.sinks;
    point.afterSource = open_.afterSource;
  }
  return point;
}

void Executor::rollBack(const Checkpoint& to) {
  state_ = to.state;
  pending_.resize(to.pending);
  memory_.journal().resize(to.journal);
  run_.regions.resize(to.regions);
  run_.transfers.resize(to.transfers);
  rows_.truncate(to.rows);
  run_.hostUses.resize(to.hostUses);
  run_.launchesBlindly = to.launchesBlindly;
  awaited_ = std::min(awaited_, to.regions);
  if (Region* region = open_.region) {
    region->accesses.resize(to.accesses);
    region->acquisitions.resize(to.acquisitions);
    region->rendezvous.resize(to.rendezvous);
    region->hazards.resize(to.hazards);
    region->gaps.resize(to.gaps);
    region->tasks.resize(to.tasks);
    region->branches.resize(to.branches);
    open_.locks.resize(to.locks);
    open_.sinks = to.sinks;
    open_.afterSource = to.afterSource;
  }
}

Scope& Executor::enter(ScopeKind kind, const Node& node) {
  Scope& scope = run_.scopes.emplace_back(
      Scope{.kind = kind, .parent = scope_, .depth = scope_ ? scope_->depth + 1 : 0, .age = terms_.age()});
  if (!frames_.empty()) scope.site = site(node);
  if (kind > ScopeKind::Loop) {
    scope.entry = clocks();
    scope.guard = state_.path;
  }
  scope_ = &scope;
  return scope;
}

Scope* Executor::innermost(llvm::function_ref<bool(const Scope&)> wanted) const {
  Scope* scope = scope_;
  while (scope && !wanted(*scope)) scope = scope->parent;
  return scope;
}

const Scope* Executor::innermost(ScopeKind kind) const {
  return innermost([&](const Scope& scope) { return scope.kind == kind; });
}

const Scope* Executor::innermostFork() const {
  return innermost([](const Scope& scope) { return scope.isFork(); });
}

} // namespace parcheck::exec
