// The start and end of a run, and of each region in it.
#include "exec/executor.h"

#include <llvm/ADT/STLExtras.h>

namespace parcheck::exec {

using namespace model;

namespace {

constexpr std::size_t maxRegionsPerRun = 2000;
constexpr long shareAfterGap = 8;

void resolve(Clocks& clocks, Substitution& resolved) {
  for (Term* term : {&clocks.phase, &clocks.gridPhase, &clocks.warpPhase, &clocks.spawned, &clocks.waits})
    *term = resolved(*term);
  for (Term& count : clocks.partPhases) count = resolved(count);
}

void resolve(Scope& scope, Substitution& resolved) {
  resolve(scope.entry, resolved);
  resolve(scope.exit, resolved);
  for (Term* term : {&scope.guard, &scope.size, &scope.deferred, &scope.usualOwner, &scope.index})
    *term = resolved(*term);
  for (Dependence& dependence : scope.dependences) dependence.address = resolved(dependence.address);
  for (Sink& sink : scope.sinks) sink.guard = resolved(sink.guard);
  scope.ids = resolved(scope.ids);
}

/// Until now an access had its whole address in `offset`. It becomes one access for each object.
std::vector<Access> resolve(std::vector<Access>& accesses, Substitution& resolved) {
  std::vector<Access> result;
  result.reserve(accesses.size());
  for (Access& access : accesses) {
    for (Term* term : {&access.offset, &access.size, &access.guard, &access.given, &access.inRows,
                       &access.stored, &access.previous})
      *term = resolved(*term);
    resolve(access.clocks, resolved);
    access.offset = simplifiedUnder(access.offset, access.guard);
    llvm::erase_if(access.locks, [&](HeldLock& lock) {
      lock.address = resolved(lock.address);
      return (lock.held = resolved(lock.held)).isFalse();
    });
    for (const auto& [condition, object, offset] : targets(access.offset)) {
      const Term guard = access.guard & condition;
      if (guard.isFalse()) continue;
      Access& one = result.emplace_back(access);
      std::tie(one.object, one.offset, one.guard) = std::tie(object, offset, guard);
    }
  }
  return result;
}

void resolve(Region& region, Substitution& resolved) {
  region.context = resolved(region.context);
  region.accesses = resolve(region.accesses, resolved);
  region.acquisitions = resolve(region.acquisitions, resolved);
  for (Rendezvous& point : region.rendezvous)
    for (Term* term : {&point.guard, &point.given}) *term = resolved(*term);
  llvm::erase_if(region.hazards, [&](Hazard& hazard) {
    for (Term* term : {&hazard.guard, &hazard.given, &hazard.value}) *term = resolved(*term);
    if (hazard.kind == Hazard::Kind::UninitializedRead || hazard.kind == Hazard::Kind::SetByOne)
      resolveUninitializedRead(hazard);
    return hazard.guard.isFalse();
  });
  llvm::erase_if(region.gaps, [&](Gap& gap) { return (gap.guard = resolved(gap.guard)).isFalse(); });
  for (Mapping& mapping : region.mappings)
    for (Term* term : {&mapping.address, &mapping.bytes}) *term = resolved(*term);
  if (std::optional<Launch>& launch = region.launch) {
    for (auto* axes : {&launch->grid, &launch->block, &launch->askedGrid, &launch->askedBlock,
                       &launch->blockIndex, &launch->threadIndex, &launch->global, &launch->offset})
      for (Term& term : *axes) term = resolved(term);
    launch->sharedBytes = resolved(launch->sharedBytes);
    for (WarpPart& part : launch->warpParts) part = {resolved(part.key), resolved(part.member)};
    launch->limits = resolved(launch->limits);
    launch->arguments = resolved(launch->arguments);
    for (auto& [name, id] : launch->namedIds) id = resolved(id);
  }
}

} // namespace

Executor::Executor(const ir::Program& program, const Options& options, Run& run)
    : program_(program), options_(options), run_(run), terms_(run.terms),
      memory_(run, [this](Term term) { return open_.region && term->newest > open_.region->age; }),
      rows_(run), state_{terms_.truth(true), terms_.truth(true)} {
  State initial;
  for (Term* counts : {&clocks_, &lockCounts_}) {
    *counts = newObject({.name = "count", .bookkeeping = true});
    memory_.edit(initial, *counts).blank = constant(0);
  }
  memory_.setInitial(initial);
  setClock(Clock::MaxThreads,
           terms_.symbol("omp_get_max_threads()", Role::Input, {1, rangeOf(ir::intType).high}));
}

void Executor::runRoot(const ir::Routine& root) {
  const ir::Function& function = *root.function;
  TermList arguments;
  for (const ir::Variable& variable : llvm::ArrayRef(function.slots).take_front(function.parameters))
    arguments.push_back(parameter(variable));
  // The root's caller: it has no code, but sites need a unit.
  const ir::Routine caller{root.unit, &function};
  frames_.push_back({&caller, std::vector<Term>(function.slots.size())});
  if (function.kernel)
    runKernelAlone(root, arguments);
  else
    invoke(function.body, root, arguments);
  frames_.pop_back();
  finish();
}

bool Executor::abandons(const Node& node) {
  if (!open_.region) return false;
  // Past a gap no proof is likely, and only faults are still sought.
  const long share = open_.region->gaps.empty() ? 1 : shareAfterGap;
  if (regionSteps_ * share <= maxRegionSteps && (terms_.effort - regionEffort_) * share <= maxRegionEffort)
    return false;
  gap(node, "the region is too large to follow past this point");
  open_.abandoned = true;
  stop();
  return true;
}

void Executor::inRegion(Site site, const ir::Routine& routine, llvm::function_ref<void()> body) {
  if (run_.regions.size() >= maxRegionsPerRun) hostSteps_ = maxHostSteps + 1;
  const Checkpoint start = checkpoint();
  std::vector<Slot> lockedSlots;
  bool abandoned = false;
  regionEffort_ = terms_.effort;
  for (;; rollBack(start)) {
    regionSteps_ = 0;
    inRows_.clear();
    Region& region = run_.regions.emplace_back(Region{.site = site,
                                                      .routine = &routine,
                                                      .outside = scope_,
                                                      .age = terms_.age(),
                                                      .context = state_.path & state_.given});
    open_ = {.region = &region, .lockedSlots = lockedSlots, .tasks = routine.reachesTasks};
    state_.path = state_.given = terms_.truth(true);
    memory_.erase(state_, lockCounts_);
    body();

    // What is written under a lock may have changed whenever a lock is taken, even earlier in the text.
    const std::size_t known = lockedSlots.size();
    for (const Access& access : region.accesses) {
      if (!access.writes() || access.locks.empty()) continue;
      for (const auto& [condition, object, offset] : targets(access.offset)) {
        if (!object ||
            (run_.find(object) ? run_.find(object)->serial >= start.objects : object->newest > region.age))
          continue;
        const Slot slot =
            access.stored ? Slot::at(object, offset, access.site.node->type) : Slot::whole(object);
        if (!llvm::is_contained(lockedSlots, slot)) lockedSlots.push_back(slot);
      }
    }
    for (const auto& [key, variable] : open_.variables)
      if (llvm::any_of(llvm::drop_begin(memory_.journal(), start.journal),
                       [&](const Slot& slot) { return slot.object == variable; }))
        setByThreads_.insert(key);
    abandoned = open_.abandoned;
    // The gap itself may have been undone with an attempt at a loop.
    if (abandoned && region.gaps.empty())
      region.gaps.push_back({site, "the region is too large to follow", terms_.truth(true)});
    open_ = {};
    if (lockedSlots.size() == known || abandoned) break;
  }
  hostSteps_ += regionSteps_ / 8;
  pending_.resize(start.pending);
  // A region that always ends the program is likelier misunderstood than right, so execution goes on.
  state_.path = start.state.path;
  state_.given = start.state.given;
  if (!abandoned) return;
  // What an abandoned region leaves is not known. Other functions' regions are then checked for any
  // arguments, and those of the root with nothing known of memory.
  if (&routine != run_.root || routine.regions.size() < 2) return stop();
  state_ = start.state;
  TermList objects(llvm::make_first_range(mutableGlobals_));
  llvm::append_range(objects, llvm::make_first_range(start.state.objects));
  for (const Term object : objects)
    if (object != clocks_) {
      Slot everything = Slot::whole(object);
      everything.computed = true;
      memory_.forget(state_, everything, memory_.newVersion());
    }
  globalsClobbered_ = true;
}

void Executor::finish() {
  if (run_.regions.empty()) return;
  Substitution resolved;
  for (const Region& region : run_.regions)
    if (region.launch)
      for (const auto& [size, id] : region.launch->unusedAxes) {
        resolved.add(size, constant(1));
        if (!id.constant()) resolved.add(id, constant(0));
      }
  for (Region& region : run_.regions) {
    resolve(region, resolved);
    rows_.doubt(region);
    if (region.launch) rows_.findHostRows(region);
  }
  // Attempts that were undone have left scopes behind, which are not worth resolving.
  llvm::DenseSet<const Scope*> used;
  const auto use = [&](const Scope* scope) {
    while (scope && used.insert(scope).second) scope = scope->parent;
  };
  for (const Region& region : run_.regions) {
    for (const Access& access : region.accesses) use(access.scope);
    for (const Rendezvous& point : region.rendezvous) use(point.scope);
    for (const Hazard& hazard : region.hazards) use(hazard.scope);
    llvm::for_each(region.tasks, use);
  }
  for (Scope& scope : run_.scopes)
    if (used.contains(&scope)) resolve(scope, resolved);
  for (Object& object : run_.objects)
    if (object.array)
      for (Term* term : {&object.extent, &object.sectionStart, &object.sectionBytes}) *term = resolved(*term);
  for (Transfer& transfer : run_.transfers) {
    const bool inBytes = run_.byteCounts.contains(transfer.bytes);
    for (Term* term : {&transfer.address, &transfer.bytes, &transfer.context}) *term = resolved(*term);
    if (inBytes) run_.byteCounts.insert(transfer.bytes);
  }
  for (HostUse& use : run_.hostUses)
    for (Term* term : {&use.what.address, &use.what.bytes, &use.what.context}) *term = resolved(*term);
  if (llvm::any_of(run_.regions, [](const Region& region) { return region.launch.has_value(); }))
    for (Division& division : run_.divisions)
      for (Term* term : {&division.dividend, &division.divisor, &division.result}) *term = resolved(*term);
}

std::unique_ptr<Run> run(const ir::Program& program, const ir::Routine& root, const Options& options) {
  auto result = std::make_unique<Run>();
  result->root = &root;
  Executor(program, options, *result).runRoot(root);
  return result;
}

} // namespace parcheck::exec
