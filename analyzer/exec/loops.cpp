// Loops. The body runs for one symbolic trip, with a placeholder for whatever earlier trips changed. A loop
// that doubles or halves, fills a small local array or launches a few kernels from a table is unrolled
// instead.
#include "exec/executor.h"
#include "exec/settings.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>

namespace parcheck::exec {

using namespace model;

namespace {

constexpr int maxUnrolledTrips = 65;
constexpr Int largestOpenSize = Int{1} << 30;
constexpr Int maxSmallTrips = 8;
constexpr std::size_t maxUnrolledAccesses = 3000;
constexpr std::size_t maxUnrolledRegions = 40;
constexpr int maxPasses = 12;

} // namespace

/// The attempts at one execution of a loop. Each one that finds more written slots is undone.
class LoopSummary {
public:
  LoopSummary(Executor& executor, const Node& node)
      : x_(executor), node_(node), start_(executor.checkpoint()) {
    divided_ = x_.scope_->loopsToDivide > 0;
    marker_ = x_.terms_.symbol("chance", Role::Unknown);
    scope_ = &x_.enter(ScopeKind::Loop, node);
    counter_ = x_.terms_.symbol("k" + std::to_string(node.span.line), Role::Counter, {0, (Int{1} << 62) - 1});
    scope_->ids = {counter_};
    scope_->divided = divided_;
    scope_->loopsToDivide = divided_ ? scope_->parent->loopsToDivide - 1 : 0;
    recall();
  }

  /// False if unrolling suits the loop better; nothing has then been executed.
  bool run(bool mayUnroll) {
    const auto varying = [&](llvm::ArrayRef<Term> sources) { return x_.varyingSymbols(sources); };
    for (int pass = 1;; x_.rollBack(start_), ++pass) {
      const std::size_t blindLaunches = x_.blindLaunches_;
      runBody();
      if (!x_.state_.dead() && (findWrites() || findNextValues())) {
        if (pass < maxPasses) continue;
        findNextValues();
        x_.gap(node_, "what this loop changes was not found within the limit");
      }
      const Term continues = without(x_.state_.path, head_);
      Recurrences recurrences(counter_, marker_, continues, carried_, varying, x_.open_.region != nullptr);
      mayUnroll &= !divided_ && !x_.state_.dead();
      if (mayUnroll && recurrences.isGeometric()) break;
      recurrences.solve(exitCondition(), start_.state.path);
      const auto trips = recurrences.lastTrip().constant();
      if (mayUnroll && trips && *trips <= maxSmallTrips &&
          (fillsSmallArray() || x_.blindLaunches_ > blindLaunches))
        break;
      if (pass < maxPasses && presetPointers()) continue;
      conclude(recurrences);
      x_.leave();
      return true;
    }
    x_.rollBack(start_);
    x_.leave();
    return false;
  }

private:
  using Written = Executor::LoopMemo::Written;

  std::vector<Written>& memo() { return x_.loops_[&node_].written; }

  /// Starts from the slots that the last execution of this loop wrote.
  void recall() {

    for (Written known : memo()) {
      if (known.function) {
        const auto frame = llvm::find_if(
            llvm::reverse(x_.frames_), [&](const auto& f) { return f.routine->function == known.function; });
        known.slot.object = frame == x_.frames_.rend() ? Term() : frame->slots[known.variable];
        if (!known.slot.object || !llvm::is_contained(frame->variables, known.slot.object)) continue;
      } else if (const Object* object = x_.run_.find(known.slot.object); !object || !object->bookkeeping) {
        if (known.slot.object.has(Pending)) continue;
        guessed_.push_back(known.slot);
      }
      written_.push_back(known);
    }
    // The loop's own variable is the likeliest to change, and knowing that saves an attempt.
    if (!written_.empty() || node_.kids.size() < 2 || node_.kids[1].kids[0].op != ir::Op::Local) return;
    const Term variable = x_.eval(node_.kids[1].kids[0]);
    if (const Object* object = x_.run_.find(variable); object && !object->array)
      written_.push_back(
          {Slot::at(variable, variable.of(0), node_.kids[1].type), object->function, object->slot});
  }

