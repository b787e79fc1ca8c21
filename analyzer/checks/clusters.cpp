#include "checks/clusters.h"

#include "checks/launch.h"

#include <llvm/ADT/STLExtras.h>

namespace parcheck::checks {

using namespace model;

namespace {

/// Past so many distances in unknown sizes, one question about a whole range of them is the quicker.
constexpr std::size_t maxPlanesApart = 8;
constexpr std::size_t maxPhasesApart = 16;
/// From so many accesses on, a question about each is quicker than one about each pair.
constexpr std::size_t leastForRows = 4;

/// The monomials of an offset that all instances share: the plane, in `a[3 * n + i]`.
MonomialList planeOf(const RegionCheck& check, Term offset) {
  MonomialList parts(monomials(offset));
  llvm::erase_if(parts, [&](const Monomial& one) { return check.varies(one.part); });
  return parts;
}

Int startOf(const Cluster::Member& member) { return constantPart(member.access->offset); }

/// Whether the order of accesses in the text, or the very loops that they are in, bear on their races.
bool standsAlone(const Region& region, const Access& access) {
  return !region.tasks.empty() || !access.locks.empty() ||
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
  for (const Term phase : access.clocks.partPhases) key.push_back(id(phase));
  for (const HeldLock& lock : access.locks) key.insert(key.end(), {id(lock.address), id(lock.held)});
  const Scope* scope = access.scope;
  while (scope->kind <= ScopeKind::Loop && scope->parent) scope = scope->parent;
  key.push_back(reinterpret_cast<std::uintptr_t>(scope));
  // In vector code the order in the text matters too.
  if (scope->kind == ScopeKind::Lanes) key.push_back(reinterpret_cast<std::uintptr_t>(&access));
  return key;
}

Access Cluster::hull(Members some) const {
  if (some.front().confined) return shape_;
  Access all = shape_;
  Range bytes{unbounded, -unbounded};
  llvm::MapVector<Term, std::vector<Int>> multiples;
  all.inRows = some.front().inRows;
  for (const Member& member : some) {
    bytes = {std::min(bytes.low, startOf(member)),
             std::max(bytes.high, startOf(member) + member.access->size->range.high)};
    for (const auto& [coefficient, part] : monomials(member.plane)) multiples[part].push_back(coefficient);
    all.inRows =
        all.inRows && member.inRows ? without(all.inRows, without(all.inRows, member.inRows)) : Term();
  }
  all.offset = all.offset + bytes.low;
  all.size = all.size.of(bytes.high - bytes.low);
  for (auto& [part, coefficients] : multiples) {
    if (coefficients.size() < some.size()) coefficients.push_back(0);
    const auto [least, most] = std::ranges::minmax(coefficients);
    Int step = 0;
    for (const Int coefficient : coefficients) step = gcd(step, coefficient - least);
    all.offset = all.offset + part * least;
    if (step != 0)
      all.offset = all.offset + part * step *
                                    part->pool->symbol("plane", Role::Counter, {0, (most - least) / step},
                                                       Sort::Integer, false);
  }
  return all;
}

std::pair<Cluster::Members, Cluster::Members> Cluster::halves(Members some) {
  const auto gapBefore = [&](std::size_t index) { return startOf(some[index]) - startOf(some[index - 1]); };
  std::size_t cut = some.size() / 2;
  for (std::size_t index = 1; index < some.size(); ++index)
    if (some.front().plane == some.back().plane && gapBefore(index) > gapBefore(cut)) cut = index;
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
  shape.stored = shape.previous = {};
  for (Term* term : {&shape.object, &shape.offset, &shape.guard, &shape.given, &shape.inRows,
                     &shape.clocks.phase, &shape.clocks.gridPhase, &shape.clocks.warpPhase})
    *term = renamed(*term);
  for (Term& phase : shape.clocks.partPhases) phase = renamed(phase);
  return shape;
}

std::optional<Access> Clusterer::wholeRowOf(const Access& access) {
  if (!(access.offset + access.size).has(Approximate) || !check_.varies(access.offset)) return std::nullopt;
  for (const Monomial& monomial : monomials(access.offset))
    for (const Term length : monomial.part.is(Kind::Product) ? factors(monomial.part) : TermList()) {
      Term row = cofactor(access.offset, length);
      row = row - constantPart(row);
      if (check_.varies(length) || !check_.varies(row) || row.has(Approximate)) continue;
      const Term bytes = length * stride(row);
      const Term column = access.offset - row * length;
      const Question leaves{
          {le(column, -1) | gt(column + access.size, bytes), ge(access.size, 1), access.guard},
          {access.given}};
      const solve::Solution outside = check_.glance(leaves);
      const bool mayBeEmpty = outside.possible() && outside.values(length) <= 0;
      if (mayBeEmpty ? !check_.glance(leaves.with(ge(length, 1))).impossible() : !outside.impossible())
        return std::nullopt;
      if (!column_) column_ = check_.terms.symbol("column", Role::Counter, {}, Sort::Integer, false);
      Access whole = access;
      whole.offset = row * length;
      TermList plain = conjuncts(access.guard);
      llvm::erase_if(plain, [&](Term test) { return check_.varies(test) && test.has(Approximate); });
      whole.guard = all(check_.terms, plain);
      whole = shapeOf(whole);
      whole.offset = whole.offset + column_;
      whole.size = column_.of(1);
      whole.guard &= (mayBeEmpty ? le(length, 0) : length.of(0)) | (ge(column_, 0) & lt(column_, bytes));
      whole.inRows = {};
      return whole;
    }
  return std::nullopt;
}

std::vector<Cluster> Clusterer::operator()(llvm::ArrayRef<const Access*> accesses) {
  std::vector<Cluster> clusters;
  std::map<std::vector<std::uintptr_t>, std::size_t> numbers;
  // Barriers do not keep blocks apart, so in global memory it is nearly always the offsets that do.
  llvm::SmallDenseSet<Term, 16> phases;
  if (check_.region.launch && isGlobal(check_, *accesses.front()))
    for (const Access* access : accesses) phases.insert(access->clocks.phase);
  const Term anyPhase = phases.size() > maxPhasesApart ? check_.terms.symbol("phase", Role::Counter) : Term();
  for (const Access* access : accesses) {
    bool alone = standsAlone(check_.region, *access);
    const auto row = alone || accesses.size() < leastForRows ? std::nullopt : wholeRowOf(*access);
    alone |= !row && !access->size.constant();
    Access shape = alone ? *access : row ? *row : shapeOf(*access);
    if (!row)
      shape.offset =
          shape.offset - sum(check_.terms, constantPart(shape.offset), planeOf(check_, shape.offset));
    if (anyPhase && !alone) shape.clocks.phase = anyPhase;
    std::vector<std::uintptr_t> key = signature(shape);
    key.push_back(alone ? reinterpret_cast<std::uintptr_t>(access) : shape.given->id);
    const auto [number, isNew] = numbers.try_emplace(std::move(key), clusters.size());
    if (isNew) clusters.emplace_back(shape);
    clusters[number->second].members.push_back(
        {access, shape.inRows,
         row ? shape.offset.of(0) : sum(check_.terms, 0, planeOf(check_, access->offset)), row.has_value()});
  }
  for (std::size_t index = 0, count = clusters.size(); index < count; ++index) {
    std::vector<Cluster::Member> members = std::move(clusters[index].members);
    llvm::sort(members, [](const Cluster::Member& a, const Cluster::Member& b) {
      if (a.plane == b.plane) return std::pair(startOf(a), a.access) < std::pair(startOf(b), b.access);
      const auto order = [](const Monomial& one) { return std::pair(one.part->id, one.coefficient); };
      return std::ranges::lexicographical_compare(monomials(a.plane), monomials(b.plane), {}, order, order);
    });
    llvm::MapVector<Term, std::vector<Cluster::Member>> planes;
    for (const Cluster::Member& member : members) planes[member.plane].push_back(member);
    clusters[index].members =
        planes.size() > maxPlanesApart ? std::move(members) : std::move(planes.front().second);
    for (auto& [plane, own] : llvm::drop_begin(planes, planes.size() > maxPlanesApart ? planes.size() : 1)) {
      Cluster other = clusters[index];
      other.members = std::move(own);
      clusters.push_back(std::move(other));
    }
  }
  return clusters;
}

} // namespace parcheck::checks
