// Barriers, locks and atomics: what they order, and what an instance may find changed after them.
#include "exec/executor.h"

#include <llvm/ADT/STLExtras.h>

namespace parcheck::exec {

using namespace model;

namespace {

constexpr std::size_t maxWarpParts = 12;

Clock partClock(std::size_t index) {
  return static_cast<Clock>(static_cast<std::size_t>(Clock::FirstPart) + index);
}

Term isInMask(Term lane, Int mask) {
  const auto isSet = [&](Int bit) { return bit < ir::warpLanes && ((mask >> bit) & 1) != 0; };
  Term inside = lane.of(0);
  for (Int bit = 0; bit < ir::warpLanes; ++bit) {
    const Int first = bit;
    while (isSet(bit)) ++bit;
    if (bit > first) inside |= ge(lane, first) & le(lane, bit - 1);
  }
  return inside;
}

} // namespace

Term Executor::clock(Clock which) {
  return memory_.read(state_, clocks_, constant(8 * static_cast<Int>(which)), ir::longType);
}

void Executor::setClock(Clock which, Term value) {
  if (value != clock(which))
    memory_.write(state_, clocks_, constant(8 * static_cast<Int>(which)), ir::longType, value);
}

Clocks Executor::clocks() {
  Clocks now{clock(Clock::Phase), clock(Clock::GridPhase), clock(Clock::WarpPhase), clock(Clock::Spawned),
             clock(Clock::Waits)};
  if (open_.region && open_.region->launch)
    for (std::size_t index = 0; index < open_.region->launch->warpParts.size(); ++index)
      now.partPhases.push_back(clock(partClock(index)));
  return now;
}

void Executor::setClocks(const Clocks& to) {
  setClock(Clock::Phase, to.phase);
  setClock(Clock::GridPhase, to.gridPhase);
  setClock(Clock::WarpPhase, to.warpPhase);
  setClock(Clock::Spawned, to.spawned);
  setClock(Clock::Waits, to.waits);
  if (open_.region && open_.region->launch)
    for (std::size_t index = 0; index < open_.region->launch->warpParts.size(); ++index)
      setClock(partClock(index), index < to.partPhases.size() ? to.partPhases[index] : constant(0));
}

void Executor::rendezvous(const Node& node, const Scope* fork) {
  if (!state_.dead())
    open_.region->rendezvous.push_back({site(node), scope_, fork, state_.path, state_.given});
}

/// Nothing where the barrier is for the whole warp.
std::optional<WarpPart> Executor::warpPart(const Node& node, const Scope* block) {
  const auto kind = node.as<ir::BarrierKind>();
  if (kind == ir::BarrierKind::Warp) return std::nullopt;
  const Term operand = node.kids.empty() ? constant(-1) : eval(node.kids[0]);
  const Term rank = open_.region->launch->rank();
  const Term width = constant(ir::warpLanes);
  if (kind == ir::BarrierKind::Tile)
    return operand == width ? std::nullopt : std::optional(WarpPart{div(rank, operand), terms_.truth(true)});
  const Term withMask = div(rank, width) * (Int{1} << ir::warpLanes) + operand;
  if (const auto mask = operand.constant())
    if (const Term member = isInMask(mod(rank, width), *mask); !member.isTrue())
      return WarpPart{withMask, member};
  // Whatever else the mask names, only the lanes that come here take part.
  const auto isFixed = [&](Term term) {
    return !term.has(Pending) && llvm::all_of(symbolsSince(term, block->age),
                                              [](Term symbol) { return symbol.is(Role::Instance); });
  };
  TermList tests = conjuncts(state_.path);
  llvm::erase_if(tests, [&](Term test) { return !isFixed(test) || test->newest <= block->age; });
  const bool byLane = isFixed(operand) && operand->newest > block->age;
  if (tests.empty() && !byLane) return std::nullopt;
  return WarpPart{byLane ? withMask : div(rank, width), all(terms_, tests)};
}

Term Executor::warpBarrier(const Node& node, const Scope* block) {
  if (const auto part = warpPart(node, block)) {
    std::vector<WarpPart>& parts = open_.region->launch->warpParts;
    const auto index = static_cast<std::size_t>(llvm::find(parts, *part) - parts.begin());
    if (index == maxWarpParts) {
      gap(node, "the kernel has more masks of lanes than the limit");
    } else {
      if (index == parts.size()) parts.push_back(*part);
      setClock(partClock(index), clock(partClock(index)) + 1);
    }
  }
  setClock(Clock::WarpPhase, clock(Clock::WarpPhase) + 1);
  // Lanes may now see each other's writes, but another warp sees other values.
  publish(block, false);
  if (node.type.kind == ir::TypeKind::Void) return constant(0);
  // What tells this vote from others, but for the warp.
  TermList occasion;
  for (const Scope* scope : scopesBetween(scope_))
    if (scope != block) occasion.append(scope->ids);
  return terms_.apply(terms_.newFunction({.name = "vote", .meaning = Meaning::Approximate}), occasion);
}

Term Executor::barrier(const Node& node, ir::BarrierKind kind) {
  const Scope* group = innermost(
      [](const Scope& scope) { return scope.kind == ScopeKind::Team || scope.kind == ScopeKind::Block; });
  if (!group || state_.dead()) return constant(0);
  const auto tick = [&](Clock which) { setClock(which, clock(which) + 1); };
  std::optional<Launch>& launch = open_.region->launch;
  if (kind == ir::BarrierKind::Mask && node.kids.size() == 2) {
    // A shuffle or vote. Only one that names the whole warp is checked.
    const auto mask = eval(node.kids[0]).constant();
    const auto width = eval(node.kids[1]).constant();
    if (launch && mask && static_cast<std::uint32_t>(*mask) == UINT32_MAX && width &&
        *width % ir::warpLanes == 0)
      rendezvous(node, group);
    return constant(0);
  }
  if (kind >= ir::BarrierKind::Warp && launch) return warpBarrier(node, group);
  for (const HeldLock& lock : heldLocks())
    if (lock.holder == group) hazard(Hazard::Kind::LockHandedOver, site(node), {}, lock.held);
  const Scope* fork = kind == ir::BarrierKind::Grid && launch ? launch->gridScope : group;
  rendezvous(node, fork);
  tick(Clock::Phase);
  if (launch) {
    setClock(Clock::WarpPhase, constant(0));
    for (std::size_t index = 0; index < launch->warpParts.size(); ++index)
      setClock(partClock(index), constant(0));
  }
  if (fork != group) tick(Clock::GridPhase);
  publish(fork);
  if (node.type.kind == ir::TypeKind::Void) return constant(0);
  return terms_.apply(
      terms_.newFunction(
          {.name = "vote", .meaning = Meaning::Approximate, .range = {0, rangeOf(node.type).high}}),
      agreement(fork));
}

bool Executor::isUniform(Term value, const Scope* fork) const {
  if (value->sort == Sort::Pointer &&
      llvm::any_of(targets(value), [&](const Target& t) { return t.object && !isSharedIn(t.object, fork); }))
    return false;
  return llvm::all_of(symbolsSince(value, fork->age), [&](Term symbol) {
    return uniformPlaceholders_.contains(symbol) || innermost([&](const Scope& scope) {
             return scope.kind == ScopeKind::Loop && !scope.divided && scope.ids.front() == symbol;
           });
  });
}

/// What a value can depend on when all instances agree on it: the barrier, and where the fork itself runs.
TermList Executor::agreement(const Scope* fork) {
  const bool byPhase = isUniform(clock(Clock::Phase), fork);
  TermList arguments;
  if (byPhase) arguments.push_back(clock(Clock::Phase));
  for (const Scope* scope : scopesBetween(scope_))
    if (!fork->contains(scope) || (scope->kind == ScopeKind::Loop && !byPhase)) arguments.append(scope->ids);
  return arguments;
}

/// What one thread has allocated for all becomes theirs when a shared pointer leads to it.
bool Executor::shareObjectsMadeOnce(const Scope* fork) {
  bool changed = false;
  for (const auto& [holder, contents] : state_.objects)
    for (const Cell& cell : contents->cells) {
      if (cell.value->sort != Sort::Pointer || !isSharedIn(holder, fork)) continue;
      for (const Target& target : targets(cell.value))
        if (Object* object = run_.objectOf.lookup(target.object);
            object && fork->contains(object->scope) &&
            llvm::any_of(scopesBetween(object->scope, fork),
                         [](const Scope* scope) { return scope->once; })) {
          object->scope = fork->parent;
          changed = true;
        }
    }
  return changed;
}

void Executor::publish(const Scope* fork, bool agreed) {
  while (shareObjectsMadeOnce(fork)) {
  }
  // What differs between the instances' views was written by one of them, and it is not known by which.
  TermList arguments = agreement(fork);
  if (!agreed) arguments.push_back(memory_.newVersion());
  const auto common = [&](ir::Type type, Term old, std::string name) {
    return terms_.apply(terms_.newFunction({.name = std::move(name),
                                            .meaning = Meaning::Approximate,
                                            .sort = sortOf(type),
                                            .range = rangeOf(type),
                                            .synchronized = old.has(Synchronized)}),
                        arguments);
  };
  for (const auto& [object, contents] : State(state_).objects) {
    if (!isSharedIn(object, fork)) continue;
    for (const auto [index, smear] : llvm::enumerate(contents->smears))
      if (!isUniform(smear.version, fork)) {
        // All instances agree on what a divided loop has filled in.
        const bool filled =
            smear.counter && llvm::all_of(symbolsSince({smear.at, smear.value, smear.count}, fork->age),
                                          [&](Term symbol) { return symbol == smear.counter; });
        Smear& kept = memory_.edit(state_, object).smears[index];
        if (!filled) kept = {smear.slot};
        kept.version = common(ir::longType, smear.version, "v");
        memory_.journal().push_back(smear.slot);
      }
    const Object* variable = run_.find(object);
    for (const Cell& cell : contents->cells)
      if (!isUniform(cell.value, fork)) {
        const Term value = common(cell.type, cell.value, variable ? variable->name : "?");
        published_.insert(value);
        memory_.write(state_, object, constant(cell.offset), cell.type, value);
      }
  }
}

Term Executor::atomic(const Node& node) {
  const Term address = eval(node.kids[0]);
  const ir::Type type = node.kids[1].type;
  // Another instance may have changed the value just before, and may do so right after.
  const auto disturb = [&] {
    const Scope* fork = innermostFork();
    if (open_.region && (open_.tasks || llvm::any_of(targets(address), [&](const Target& t) {
                           return t.object && fork && isSharedIn(t.object, fork);
                         })))
      write(address, type, memory_.unknown(type, Role::Synchronized));
  };
  disturb();
  const Term outer = std::exchange(atomicAddress_, address);
  atomicInBlockOnly_ = node.value == 1;
  const Term value = eval(node.kids[2]);
  atomicAddress_ = outer;
  disturb();
  return value;
}

Term Executor::lockOffset(const Node& node, Term address) {
  const Scope* holder =
      innermost([](const Scope& scope) { return scope.isFork() || scope.kind == ScopeKind::Task; });
  auto known = llvm::find_if(
      open_.locks, [&](const Lock& lock) { return lock.address == address && lock.holder == holder; });
  if (known == open_.locks.end()) known = open_.locks.insert(known, {address, holder, site(node)});
  return constant(8 * (known - open_.locks.begin()));
}

void Executor::acquire(const Node& node, Term address) {
  if (!open_.region || state_.dead()) return;
  if (const Term lock = objectOf(address); node.kids.size() > 1 && lock && isUntouched(state_, lock))
    hazard(Hazard::Kind::LockNotSetUp, site(node), run_.find(lock)->site, terms_.truth(true));
  const Term offset = lockOffset(node, address);
  const Term count = memory_.read(state_, lockCounts_, offset, ir::longType);
  if (Access taking = event(node, address, constant(1)); node.value != 2 && !taking.locks.empty())
    open_.region->acquisitions.push_back(std::move(taking));
  if (node.value == 0)
    hazard(Hazard::Kind::LockTakenTwice, site(node), open_.locks[*offset.constant() / 8].site, ge(count, 1));
  memory_.write(state_, lockCounts_, offset, ir::longType, count + 1);
  for (const Slot& slot : open_.lockedSlots)
    if (slot.stride == 0 && slot.type.kind != ir::TypeKind::Void)
      memory_.write(state_, slot.object, constant(slot.offset), slot.type,
                    memory_.unknown(slot.type, Role::Synchronized));
    else
      memory_.forget(state_, slot, memory_.newVersion());
}

void Executor::release(const Node& node, Term address) {
  if (!open_.region || state_.dead()) return;
  const Term offset = lockOffset(node, address);
  const Term count = memory_.read(state_, lockCounts_, offset, ir::longType);
  hazard(Hazard::Kind::LockHandedOver, site(node), {}, le(count, 0));
  memory_.write(state_, lockCounts_, offset, ir::longType, count - 1);
}

std::vector<HeldLock> Executor::heldLocks() {
  std::vector<HeldLock> held;
  if (open_.locks.empty()) return held;
  for (const Cell& cell : memory_.contents(state_, lockCounts_).cells) {
    const auto index = static_cast<std::size_t>(cell.offset / 8);
    if (index >= open_.locks.size() || cell.value.isFalse()) continue;
    const Lock& lock = open_.locks[index];
    // A task may run after its creator has let go of the lock.
    if (lock.holder && lock.holder->contains(scope_) &&
        llvm::none_of(scopesBetween(scope_, lock.holder), [](const Scope* scope) {
          return scope->kind == ScopeKind::Task && !scope->deferred.isFalse();
        }))
      held.push_back({lock.address, ge(cell.value, 1), lock.holder});
  }
  return held;
}

} // namespace parcheck::exec