  /// Whether the trip that was executed stands for all, though it took the slot to be unchanged: serial code
  /// knew nothing of those bytes before, and nothing but floating-point numbers has come of them.
  bool isImmaterial(const Slot& slot) const {
    return !x_.open_.region && x_.mapped_.empty() && Carried{slot}.isVersion() &&
           x_.memory_.holdsOnlyUnknownReals(start_.state, slot);
  }

  void runBody() {
    carried_.clear();
    for (const Written& entry : written_) carry(entry);
    bodyStart_ = x_.memory_.journal().size();
    const Term reached = x_.terms_.symbol("reached", Role::Placeholder, {0, 1});
    reachedSymbol_ = reached;
    scope_->size = x_.terms_.symbol("trips", Role::Placeholder);
    head_ = x_.state_.path &= ge(reached, 1);
    if (node_.kids.size() > 1) {
      const Node& variable = node_.kids[1];
      scope_->index = x_.read(x_.eval(variable.kids[0]), variable.type);
      scope_->indexName = variable.text;
    }
    x_.eval(node_.kids[0]);
    for (Carried& value : carried_) value.next = value.placeholder;
  }

  /// A divided loop's variable is declared by its header, or made private by its directive.
  bool isDividedCounter(const Object* object) const {
    if (object && object->clause) return object->clause.node->as<ir::ClauseKind>() == ir::ClauseKind::Counter;
    return object && object->scope == scope_->parent;
  }

  void carry(const Written& entry) {
    const Slot& slot = entry.slot;
    const Object* object = x_.run_.find(slot.object);
    Carried value{.slot = slot,
                  .bookkeeping =
                      slot.object == x_.clocks_ && slot.offset / 8 != static_cast<int>(Clock::MaxThreads)};
    value.divided = divided_ && isDividedCounter(object);
    value.counts = !divided_ || value.bookkeeping || value.divided;
    std::string name = object ? object->name : "?";
    if (value.isVersion()) {
      value.first = x_.memory_.version(start_.state, slot);
      value.placeholder = x_.terms_.symbol("v", Role::Placeholder);
      x_.memory_.forget(x_.state_, slot, value.placeholder);
    } else {
      const Term offset = x_.constant(slot.offset);
      if (const auto preset = llvm::find_if(presets_, [&](const auto& p) { return p.first == slot; });
          preset != presets_.end())
        return x_.memory_.write(x_.state_, slot.object, offset, slot.type, preset->second);
      value.first = x_.memory_.read(start_.state, slot.object, offset, slot.type);
      if (const auto places = targets(value.first); slot.type.kind == ir::TypeKind::Pointer &&
                                                    !entry.rebased && places.size() == 1 &&
                                                    places[0].object && places[0].condition.isTrue()) {
        value.base = places[0].object;
        value.first = places[0].offset;
      }
      value.placeholder =
          x_.memory_.unknown(value.base ? ir::longType : slot.type, Role::Placeholder, std::move(name));
      const bool partial = (divided_ || value.first.has(Partial)) && object && object->clause &&
                           object->clause.node->as<ir::ClauseKind>() == ir::ClauseKind::Reduction;
      x_.memory_.write(x_.state_, slot.object, offset, slot.type,
                       partial      ? x_.memory_.unknown(slot.type, Role::Partial)
                       : value.base ? value.base + value.placeholder
                                    : value.placeholder);
    }
    if (const Scope* fork = x_.innermostFork();
        fork && !divided_ && (value.bookkeeping || x_.isSharedIn(slot.object, fork)))
      x_.uniformPlaceholders_.insert(value.placeholder);
    carried_.push_back(value);
  }

