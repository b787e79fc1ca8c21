#include "exec/recurrence.h"

#include "solve/ranges.h"

#include <llvm/ADT/STLExtras.h>

namespace parcheck::exec {

using namespace model;

namespace {

constexpr std::size_t maxRotated = 4;
constexpr std::size_t maxArguments = 8;
constexpr std::size_t maxRooms = 3;
constexpr int maxChoicesInStep = 3;
constexpr unsigned maxStepDepth = 14; ///< Of a next value that is worth stating as a fact.

Term resolved(Term term) { return Substitution()(term); }

Term withoutWrap(const Carried& value, Term term) {
  return value.slot.type.isInteger() ? unwrap(term, 8 * value.slot.type.size) : term;
}

bool isLink(Term pointer) {
  return llvm::all_of(targets(pointer), [](const Target& target) {
    return target.object &&
           (target.object.is(Meaning::Load) || target.object.is(Role::Placeholder) ||
            (target.object.is(Kind::Apply) && target.object->pool->functionInfo(target.object).linked));
  });
}

} // namespace

Recurrences::Recurrences(Term counter, Term marker, Term continues, llvm::MutableArrayRef<Carried> carried,
                         llvm::function_ref<TermList(llvm::ArrayRef<Term>)> varying, bool inRegion)
    : terms_(*counter->pool), counter_(counter), marker_(marker), continues_(continues), carried_(carried),
      varying_(varying), inRegion_(inRegion) {}

bool Recurrences::isGeometric() const {
  return llvm::any_of(carried_, [&](const Carried& value) {
    if (value.isVersion() || !value.slot.type.isInteger() || !value.counts) return false;
    Term next = withoutWrap(value, value.next);
    if (next.is(Kind::Ite) && next[0] == ge(value.placeholder, 0)) next = next[1]; // A signed division.
    const bool halves = next.is(Kind::Div) && next[0] == value.placeholder && next[1].constant();
    const bool doubles = stride(next) > 1 && next == value.placeholder * stride(next);
    return (halves || doubles) && mentions(continues_, value.placeholder);
  });
}

bool Recurrences::followsFromCounter(Term term) const { return term->newest <= counter_->newest; }

bool Recurrences::staysInType(const Carried& value, Term step) const {
  const Range type = rangeOf(value.slot.type);
  const bool wide = value.slot.type.size >= 4;
  return llvm::any_of(conjuncts(continues_), [&](Term condition) {
    if (!condition.is(Kind::Ge)) return false;
    const auto sign = cofactor(condition[0], value.placeholder).constant();
    if (sign == -1 && (step->range.low >= 0 || step.has(Open))) {
      const Term limit = resolved(condition[0] + value.placeholder) + step;
      return limit->range.high <= type.high || (wide && limit.has(Open));
    }
    return sign == 1 && step->range.high <= 0 &&
           (resolved(value.placeholder - condition[0]) + step)->range.low >= type.low;
  });
}

bool Recurrences::solveExactly(Carried& value) {
  value.next = resolved(value.next);
  const Term form = closedForm(value, value.next, maxChoicesInStep);
  if (form) define(value, form);
  return static_cast<bool>(form);
}

Term Recurrences::closedForm(const Carried& value, Term next, int choices) const {
  if (next == value.placeholder) return value.first;
  if (!value.counts || value.isVersion()) return {};
  if (followsFromCounter(next)) return ite(eq(counter_, 0), value.first, at(next, counter_ - 1));
  // A test that no trip changes makes two loops of one.
  if (next.is(Kind::Ite) && isInvariant(next[0]) && choices > 0 && value.placeholder->sort != Sort::Real) {
    const Term first = closedForm(value, next[1], choices - 1);
    const Term second = first ? closedForm(value, next[2], choices - 1) : first;
    return second ? ite(next[0], first, second) : second;
  }
  if (value.placeholder->sort != Sort::Integer || value.first.has(Uninitialized)) return {};
  if (const Term position = ringPosition(value, next)) return position;
  const Term plain = withoutWrap(value, next);
  Term step = plain - value.placeholder;
  if (!isInvariant(step)) return {};
  const unsigned bits = 8 * value.slot.type.size;
  const bool wraps = plain != next && !value.base && !value.divided;
  if (wraps) step = wrap(step, bits, true);
  const Term linear = value.first + counter_ * step;
  return !wraps || staysInType(value, step)
             ? linear
             : wrap(linear, bits, value.slot.type.kind == ir::TypeKind::Signed);
}

Term Recurrences::ringPosition(const Carried& value, Term next) const {
  // C's remainder is the same as a Mod where nothing is negative.
  const bool isSigned = next.is(Kind::Ite) && next[0].is(Kind::Ge) && value.first->range.low >= 0 &&
                        (next[0][0] - value.placeholder).constant() >= 0;
  const Term ring = isSigned ? next[1] : next;
  if (!ring.is(Kind::Mod) || !isInvariant(ring[1]) || value.base) return {};
  const auto step = (unwrap(ring[0], 32) - value.placeholder).constant();
  const bool mayWrap = step < 0 || step > INT16_MAX ||
                       (value.first->range.high > INT32_MAX && !value.first.has(Open)) ||
                       ring[1].constant() > INT32_MAX;
  if (!step || mayWrap) return {};
  const Term around = mod(value.first + counter_ * *step, ring[1]);
  return value.first->range.within({0, std::max<Int>(ring[1]->range.low, 1) - 1})
             ? around
             : ite(eq(counter_, 0), value.first, around);
}

llvm::SmallVector<Carried*> Recurrences::closure(Carried& value) const {
  llvm::SmallVector<Carried*> members{&value};
  for (std::size_t index = 0; index < members.size(); ++index)
    for (const Term symbol : symbolsSince(members[index]->next, counter_->newest))
      for (Carried& other : carried_)
        if (other.placeholder == symbol && !llvm::is_contained(members, &other)) members.push_back(&other);
  return members;
}

/// Buffers that swap or rotate, and flags that flip.
bool Recurrences::solvePeriodic(Carried& value) {
  if (value.isVersion() || value.placeholder->sort == Sort::Real) return false;
  const auto members = closure(value);
  if (members.size() > maxRotated ||
      llvm::any_of(members, [](const Carried* member) { return !member->counts || member->isVersion(); }))
    return false;
  std::vector<TermList> rounds(1);
  for (const Carried* member : members) rounds[0].push_back(member->first);
  while (rounds.size() <= maxRotated) {
    Substitution advance;
    for (const auto [member, current] : llvm::zip(members, rounds.back()))
      advance.add(member->placeholder, current);
    TermList next;
    for (const Carried* member : members) next.push_back(advance(member->next));
    if (!llvm::all_of(next, [&](Term term) { return isInvariant(term); })) return false;
    // Scratch variables hold anything before the first trip, so the cycle may start after it.
    if (const auto seen = llvm::find(rounds, next); seen != rounds.end()) {
      const Int start = seen - rounds.begin();
      const Term period = counter_.of(rounds.end() - seen);
      Term definition = rounds.back().front();
      for (Int round = Int(rounds.size()) - 1; round-- > 0;)
        definition =
            ite(round < start ? eq(counter_, round) : eq(mod(counter_ - start, period), round - start),
                rounds[round].front(), definition);
      define(value, definition);
      return value.periodic = true;
    }
    rounds.push_back(std::move(next));
  }
  return false;
}

TermList Recurrences::argumentsFor(llvm::ArrayRef<Term> sources) const {
  TermList arguments = varying_(sources);
  const auto local = [&](Term symbol) {
    return !isInvariant(symbol) && !symbol.is(Role::Placeholder) && symbol != counter_;
  };
  const bool marked = llvm::any_of(arguments, local) || arguments.size() > maxArguments;
  llvm::erase_if(arguments, [&](Term symbol) { return !isInvariant(symbol); });
  if (marked) arguments.resize(std::min(arguments.size(), maxArguments));
  if (marked) arguments.push_back(marker_);
  return arguments;
}

Range Recurrences::rangeAcrossTrips(const Carried& value) const {
  Range range = value.base ? Range{} : rangeOf(value.slot.type);
  if (value.isVersion() || !value.slot.type.isInteger()) return range;
  if (const Range next = value.next->range; next.high - next.low < (range.high - range.low) / 2)
    return {std::min(next.low, value.first->range.low), std::max(next.high, value.first->range.high)};
  for (const Int low : {1, 0})
    if (value.first->range.low >= low &&
        Substitution(value.placeholder, terms_.symbol("", Role::Unknown, {low, range.high}))(value.next)
                ->range.low >= low)
      return {low, range.high};
  return range;
}

int Recurrences::directionOf(const Carried& value) const {
  if (!value.counts || value.placeholder->sort != Sort::Integer || value.isVersion() ||
      value.slot.type.size < 4)
    return 0;
  if (value.bookkeeping || (withoutWrap(value, value.next) - value.placeholder)->range.low >= 0) return 1;
  if (!inRegion_ || value.next->depth > maxStepDepth || value.next.has(Partial | Synchronized)) return 0;
  // The ends of a search move towards each other because of the loop's own test.
  Substitution any;
  for (const Carried& other : carried_)
    if (isOpen(other) && other.placeholder->sort == Sort::Integer && !other.isVersion())
      any.add(other.placeholder, terms_.symbol("", Role::Unknown, other.placeholder->range));
  llvm::SmallVector<solve::Premise> tests;
  for (const Term test : conjuncts(any(continues_)))
    if (test.is(Kind::Ge)) tests.emplace_back(test, 0);
  solve::Ranges ranges(tests);
  const Term step = any(value.next - value.placeholder);
  return ranges.implies(ge(step, 0)) ? 1 : ranges.implies(le(step, 0)) ? -1 : 0;
}

Term Recurrences::approximation(Carried& value) const {
  TermList sources;
  for (const Carried* member : closure(value)) sources.append({member->first, member->next});
  // What the loop's tests say of the value holds only in instances that test it alike.
  if (inRegion_ && !value.bookkeeping && !value.isVersion() && value.placeholder->sort == Sort::Integer)
    for (const Term test : conjuncts(continues_))
      if (!test.has(Floating))
        llvm::copy_if(leaves(test), std::back_inserter(sources),
                      [&](Term leaf) { return isInvariant(leaf); });
  TermList arguments = argumentsFor(sources);
  if (!value.counts && !llvm::is_contained(arguments, marker_)) arguments.push_back(marker_);
  arguments.insert(arguments.begin(), counter_);
  const Sort sort = value.placeholder->sort;
  value.direction = directionOf(value);
  value.approximated = true;
  const bool synchronized = llvm::any_of(sources, [](Term source) { return source.has(Synchronized); });
  return terms_.apply(
      terms_.newFunction({.name = terms_.symbolInfo(value.placeholder).name,
                          .meaning = value.direction > 0 ? Meaning::Monotone : Meaning::Approximate,
                          .sort = sort,
                          .range = rangeAcrossTrips(value),
                          .linked = sort == Sort::Pointer && isLink(value.next),
                          .synchronized = synchronized,
                          .parameters = arguments,
                          .variable = value.slot.object}),
      arguments);
}

void Recurrences::findTrips(Term exits, Term entry) {
  const Term first = eq(counter_, 0);
  TermList conditions = conjuncts(continues_);
  llvm::erase_if(conditions, [](Term written) { return resolved(written).isTrue(); });
  TermList parts;
  Term closed;
  for (const Term written : conditions) {
    const Term condition = resolved(written);
    if (isInvariant(condition)) {
      parts.push_back(first | condition);
      continue;
    }
    const bool comparison = condition.is(Kind::Ge) || condition.is(Kind::Ne);
    const Term slope = comparison ? cofactor(condition[0], counter_) : Term();
    const Term start = comparison ? condition[0] - slope * counter_ : Term();
    // A loop that has one way out takes it: running on would overflow or never end.
    const bool sole = conditions.size() == 1;
    if (!comparison || !isInvariant(slope) || !isInvariant(start) ||
        (condition.is(Kind::Ne) && !(slope.constant() && (sole || stride(slope * counter_) == 1)))) {
      const bool exact = followsFromCounter(condition) && !condition.has(Data | Approximate);
      if (exact) parts.push_back(first | at(condition, counter_ - 1));
      const unsigned chance =
          terms_.newFunction({.name = "continues", .meaning = Meaning::Approximate, .range = {0, 1}});
      parts.push_back(le(counter_, exact ? 1 : 0) | ge(terms_.apply(chance, counter_), 1));
    } else if (condition.is(Kind::Ne)) {
      const Int sign = *slope.constant() > 0 ? 1 : -1;
      parts.push_back(le(condition[0] * sign, 0) | (sole ? counter_.of(0) : ge(start * sign, 1)));
      closed = div(-start * sign, slope * sign);
    } else if (slope->range.high <= 0 || (sole && slope->range.low < 0)) {
      if (sole) parts.push_back(le(slope, -1));
      bounds_.emplace_back(written, first | at(condition, counter_ - 1));
      closed = slope.constant() ? max(div(start, -slope) + 1, counter_.of(0))
                                : ite(ge(start, 0), div(start, -slope) + 1, counter_.of(0));
    } else {
      parts.push_back(first | (at(condition, counter_.of(0)) & at(condition, counter_ - 1)));
    }
  }
  reached_ = all(terms_, parts);
  counted_ = closed && conditions.size() == 1;
  if (counted_ || continues_.isFalse()) {
    lastTrip_ = counted_ ? closed : counter_.of(0);
    return;
  }
  exits = resolved(exits);
  // Serial code that reads until its input ends makes as many trips as the input has records.
  if (const TermList asked = leaves(exits);
      !inRegion_ && !asked.empty() &&
      llvm::all_of(asked, [&](Term leaf) { return leaf.is(Role::Input) && !isInvariant(leaf); })) {
    const auto* const counts =
        llvm::find_if(carried_, [&](const Carried& value) { return value.next == value.placeholder + 1; });
    lastTrip_ = terms_.symbol(counts == carried_.end() ? "?" : terms_.symbolInfo(counts->placeholder).name,
                              Role::Input, {0, rangeOf(ir::intType).high});
    return;
  }
  const TermList arguments = argumentsFor({exits});
  const unsigned function = terms_.newFunction({.name = "trips",
                                                .meaning = Meaning::Approximate,
                                                .range = counter_->range,
                                                .synchronized = exits.has(Synchronized),
                                                .parameters = arguments});
  lastTrip_ = terms_.apply(function, arguments);
  for (const auto& [bound, before] : bounds_) parts.push_back(before);
  // A test that seems never to change is misunderstood, or the loop would not end once it has begun.
  if (followsFromCounter(exits) && !isInvariant(exits)) parts.push_back(exits);
  terms_.functionInfo(function).fact = implies(entry, at(all(terms_, parts), lastTrip_));
}

Term Recurrences::riseOf(const Carried& value, Term function) const {
  // A value that is out of view is too small to wrap.
  const Term any = terms_.symbol("", Role::Unknown, value.placeholder->range);
  const Term next = withoutWrap(value, value.next);
  const Range step =
      (next.is(Kind::Ite) ? Substitution(value.placeholder, any)(next) - any : next - value.placeholder)
          ->range;
  Term fact = ge(function, value.first + counter_ * std::max<Int>(step.low, 0));
  if (step.high < Int{1} << 24) fact &= le(function, value.first + counter_ * step.high);
  if (value.bookkeeping) {
    // Each trip starts where the one before ended, and the last one ends them all.
    const Term following = at(function, counter_ + 1);
    fact &= implies(eq(counter_, 0), eq(function, value.first)) & le(counter_, lastTrip_) &
            implies(lt(counter_, lastTrip_),
                    eq(following, resolved(value.next)) & le(following, at(function, lastTrip_)));
    if (const Term continues = resolved(continues_); followsFromCounter(continues))
      fact &= eq(continues, lt(counter_, lastTrip_)) | ~resolved(reached_);
    fact = implies(le(counter_, lastTrip_), fact);
  }
  return fact;
}

Term Recurrences::plainPart(Term condition) const {
  TermList tests = conjuncts(condition);
  llvm::erase_if(tests, [&](Term test) {
    return !followsFromCounter(test) || test->depth > maxStepDepth || test.has(Floating);
  });
  return all(terms_, tests);
}

Term Recurrences::isOneOf(Term result, Term value, int choices) const {
  const auto isChoice = [](const Monomial& one) { return one.part.is(Kind::Ite) || one.part.isCondition(); };
  const auto* const choice = llvm::find_if(monomials(value), [&](const Monomial& one) {
    return isChoice(one) && (one.part.has(Floating) || !followsFromCounter(one.part));
  });
  if (choice == monomials(value).end() || choices == 0) return plainPart(eq(result, value));
  const Term part = choice->part;
  const Term test = part.is(Kind::Ite) ? part[0] : part;
  const auto given = [&](Term holds, Term picked) {
    return plainPart(holds) & isOneOf(result, value + (picked - part) * choice->coefficient, choices - 1);
  };
  return part.is(Kind::Ite) ? given(test, part[1]) | given(~test, part[2])
                            : given(test, part.of(1)) | given(~test, part.of(0));
}

/// Each value is what the trip before left, and that trip passed the loop's tests.
Term Recurrences::lastStep(const Carried& value, Term function, Term entry) const {
  if (!inRegion_ || !value.counts || value.bookkeeping || value.isVersion() ||
      value.placeholder->sort != Sort::Integer)
    return function.of(1);
  const Term taken = isOneOf(at(function, counter_ + 1), resolved(value.next), maxChoicesInStep);
  if (taken.isTrue()) return taken;
  return implies(entry & ge(counter_, 1),
                 at(ownPart(taken & plainPart(resolved(continues_)), function), counter_ - 1));
}

Term Recurrences::ownPart(Term fact, Term function) const {
  const TermList everywhere = varying_({});
  TermList kept = conjuncts(fact);
  llvm::erase_if(kept, [&](Term part) {
    return llvm::any_of(varying_(part), [&](Term symbol) {
      return !llvm::is_contained(function->args, symbol) && !llvm::is_contained(everywhere, symbol);
    });
  });
  return all(terms_, kept);
}

TermList Recurrences::roomsOf(const Carried& value, Term function) const {
  TermList rooms;
  visit({continues_, value.next}, [&](Term part) {
    const Term test = part.is(Kind::Ge) ? unwrap(part[0], 32) : Term();
    if (const Int slope = test ? cofactor(test, value.placeholder).constant().value_or(0) : 0; slope != 0) {
      MonomialList limit(monomials(test));
      llvm::erase_if(limit, [&](const Monomial& one) { return !isInvariant(one.part); });
      const Term room =
          sum(terms_, limit.empty() ? constantPart(test) : 0, limit) + function * (slope < 0 ? -1 : 1);
      if (rooms.size() < maxRooms && !llvm::is_contained(rooms, room) &&
          ownPart(ge(room, 0), function) == ge(room, 0))
        rooms.push_back(room);
    }
    return !isInvariant(part) && !part.is(Kind::Apply);
  });
  return rooms;
}

void Recurrences::solve(Term exits, Term entry) {
  for (bool progress = true; progress;) {
    progress = false;
    for (Carried& value : carried_) progress |= isOpen(value) && solveExactly(value);
    if (!progress)
      for (Carried& value : carried_) progress = progress || (isOpen(value) && solvePeriodic(value));
  }
  std::vector<std::pair<Carried*, Term>> approximated;
  for (Carried& value : carried_)
    if (isOpen(value)) approximated.emplace_back(&value, approximation(value));
  for (const auto& [value, function] : approximated)
    define(*value, value->bookkeeping || value->isVersion() ? function
                                                            : ite(eq(counter_, 0), value->first, function));
  findTrips(exits, entry);
  for (const auto& [value, function] : approximated) {
    Term fact = lastStep(*value, function, entry);
    if (value->direction != 0) {
      const Term trend = value->direction > 0 ? riseOf(*value, function) : le(function, value->first);
      fact &= value->bookkeeping ? trend : ownPart(trend, function);
    }
    if (inRegion_ && value->counts && !value->bookkeeping && !value->isVersion() &&
        value->slot.type.isInteger() && !function.has(Synchronized))
      terms_.functionInfo(function).induction = {entry, continues_, function, value->next,
                                                 roomsOf(*value, function)};
    if (!fact.isTrue()) terms_.functionInfo(function).fact = fact;
  }
}

} // namespace parcheck::exec
