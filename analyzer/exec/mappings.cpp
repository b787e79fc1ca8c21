// What a device holds, and whether its copy or the host's is the newer. This follows the order of the text
// and no paths, so a move that may happen counts as one that does.
#include "exec/executor.h"

#include <llvm/ADT/STLExtras.h>

namespace parcheck::exec {

using namespace model;
using ir::ClauseKind;
using ir::Construct;

namespace {

bool isMap(ClauseKind kind) { return kind >= ClauseKind::MapTo && kind <= ClauseKind::MapAlloc; }
bool copiesIn(ClauseKind kind) { return kind == ClauseKind::MapTo || kind == ClauseKind::MapToFrom; }
bool copiesOut(ClauseKind kind) { return kind == ClauseKind::MapFrom || kind == ClauseKind::MapToFrom; }

/// The map clauses that copy whether or not the data is present.
auto alwaysCopied(const Node& directive) {
  return llvm::map_range(llvm::make_filter_range(llvm::drop_end(directive.kids),
                                                 [](const Node& clause) {
                                                   return clause.as<ClauseKind>() == ClauseKind::Always;
                                                 }),
                         [](const Node& clause) { return clause.kids.data(); });
}

auto mappingsOf(std::vector<Mapping>& mappings, Term object) {
  return llvm::make_filter_range(
      mappings, [object](const Mapping& mapping) { return object && objectOf(mapping.address) == object; });
}

void dropStoresTo(std::vector<Hazard>& stores, Term object) {
  llvm::erase_if(stores, [&](const Hazard& store) { return objectOf(store.value) == object; });
}

/// Whether an access names a global variable of this kind.
bool namesGlobal(Site access, bool ir::Global::* kind) {
  const Node* place = access.node->kids.data();
  while (place->op == ir::Op::Offset) place = place->kids.data();
  return place->op == ir::Op::Global && access.unit->globals[place->value].*kind;
}

} // namespace

void Executor::target(const Node& node) {
  const std::size_t outer = mapped_.size();
  moveData(node);
  // A construct with a condition may run on the host.
  const bool optional = llvm::any_of(llvm::drop_end(node.kids), [](const Node& clause) {
    return clause.as<ClauseKind>() == ClauseKind::If;
  });
  if (optional) doubtMappings();
  Region& region = *open_.region;
  const std::size_t firstAccess = region.accesses.size();
  const std::size_t firstMapping = region.mappings.size();
  for (const auto [index, mapping] : llvm::enumerate(mapped_)) {
    region.mappings.push_back(mapping);
    region.mappings.back().inherited = index < outer;
    if (mapping.hostWrite) region.hazards.push_back(*mapping.hostWrite);
  }
  llvm::append_range(region.hazards, notUpdated_);
  Term limit = clauseValue(node, ClauseKind::ThreadLimit);
  // All the device's threads agree on it, so it is older than they are.
  if (!limit) limit = terms_.symbol("omp_get_max_threads()", Role::Input, {1, rangeOf(ir::intType).high});
  const auto copies = privatize(node, [&]() -> Scope& { return enter(ScopeKind::Target, node); });
  for (Mapping& mapping : llvm::drop_begin(region.mappings, firstMapping)) mapping.device = scope_;
  // The device's copy of a scalar is one variable for all the threads there.
  for (const PrivateCopy& made : copies) run_.objectOf[made.copy]->directive = {};
  // What the host has asked for says nothing of the device's threads.
  const Term threads = clock(Clock::MaxThreads);
  setClock(Clock::MaxThreads, limit);
  structured(node.kids.back());
  setClock(Clock::MaxThreads, threads);
  leave();
  deprivatize(node, copies);
  for (const Access& access : llvm::drop_begin(region.accesses, firstAccess)) {
    if (!access.writes()) continue;
    dropStoresTo(notUpdated_, objectOf(access.offset));
    for (const Target& place : targets(access.offset))
      for (Mapping& mapping : mappingsOf(mapped_, place.object)) {
        mapping.filled = true;
        mapping.hostWrite.reset();
        if (!objectOf(access.offset)) continue;
        mapping.changed = true;
        mapping.writer = run_.regions.size() - 1;
      }
  }
  if (optional) doubtMappings();
  for (const Node* clause : alwaysCopied(node))
    if (copiesOut(clause->as<ClauseKind>()))
      updateMapping(node, ClauseKind::MapFrom, objectOf(eval(clause->kids[0])));
  unmap(outer);
}

void Executor::moveData(const Node& node) {
  const auto construct = node.as<Construct>();
  const std::size_t outer = mapped_.size();
  for (const Node& clause : llvm::drop_end(node.kids)) {
    const auto kind = clause.as<ClauseKind>();
    if (!isMap(kind)) continue;
    const Term address = eval(clause.kids[0]);
    for (const Target& place : targets(address))
      if (Object* named = run_.objectOf.lookup(place.object)) named->mapped = true;
    if (construct == Construct::TargetUpdate || construct == Construct::ExitData) {
      for (const Target& place : targets(address)) updateMapping(node, kind, place.object);
      continue;
    }
    const Term object = objectOf(address);
    const auto present =
        llvm::find_if(mapped_, [&](const Mapping& mapping) { return objectOf(mapping.address) == object; });
    const bool enters = construct == Construct::EnterData;
    if (object && present >= mapped_.begin() + static_cast<std::ptrdiff_t>(outer)) {
      mapped_.push_back({.clause = site(clause),
                         .address = address,
                         .bytes = unwrap(eval(clause.kids[1]), 64),
                         // Memory that the host never set has no values to lose.
                         .filled = copiesIn(kind) || namesGlobal(site(clause), &ir::Global::declaredTarget) ||
                                   (kind == ClauseKind::MapAlloc && !enters && isUntouched(state_, object)),
                         .entries = enters ? 1U : 0U});
    } else if (object && present->address == address && present->bytes == unwrap(eval(clause.kids[1]), 64)) {
      if (enters && present->entries > 0) ++present->entries;
    } else {
      // Another part of the object, or an object that is not known.
      for (const Target& place : targets(address)) updateMapping(node, ClauseKind::MapToFrom, place.object);
    }
  }
  for (const Node* clause : alwaysCopied(node))
    if (copiesIn(clause->as<ClauseKind>()))
      updateMapping(node, ClauseKind::MapTo, objectOf(eval(clause->kids[0])));
  if (construct != Construct::TargetData) return;
  eval(node.kids.back());
  for (const Node* clause : alwaysCopied(node))
    if (copiesOut(clause->as<ClauseKind>()))
      updateMapping(node, ClauseKind::MapFrom, objectOf(eval(clause->kids[0])));
  unmap(outer);
}

void Executor::updateMapping(const Node& directive, ClauseKind kind, Term object) {
  dropStoresTo(notUpdated_, object);
  if (copiesOut(kind) && object && memory_.contents(state_, object).loss)
    memory_.edit(state_, object).loss.reset();
  for (Mapping& mapping : mappingsOf(mapped_, object)) {
    mapping.filled |= copiesIn(kind);
    if (kind != ClauseKind::MapAlloc) {
      mapping.changed = false;
      mapping.hostWrite.reset();
    }
    if (directive.as<Construct>() != Construct::ExitData || mapping.entries == 0) continue;
    if (--mapping.entries > 0) continue;
    loseChanges(mapping);
    // It keeps its place, since the constructs around count theirs from it.
    mapping = {mapping.clause, constant(0), constant(0)};
  }
}

void Executor::unmap(std::size_t keep) {
  for (; mapped_.size() > keep; mapped_.pop_back())
    if (mapped_.back().entries == 0 && !copiesOut(mapped_.back().clause.node->as<ClauseKind>()))
      loseChanges(mapped_.back());
}

void Executor::loseChanges(const Mapping& mapping) {
  if (const Term object = objectOf(mapping.address); mapping.changed && run_.find(object))
    memory_.edit(state_, object).loss = Loss{mapping.writer, mapping.clause, object};
}

void Executor::noteHostAccess(const Node& node, Term address, const Recorded& what) {
  if (node.op == ir::Op::Copy && node.as<ir::CopyKind>() == ir::CopyKind::Plain && what.mode == Mode::Write)
    noteHostUse(node, address, constant(1), HostUse::Kind::Write);
  // A loop that reads the old values only to store new ones is the host's own run of the computation.
  if (const Object* object = run_.find(objectOf(address));
      object && object->mapped && what.stored && scope_ && scope_->kind == ScopeKind::Loop)
    for (Region& region : run_.regions)
      llvm::erase_if(region.hazards, [&](const Hazard& read) {
        return read.kind == Hazard::Kind::LostValue && read.value == objectOf(address) &&
               read.scope == scope_ && what.stored.has(Data);
      });
  if ((node.op == ir::Op::Store || node.op == ir::Op::Update) && node.type != ir::pointerType && !implicit_ &&
      objectOf(address) && namesGlobal(site(node), &ir::Global::declaredTarget)) {
    dropStoresTo(notUpdated_, objectOf(address));
    notUpdated_.push_back({Hazard::Kind::DeviceReadsOld, site(node), site(node), scope_, state_.path,
                           terms_.truth(true), address});
  }
  // A pointer gets its value on the device when what it points to is mapped.
  if (mapped_.empty() || what.vague || (what.stored && what.stored->sort == Sort::Pointer)) return;
  for (Mapping& mapping : mappingsOf(mapped_, objectOf(address))) {
    Hazard access{
        Hazard::Kind::HostReadsOld,     site(node), mapping.clause, scope_, state_.path, terms_.truth(true),
        targets(address).front().offset};
    if (mapping.changed && what.mode != Mode::Write && mapping.writer < run_.regions.size())
      run_.regions[mapping.writer].hazards.push_back(access);
    if (what.mode == Mode::Read) continue;
    access.kind = Hazard::Kind::DeviceReadsOld;
    mapping.hostWrite = access;
    mapping.changed = false;
  }
}

void Executor::noteHostUse(const Node& node, Term address, Term bytes, HostUse::Kind kind) {
  if (open_.region || implicit_ || state_.dead()) return;
  const Object* object = run_.find(objectOf(address));
  if (!object || object->space != ir::Space::Device) return;
  if (object->site ? object->site.node->op != ir::Op::Allocate
                   : frame().routine->function->onDevice || !namesGlobal(site(node), &ir::Global::deviceOnly))
    return;
  const auto space = object->site ? object->site.node->as<ir::Space>() : ir::Space::DeviceOnly;
  // Only a copy to pinned memory returns early.
  if (arriving_ && space == ir::Space::Device && node.op == ir::Op::Load &&
      objectOf(arriving_->second) == objectOf(address)) {
    const auto& [copy, to] = *arriving_;
    const Term distance = targets(address).front().offset - targets(to).front().offset;
    run_.hostUses.push_back(
        {HostUse::Kind::EarlyRead,
         {site(node), copy.address, bytes,
          state_.path & state_.given & copy.context & ge(distance, 0) & lt(distance, copy.bytes)},
         run_.regions.size()});
  }
  if (kind == HostUse::Kind::Free || space == ir::Space::DeviceOnly ||
      (space == ir::Space::Managed && awaited_ < run_.regions.size()))
    run_.hostUses.push_back(
        {kind, {site(node), address, bytes, state_.path & state_.given}, run_.regions.size(), awaited_});
}

/// Code that is out of view may move any data either way, and wait for any kernel.
void Executor::doubtMappings() {
  awaitDevice();
  notUpdated_.clear();
  for (Mapping& mapping : mapped_) {
    if (mapping.clause.node->kids.size() > 2) continue; // Nothing but its kernel uses an accessor.
    mapping.filled = true;
    mapping.changed = false;
    mapping.hostWrite.reset();
  }
}

} // namespace parcheck::exec