  /// True if the body wrote slots that it took to be unchanged.
  bool findWrites() {
    const std::size_t before = written_.size();
    immaterial_.clear();
    for (const Slot& slot : llvm::drop_begin(x_.memory_.journal(), bodyStart_)) {
      const Object* object = x_.run_.find(slot.object);
      if (object ? object->serial >= start_.objects || scope_->contains(object->scope)
                 : slot.object->newest > scope_->age)
        continue;
      if (llvm::any_of(written_, [&](const Written& known) { return known.slot == slot; })) continue;
      if (!isImmaterial(slot))
        written_.push_back({slot, object ? object->function : nullptr, object ? object->slot : 0});
      else if (!llvm::is_contained(immaterial_, slot))
        immaterial_.push_back(slot);
    }
    const bool grew = written_.size() > before;
    // The earlier execution may have had other objects, whose contents this one leaves known.
    const auto body = llvm::ArrayRef(x_.memory_.journal()).drop_front(bodyStart_);
    llvm::erase_if(written_, [&](const Written& entry) {
      return llvm::is_contained(guessed_, entry.slot) && !llvm::is_contained(body, entry.slot);
    });
    guessed_.clear();
    if (!grew && written_.size() == before) return false;
    // While its counter was still a constant, the loop seemed to write single elements.
    llvm::erase_if(written_, [&](const Written& entry) {
      return entry.slot.stride == 0 && !llvm::is_contained(body, entry.slot) &&
             llvm::any_of(body, [&](const Slot& slot) {
               return slot.stride != 0 && slot.object == entry.slot.object && slot.type == entry.slot.type &&
                      slot.overlaps(entry.slot);
             });
    });
    // A smear drops the cells that it covers, so smears go first.
    llvm::partition(written_, [](const Written& entry) { return Carried{entry.slot}.isVersion(); });
    memo() = written_;
    return true;
  }

  /// True if a pointer left the object that it was taken to stay in.
  bool findNextValues() {
    bool moved = false;
    for (Carried& value : carried_) {
      const Slot& slot = value.slot;
      value.next = value.isVersion()
                       ? x_.memory_.version(x_.state_, slot)
                       : x_.memory_.read(x_.state_, slot.object, x_.constant(slot.offset), slot.type);
      if (!value.base) continue;
      const auto places = targets(value.next);
      if (places.size() == 1 && places[0].object == value.base && places[0].condition.isTrue()) {
        value.next = places[0].offset;
      } else {
        llvm::find_if(written_, [&](const Written& known) { return known.slot == slot; })->rebased = moved =
            true;
        value.next = x_.memory_.unknown(ir::longType);
      }
    }
    if (moved) memo() = written_;
    return moved;
  }

  /// Pointers that swap must be known while the body runs, or its writes would miss their objects.
  bool presetPointers() {
    const std::size_t before = presets_.size();
    for (const Carried& value : carried_)
      if (value.periodic && value.placeholder->sort == Sort::Pointer)
        presets_.emplace_back(value.slot, Substitution()(value.placeholder));
    return presets_.size() > before;
  }

  bool fillsSmallArray() const {
    return llvm::any_of(carried_, [&](const Carried& value) {
      const Object* object = x_.run_.find(value.slot.object);
      const Scope* fork = x_.innermostFork();
      return value.slot.stride != 0 && sortOf(value.slot.type) != Sort::Real && object &&
             object->space == ir::Space::Stack && (!fork || !x_.isSharedIn(value.slot.object, fork));
    });
  }

  Term exitCondition() const {
    TermList conditions;
    for (const auto& exit : llvm::drop_begin(x_.pending_, start_.pending))
      conditions.push_back(without(exit.state.path, head_));
    return any(x_.terms_, conditions);
  }

