#include "checks/clusters.h"

#include <llvm/ADT/STLExtras.h>

namespace parcheck::checks {

using namespace model;

namespace {

Int startOf(const Cluster::Member& member) { return constantPart(member.access->offset); }

/// Whether the order of accesses in the text, or the very loops that they are in, bear on their races.
bool standsAlone(const Region& region, const Access& access) {
  return !region.tasks.empty() || !access.locks.empty() || !access.size.constant() ||
         llvm::any_of(scopesBetween(access.scope, region.outside), [](const Scope* scope) {
           return scope->kind == ScopeKind::Lanes || scope->kind == ScopeKind::TaskLoop ||
                  !scope->sinks.empty();
         });
}

/// The conjuncts that may limit the `placing` terms, or say which instance runs the code.
Term placingPart(const RegionCheck& check, Term guard, llvm::ArrayRef<Term> placing) {
  TermList symbols = symbolsSince(placing, check.region.age);
  TermList kept;
  for (const Term condition : conjuncts(guard)) {

    const auto places = [&](Term symbol) {
      return symbol.is(Role::Instance) || llvm::is_contained(symbols, symbol);
    };
    if (!condition.has(Floating) && llvm::any_of(symbolsSince(condition, check.region.age), places))
      kept.push_back(condition);
  }
  return all(check.terms, kept);
}

} // namespace

std::vector<std::uintptr_t> signature(const Access& access) {
  const auto id = [](Term term) { return term ? term->id : 0; };
  std::vector<std::uintptr_t> key{id(access.object),
                                  id(access.offset),
                                  id(access.size),
                                  id(access.guard),
                                  id(access.clocks.phase),
                                  id(access.clocks.gridPhase),
                                  id(access.clocks.warpPhase),
                                  id(access.clocks.spawned),
                                  id(access.clocks.waits),
                                  access.writes(),
                                  access.atomic,
                                  access.vague,
                                  access.afterWait,
                                  access.sinks,
                                  access.inBlockOnly,
                                  access.afterSource,
                                  access.stored && access.stored->newest == 0 ? id(access.stored) : 0};
  for (const HeldLock& lock : access.locks) key.insert(key.end(), {id(lock.address), id(lock.held)});
  const Scope* scope = access.scope;
  while (scope->kind <= ScopeKind::Loop && scope->parent) scope = scope->parent;
  key.push_back(reinterpret_cast<std::uintptr_t>(scope));
  // In vector code the order in the text matters too.
  if (scope->kind == ScopeKind::Lanes) key.push_back(reinterpret_cast<std::uintptr_t>(&access));
  return key;
}

Access Cluster::hull(Members some) const {
  Access all = shape_;
  Int end = -unbounded;
  all.inRows = some.front().inRows;
  for (const Member& member : some) {
    end = std::max(end, startOf(member) + member.access->size->range.high);
    all.inRows =
        all.inRows && member.inRows ? without(all.inRows, without(all.inRows, member.inRows)) : Term();
  }
  all.offset = all.offset + (startOf(some.front()) - constantPart(all.offset));
  all.size = all.size.of(end - startOf(some.front()));
  return all;
}

std::pair<Cluster::Members, Cluster::Members> Cluster::halves(Members some) {
  const auto gapBefore = [&](std::size_t index) { return startOf(some[index]) - startOf(some[index - 1]); };
  std::size_t cut = some.size() / 2;
  for (std::size_t index = 1; index < some.size(); ++index)
    if (gapBefore(index) > gapBefore(cut)) cut = index;
  return {some.take_front(cut), some.drop_front(cut)};
}

Access Clusterer::shapeOf(const Access& access) {
  const auto [entry, isNew] = renamings_.try_emplace(access.scope);
  Substitution& renamed = entry->second;
  // The loops that one instance runs whole: their counters mean nothing outside the access's own terms.
  std::size_t depth = 0;
  for (const Scope* scope = access.scope;
       isNew && scope != check_.region.outside && scope->kind <= ScopeKind::Loop && !scope->divided;
       scope = scope->parent) {
    if (scope->kind != ScopeKind::Loop || scope->ids.front().constant()) continue;
    if (depth == counters_.size()) counters_.push_back(check_.terms.another(scope->ids.front()));
    renamed.add(scope->ids.front(), counters_[depth++]);
  }
  Access shape = access;
  shape.guard = placingPart(check_, access.guard, {access.object, access.offset, access.clocks.phase});
  shape.offset = access.offset - constantPart(access.offset);
  shape.stored = shape.previous = {};
  for (Term* term : {&shape.object, &shape.offset, &shape.guard, &shape.given, &shape.inRows,
                     &shape.clocks.phase, &shape.clocks.gridPhase, &shape.clocks.warpPhase})
    *term = renamed(*term);
  return shape;
}

std::vector<Cluster> Clusterer::operator()(llvm::ArrayRef<const Access*> accesses) {
  std::vector<Cluster> clusters;
  std::map<std::vector<std::uintptr_t>, std::size_t> numbers;
  for (const Access* access : accesses) {
    const bool alone = standsAlone(check_.region, *access);
    const Access shape = alone ? *access : shapeOf(*access);
    std::vector<std::uintptr_t> key = signature(shape);
    key.push_back(alone ? reinterpret_cast<std::uintptr_t>(access) : shape.given->id);
    const auto [number, isNew] = numbers.try_emplace(std::move(key), clusters.size());
    if (isNew) clusters.emplace_back(shape);
    clusters[number->second].members.push_back({access, shape.inRows});
  }
  for (Cluster& cluster : clusters)
    llvm::sort(cluster.members, [](const Cluster::Member& a, const Cluster::Member& b) {
      return std::pair(startOf(a), a.access) < std::pair(startOf(b), b.access);
    });
  return clusters;
}

} // namespace parcheck::checks
