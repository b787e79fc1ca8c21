// Loads, stores and copies: their effect on memory, and the events that they leave in a region.
#include "exec/executor.h"

#include <llvm/ADT/STLExtras.h>

namespace parcheck::exec {

using namespace model;
using ir::Op;
using ir::Operator;

namespace {

constexpr Int maxRememberedBytes = 4096;

/// The operator of `x op= e`, from its lowered form.
std::optional<Operator> combinerIn(const Node& value) {
  const auto stripped = [](const Node* node) {
    while (node->op == Op::Convert) node = node->kids.data();
    return node;
  };
  const Node* top = stripped(&value);
  if (top->op == Op::Offset) return Operator::Add;
  if (top->op != Op::Binary || stripped(top->kids.data())->op != Op::Old) return std::nullopt;
  const auto op = top->as<Operator>();
  return op == Operator::Subtract                                          ? Operator::Add
         : op == Operator::Divide && top->type.kind == ir::TypeKind::Float ? Operator::Multiply
                                                                           : op;
}

/// The condition under which the value depends on a private copy's first value.
Term whenUninitialized(Term value) {
  if (!value.has(Uninitialized)) return value.of(0);
  if (value.is(Kind::Ite))
    return (value[0] & whenUninitialized(value[1])) | ((~value[0]) & whenUninitialized(value[2]));
  return value.of(value.is(Role::Uninitialized) ? 1 : 0);
}

/// Whether a value is one of fewer than the data that it comes from.
bool mayRepeat(Term value) {
  if (value.is(Kind::Wrap)) return mayRepeat(value[0]);
  if (value.is(Kind::Ite)) return mayRepeat(value[1]) || mayRepeat(value[2]);
  if (value.is(Kind::Sum)) return value->args.size() == 1 && mayRepeat(value[0]);
  if (value.is(Meaning::Pure)) return value->args.size() == 1 && value[0]->sort == Sort::Real;
  return (value.is(Kind::Div) || value.is(Kind::Mod)) && value[0].has(Data | Approximate | Input) &&
         llvm::none_of(leaves(value[0]), [](Term leaf) {
           return leaf.is(Role::Placeholder) || leaf.is(Role::Counter) || leaf.is(Role::Instance);
         });
}

bool isReduction(const Object* object) {
  return object && object->clause && object->clause.node->as<ir::ClauseKind>() == ir::ClauseKind::Reduction;
}

} // namespace

Term Executor::read(Term address, ir::Type type, ir::LoadKind kind) {
  Term value;
  for (const Target& target : targets(address)) {
    if (!target.object) return approximate(type, address);
    const Term one = memory_.read(state_, target.object, target.offset, type, kind);
    value = value ? ite(target.condition, one, value) : one;
  }
  return value ? value : memory_.unknown(type);
}

void Executor::write(Term address, ir::Type type, Term value) {
  if (value->depth > maxTermDepth) value = approximate(type, value);
  const auto places = targets(address);
  for (const auto& [condition, object, offset] : places) {
    if (!object) continue;
    // A thread's share of a reduction is whatever its earlier iterations left.
    const Term kept =
        value.has(Partial) && isReduction(run_.find(object)) ? memory_.unknown(type, Role::Partial) : value;
    if (type.isInteger() && !offset.constant() && mayRepeat(value)) run_.repeating.insert(object);
    if (type == ir::pointerType && !offset.constant())
      rows_.store(Slot::at(object, offset, type), memory_.read(state_, object, offset, type), value,
                  innermost([](const Scope& scope) {
                    return scope.isFork() || (scope.kind == ScopeKind::Loop && !scope.ids.front().constant());
                  }));
    memory_.write(state_, object, offset, type,
                  places.size() == 1 ? kept
                                     : ite(condition, kept, memory_.read(state_, object, offset, type)));
    if (Object* pointee = run_.objectOf.lookup(value);
        pointee && pointee->name.empty() && run_.find(object) && offset.isFalse())
      pointee->name = run_.find(object)->name;
  }
}

void Executor::overwrite(Term address, Term bytes, bool computed) {
  for (const auto& [condition, object, offset] : targets(address)) {
    if (!object) continue;
    const auto size = bytes.constant();
    const bool exact = size && *size > 0 && *size <= maxRememberedBytes;
    Slot slot = exact ? Slot::at(object, offset, {ir::TypeKind::Void, static_cast<std::uint32_t>(*size)})
                      : Slot::whole(object);
    slot.computed = computed;
    memory_.forget(state_, slot, memory_.newVersion());
  }
}

Term Executor::load(const Node& node) {
  const Term address = eval(node.kids[0]);
  const Term value = read(address, node.type, node.as<ir::LoadKind>());
  if (value.is(Meaning::Load) || value.is(Role::Input) ||
      (value.is(Meaning::Approximate) && value->args.size() == 1 && value[0].is(Meaning::Load)))
    run_.spellings.try_emplace(value, node.text);
  if (node.as<ir::LoadKind>() == ir::LoadKind::Host && !open_.region)
    for (const Target& storage : targets(value))
      if (storage.object) run_.hostStorage.try_emplace(storage.object, false);
  noteRead(node, address, value);
  record(node, address, constant(node.type.size), {.previous = value});
  return node.type.kind == ir::TypeKind::Bool && !value.has(Uninitialized | Pending) ? nonZero(value) : value;
}

void Executor::noteRead(const Node& node, Term address, Term value) {
  if (state_.dead() || implicit_) return;
  for (const Target& target : targets(address)) {
    Object* object = run_.objectOf.lookup(target.object);
    if (!object) continue;
    if (!open_.region && published_.contains(value)) object->readAfterRegion = true;
    if (!open_.region && object->space == ir::Space::Static)
      for (const auto& variable : setByThreads_)
        object->readAfterRegion |= globals_.lookup(variable.getKey()) == target.object;
    if (object->clause && value && value.has(Uninitialized | Pending))
      hazard(Hazard::Kind::UninitializedRead, site(node), object->clause, target.condition, value);
    else if (object->setBy && value && value.has(Uninitialized))
      hazard(Hazard::Kind::SetByOne, site(node), object->setBy, target.condition, value);
    if (const auto loss = memory_.contents(state_, target.object).loss;
        loss && loss->region < run_.regions.size()) {
      run_.regions[loss->region].hazards.push_back({Hazard::Kind::LostValue, site(node), loss->clause, scope_,
                                                    state_.path, terms_.truth(true), loss->copy});
      memory_.edit(state_, target.object).loss.reset();
    }
  }
}

void Executor::assign(const Node& node, Term address, Recorded what) {
  if (open_.region && !what.combiner) what.combiner = combinerOf(what.stored, what.previous, state_.path);
  record(node, address, constant(node.type.size), what);
  write(address, node.type, what.stored);
}

Term Executor::store(const Node& node) {
  const Term value = eval(node.kids[1]);
  const Term address = eval(node.kids[0]);
  if (open_.region && open_.region->launch && scope_->parent == open_.region->launch->blockScope &&
      value.has(Instance) && node.type.isInteger())
    if (const Object* variable = run_.find(address);
        variable && variable->function && !variable->name.empty())
      open_.region->launch->namedIds.emplace_back(variable->name, value);
  assign(
      node, address,
      {.mode = Mode::Write, .stored = value, .previous = open_.region ? read(address, node.type) : Term()});
  return value;
}

Term Executor::update(const Node& node) {
  const Term address = eval(node.kids[0]);
  const Term previous = read(address, node.type);
  noteRead(node, address, previous);
  const Term outer = std::exchange(old_, previous);
  const Term value = eval(node.kids[1]);
  old_ = outer;
  assign(node, address, {Mode::Update, value, previous, combinerIn(node.kids[1])});
  return node.value == 1 ? previous : value;
}

Term Executor::copy(const Node& node) {
  const Term from = eval(node.kids[1]);
  const Term to = eval(node.kids[0]);
  const Term bytes = unwrap(eval(node.kids[2]), 64);
  const auto kind = node.as<ir::CopyKind>();
  if (kind == ir::CopyKind::Pin) {
    for (const Target& target : targets(to)) {
      if (Object* object = run_.objectOf.lookup(target.object)) object->space = ir::Space::Device;
      if (target.object) run_.hostStorage[target.object] = true;
    }
    return to;
  }
  if (kind >= ir::CopyKind::ToHost) noteHostUse(node, to, bytes, HostUse::Kind::Write);
  if (kind == ir::CopyKind::ToHostLater && objectOf(from) && !state_.dead())
    arriving_.emplace(Transfer{site(node), from, bytes, state_.path}, to);
  if (kind == ir::CopyKind::ToDevice || (kind == ir::CopyKind::Plain && node.kids.size() == 3))
    noteHostUse(node, from, bytes, HostUse::Kind::Read);
  if (kind != ir::CopyKind::Silent) {
    noteRead(node.kids[1], from, {});
    record(node.kids[1].text.empty() ? node : node.kids[1], from, bytes, {});
    record(node, to, bytes, {.mode = Mode::Write});
  }
  if (kind >= ir::CopyKind::Transfer && !open_.region)
    for (const Term address : {to, from})
      run_.transfers.push_back({site(node), address, bytes, state_.path & state_.given});

  if (const auto scalars = llvm::ArrayRef(node.kids).drop_front(3); !scalars.empty()) {
    TermList values;
    for (const Node& scalar : scalars) {
      values.push_back(read(from + scalar.value, scalar.type));
      const Object* source = run_.find(from);
      if (values.back().is(Meaning::Load) && source)
        run_.spellings.try_emplace(values.back(), source->name + scalar.text);
    }
    for (const auto [scalar, value] : llvm::zip(scalars, values))
      write(to + scalar.value, scalar.type, value);
    return to;
  }
  overwrite(to, bytes, objectOf(from) && !memory_.contents(state_, objectOf(from)).cells.empty());
  if (const Object* whole = run_.find(to);
      whole && whole->extent == bytes && from.is(Kind::Symbol) && from != to) {
    Contents source = memory_.contents(state_, from);
    for (Smear& smear : source.smears) smear.slot.object = to;
    Contents& target = memory_.edit(state_, to);
    std::tie(target.cells, target.smears, target.source, target.version, target.blank) =
        std::tie(source.cells, source.smears, source.source, source.version, source.blank);
  }
  return to;
}

Term Executor::touch(const Node& node) {
  const TermList arguments = evalAll(node.kids);
  const Term address = arguments[0];
  const Term bytes = unwrap(arguments[1], 64);
  const auto kind = node.as<ir::TouchKind>();
  if (kind == ir::TouchKind::Free) return deallocate(node, address), address;
  const bool writes = kind != ir::TouchKind::Read && kind != ir::TouchKind::MayRead;
  const Term fill = arguments.size() > 2 ? arguments[2] : Term();
  record(
      node, address, bytes,
      {.mode = writes ? Mode::Write : Mode::Read, .stored = fill, .vague = kind >= ir::TouchKind::MayRead});
  if (!writes) {
    noteRead(node, address, {});
    return address;
  }
  if (kind == ir::TouchKind::HostFill) noteHostUse(node, address, bytes, HostUse::Kind::Write);
  if (fill && !open_.region)
    run_.transfers.push_back({site(node), address, bytes, state_.path & state_.given});
  overwrite(address, bytes, static_cast<bool>(fill));
  if (const Object* whole = run_.find(address); whole && whole->extent == bytes && fill && fill.isFalse()) {
    Contents& contents = memory_.edit(state_, address);
    contents.smears.clear();
    contents.blank = fill;
  }
  return address;
}

void Executor::deallocate(const Node& node, Term address) {
  constexpr Int anyExtent = Int{1} << 40;
  const Term object = objectOf(address);
  noteHostUse(node, address, constant(1), HostUse::Kind::Free);
  if (!open_.region || open_.region->launch || !object) return;
  const Object* known = run_.find(object);
  // A pointer that the region stored is not followed, and would only hide the verdict on the rest.
  if (!known && object->newest > open_.region->age) return;
  record(node, object,
         known && known->extent && known->extent.constant() ? known->extent : constant(anyExtent),
         {.mode = Mode::Write});
}

bool Executor::isUntouched(const State& state, Term object) {
  const Object* known = run_.find(object);
  const Contents& held = memory_.contents(state, object);
  return known && known->site && !known->clause && held.cells.empty() && held.smears.empty() && !held.blank &&
         held.source == object;
}

void Executor::record(const Node& node, Term address, Term bytes, const Recorded& what) {
  if (state_.dead() || bytes.isFalse()) return;
  if (!open_.region) {
    if (node.op == Op::Load || node.op == Op::Store || node.op == Op::Update)
      noteHostUse(node, address, bytes, what.mode == Mode::Read ? HostUse::Kind::Read : HostUse::Kind::Write);
    return noteHostAccess(node, address, what);
  }
  // A variable that only this instance can reach takes part in no race, and a fixed offset in no overrun.
  if (const auto places = targets(address);
      places.size() == 1 && places[0].object && places[0].offset.constant())
    if (const Object* object = run_.find(places[0].object);
        object && !object->array && object->space != ir::Space::ThreadLocal &&
        (!object->clause || object->clause.node->as<ir::ClauseKind>() == ir::ClauseKind::Counter)) {
      const Scope* fork = innermostFork();
      if (fork && fork->contains(object->scope) && (!open_.tasks || object->name.empty())) return;
    }
  std::vector<Access>& accesses = open_.region->accesses;
  if (accesses.size() >= maxAccesses) return gap(node, "the region has more accesses than the limit");
  Access& access = accesses.emplace_back(event(node, address, bytes));
  std::tie(access.mode, access.stored, access.previous, access.combiner, access.vague) =
      std::tie(what.mode, what.stored, what.previous, what.combiner, what.vague);
}

Access Executor::event(const Node& node, Term address, Term bytes) {
  return {.site = site(node),
          .scope = scope_,
          .offset = address,
          .size = bytes,
          .guard = state_.path,
          .given = state_.given,
          .inRows = inRows_.lookup(address),
          .clocks = clocks(),
          .locks = heldLocks(),
          .atomic = address == atomicAddress_,
          .inBlockOnly = address == atomicAddress_ && atomicInBlockOnly_,
          .afterWait = open_.waited,
          .sinks = open_.sinks,
          .afterSource = open_.afterSource,
          .implicit = implicit_};
}

void Executor::hazard(Hazard::Kind kind, Site site, Site other, Term condition, Term value) {
  if (!open_.region) return;
  if (const Term guard = state_.path & condition; !guard.isFalse())
    open_.region->hazards.push_back({kind, site, other, scope_, guard, state_.given, value});
}

void Executor::gap(const Node& node, std::string reason) {
  constexpr std::size_t maxGaps = 64;
  if (!open_.region || state_.dead()) return;
  std::vector<Gap>& gaps = open_.region->gaps;
  if (gaps.size() < maxGaps)
    gaps.push_back({site(node), std::move(reason), state_.path});
  else
    gaps.back().guard = terms_.truth(true);
}

void resolveUninitializedRead(Hazard& hazard) {
  hazard.guard &= hazard.value = whenUninitialized(hazard.value);
}

} // namespace parcheck::exec