  void conclude(const Recurrences& recurrences) {
    x_.terms_.symbolInfo(reachedSymbol_).definition = recurrences.reached();
    x_.terms_.symbolInfo(scope_->size).definition = recurrences.lastTrip();
    for (const auto& [bound, before] : recurrences.bounds()) limitEarlyEvents(bound, before);
    // A loop that changes nothing can only be waiting for another instance.
    const bool spins = carried_.empty() && !x_.state_.dead() && x_.state_.path.has(Data);
    if (spins || recurrences.lastTrip().has(Synchronized)) x_.open_.waited = x_.open_.region != nullptr;
    const std::vector<Smear> fills = findFills(recurrences);
    for (const Carried& value : carried_)
      if (!value.isVersion() && !value.base && value.placeholder->sort == Sort::Pointer)
        x_.rows_.leave(Substitution()(value.placeholder), value.next, scope_);
    x_.state_.path = x_.terms_.truth(false);

    Settings settings(counter_);
    llvm::MapVector<std::pair<std::size_t, std::int64_t>, State> exits;
    for (auto& exit : llvm::reverse(llvm::drop_begin(x_.pending_, start_.pending))) {
      const auto [entry, isNew] = exits.try_emplace({exit.frame, exit.label}, exit.state);
      if (isNew) continue;
      x_.join(exit.state, entry->second);
      entry->second = std::move(exit.state);
    }
    x_.pending_.resize(start_.pending);

    llvm::SetVector<Term> changed;
    for (const Slot& slot : llvm::drop_begin(x_.memory_.journal(), start_.journal))
      changed.insert(slot.object);
    Substitution last(counter_, recurrences.lastTrip());
    last.renewSince(counter_->newest);
    for (const Carried& value : carried_)
      if (const Term setting = value.approximated && !x_.open_.region ? settings.valueOf(value) : Term())
        last.add(value.placeholder, setting);
    Term others = x_.terms_.truth(false);
    for (auto& [label, state] : exits) {
      for (const Term object : changed) x_.memory_.substitute(state, object, last);
      for (const Slot& slot : immaterial_) x_.memory_.forget(state, slot, x_.memory_.newVersion());
      for (const Smear& fill : fills) x_.memory_.edit(state, fill.slot.object).smears.push_back(fill);
      // The loop ends, so the last way out is taken when no other is.
      const Term own = &state == &exits.back().second ? ~others : last(without(state.path, head_));
      others |= own;
      state.path = start_.state.path & own;
      state.given = start_.state.given;
      if (!state.dead()) x_.pending_.push_back({label.first, label.second, std::move(state)});
    }
  }

  /// Events before the loop's test do not have it in their guard; for them it held on the trip before.
  void limitEarlyEvents(Term bound, Term before) {
    const auto limit = [&](Term& guard) {
      if (!llvm::is_contained(conjuncts(guard), bound)) guard &= before;
    };
    for (Region& region : llvm::drop_begin(x_.run_.regions, start_.regions)) limit(region.context);
    if (Region* region = x_.open_.region) {
      for (Access& event : llvm::drop_begin(region->accesses, start_.accesses)) limit(event.guard);
      for (Rendezvous& event : llvm::drop_begin(region->rendezvous, start_.rendezvous)) limit(event.guard);
      for (Hazard& event : llvm::drop_begin(region->hazards, start_.hazards)) limit(event.guard);
    }
  }

  /// Arrays of integers or pointers to which each trip stores one element, so that their contents are known
  /// afterwards.
  std::vector<Smear> findFills(const Recurrences& recurrences) const {
    std::vector<Smear> fills;
    // In a region the instances of a divided loop fill a shared array between them.
    const Region* region = x_.open_.region;
    if ((region && !divided_) || !recurrences.isCounted() || x_.state_.dead()) return fills;
    const auto isFixed = [&](Term term) {
      return !region ||
             llvm::all_of(symbolsSince(term, region->age), [&](Term symbol) { return symbol == counter_; });
    };
    for (const Carried& value : carried_) {
      const Slot& slot = value.slot;
      if (slot.stride == 0 || sortOf(slot.type) == Sort::Real) continue;
      const auto writes =
          llvm::count_if(llvm::drop_begin(x_.memory_.journal(), start_.journal), [&](const Slot& other) {
            return other.object == slot.object && other.overlaps(slot);
          });
      const auto& smears = x_.memory_.contents(x_.state_, slot.object).smears;
      const auto smear = llvm::find_if(
          smears, [&](const Smear& known) { return known.slot == slot && known.value && !known.counter; });
      if (writes != 2 || smear == smears.end()) continue; // The placeholder's, and the body's.
      Substitution resolve;
      const Term at = resolve(smear->at);
      const Term stored = resolve(smear->value);
      const Int step = cofactor(at, counter_).constant().value_or(0);
      const Term first = at - counter_ * step;
      if (step == 0 || first->newest > scope_->age || stored->newest > counter_->newest ||
          stored.has(Approximate))
        continue;
      // Rows at offsets from the data are left to the assumptions, as indices from the data are.
      const auto byData = [&](const Target& row) {
        return llvm::any_of(leaves(row.offset),
                            [&](Term leaf) { return leaf.has(Data) && mentions(leaf, counter_); });
      };
      if (slot.type == ir::pointerType ? llvm::any_of(targets(stored), byData) : stored.has(Data)) continue;
      const Object* array = x_.run_.find(slot.object);
      if (!isFixed(at) || !isFixed(stored) || !isFixed(recurrences.lastTrip()) ||
          (region && array && array->scope &&
           (!region->outside || array->scope->depth > region->outside->depth)))
        continue;
      const auto isOlder = [&](const Target& target) {
        // A pointer may be copied from a table that the loop leaves alone.
        if (target.object && target.object.is(Meaning::Load)) return target.object[2]->newest <= scope_->age;
        return x_.run_.find(target.object) && x_.run_.find(target.object)->serial < start_.objects;
      };
      if (slot.type == ir::pointerType && !llvm::all_of(targets(stored), isOlder)) continue;
      fills.push_back({slot, x_.memory_.newVersion(), first, stored, counter_, step, recurrences.lastTrip()});
    }
    return fills;
  }

  Executor& x_;
  const Node& node_;
  const Executor::Checkpoint start_;
  Scope* scope_ = nullptr;
  std::size_t bodyStart_ = 0; ///< In the journal.
  bool divided_ = false;
  Term marker_;
  Term counter_;
  Term reachedSymbol_;
  Term head_;
  std::vector<Written> written_;
  std::vector<Slot> guessed_; ///< Those of them that are only known from an earlier execution.
  std::vector<Slot> immaterial_;
  std::vector<Carried> carried_;
  std::vector<std::pair<Slot, Term>> presets_;
};

void Executor::loop(const Node& node) {
  if (state_.dead() || abandons(node)) return;
  const bool tried = loops_[&node].unroll;
  if (tried && unroll(node)) return;
  if (LoopSummary(*this, node).run(!tried)) return;
  loops_[&node].unroll = true;
  if (!unroll(node)) LoopSummary(*this, node).run(false);
}

bool Executor::unroll(const Node& node) {
  const Checkpoint start = checkpoint();
  // On the CPU a test that is not constant would multiply the events for little gain.
  const bool inKernel = open_.region && open_.region->launch;
  for (int trip = 0; trip < maxUnrolledTrips; ++trip) {
    const Term before = state_.path;
    Scope& scope = enter(ScopeKind::Loop, node);
    scope.ids = {constant(trip)};
    if (node.kids.size() > 1) {
      scope.index = read(eval(node.kids[1].kids[0]), node.kids[1].type);
      scope.indexName = node.kids[1].text;
    }
    eval(node.kids[0]);
    leave();
    if (state_.dead()) return true;
    if (state_.path != before && !inKernel) break;
    // With a bound that is out of view, an unsigned counter would double until it wraps to zero.
    if (scope.index && scope.index.constant() >= largestOpenSize && state_.path != before) {
      stop();
      return true;
    }
    if (open_.region ? open_.region->accesses.size() - start.accesses > maxUnrolledAccesses ||
                           regionSteps_ > maxRegionSteps
                     : run_.regions.size() - start.regions > maxUnrolledRegions || hostSteps_ > maxHostSteps)
      break;
  }
  rollBack(start);
  return false;
}

} // namespace parcheck::exec
