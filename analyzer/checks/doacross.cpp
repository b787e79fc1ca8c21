// The order that `ordered`, as a block or with sinks and a source, gives to the iterations of a loop nest.
#include "checks/concurrency.h"

#include <llvm/ADT/STLExtras.h>

namespace parcheck::checks {

using namespace model;

namespace {

constexpr int longestChain = 12;

/// One of two iterations, which may wait for the other.
struct Wait {
  TermList distance;       ///< From the other, in each loop's variable.
  Term later;              ///< That it comes after the other in the serial order.
  Term sameLoop;           ///< That both belong to one execution of the loop.
  std::vector<int> serial; ///< Which way each loop's variable goes in one thread; 0 for a divided loop.
  llvm::ArrayRef<Sink> all;
  std::vector<Sink> passed; ///< Before its access, in its own terms; none if the other is past its source.
};

/// The loops between a directive and an access, outermost first.
llvm::SmallVector<const Scope*> loopsUnder(const Access& access, const Scope* directive) {
  llvm::SmallVector<const Scope*> loops;
  for (const Scope* scope : scopesBetween(access.scope, directive))
    if (scope->kind == ScopeKind::Loop) loops.insert(loops.begin(), scope);
  return loops;
}

/// That of `b` for `a` if `sign` is 1, and the other way round if it is -1.
Wait waitOf(const Pair& pair, const Scope* directive, int sign) {
  Terms& terms = *pair.a.guard->pool;
  const Access& waiting = sign > 0 ? pair.b : pair.a;
  Wait wait{.later = terms.truth(false), .sameLoop = terms.truth(true), .all = directive->sinks};
  for (const Scope* outer : scopesBetween(directive, pair.level))
    if (outer->kind == ScopeKind::Loop) wait.sameLoop &= allEqual(terms, outer->ids, pair.second(outer->ids));
  Term tied = terms.truth(true);
  for (const auto [first, second] : llvm::zip(loopsUnder(pair.a, directive), loopsUnder(pair.b, directive))) {
    if (first != second) break;
    if (const Term index = first->index) {
      wait.distance.push_back((pair.second(index) - index) * sign);
      wait.serial.push_back(first->divided                                        ? 0
                            : cofactor(index, first->ids.front())->range.high < 0 ? -1
                                                                                  : 1);
    }
    if (!first->divided) continue;
    const Term trips = (pair.second(first->ids.front()) - first->ids.front()) * sign;
    wait.later |= tied & ge(trips, 1);
    tied &= eq(trips, 0);
  }
  for (const Sink& sink : wait.all.take_front((sign > 0 ? pair.a : pair.b).afterSource ? 0 : waiting.sinks)) {
    const Term guard = without(sink.guard, waiting.guard);
    wait.passed.push_back({sink.distance, sign > 0 ? pair.second(guard) : guard});
  }
  return wait;
}

llvm::SmallVector<Wait, 2> waitsOf(const Pair& pair) {
  llvm::SmallVector<Wait, 2> waits;
  for (const Scope* scope : scopesBetween(pair.a.scope, pair.level)) {
    if (scope->sinks.empty() || !scope->contains(pair.b.scope)) continue;
    waits.append({waitOf(pair, scope, 1), waitOf(pair, scope, -1)});
  }
  return waits;
}

std::vector<Int> minus(std::vector<Int> distance, const Sink& sink, const solve::Valuation& values) {
  for (auto [part, step] : llvm::zip(distance, sink.distance)) part -= values(step);
  return distance;
}

/// Whether one or more of the sinks leave a distance that `ends` accepts.
bool chains(const std::vector<Int>& distance, llvm::ArrayRef<Sink> sinks, const solve::Valuation& values,
            llvm::function_ref<bool(const std::vector<Int>&)> ends, int steps = longestChain) {
  for (; steps > 0 && !sinks.empty(); sinks = sinks.drop_front())
    if (const std::vector<Int> rest = minus(distance, sinks.front(), values);
        ends(rest) || chains(rest, sinks, values, ends, steps - 1))
      return true;
  return false;
}

bool waitsThroughOthers(const Wait& wait, const solve::Valuation& values) {
  const std::size_t loops = wait.all.front().distance.size();
  if (loops == 0 || !values.holds(wait.sameLoop & wait.later)) return false;
  if (loops > wait.distance.size()) return true;
  std::vector<Int> distance;
  for (const Term part : llvm::ArrayRef(wait.distance).take_front(loops)) distance.push_back(values(part));
  if (llvm::any_of(distance, [](Int part) { return std::max(part, -part) > longestChain; })) return true;

  const auto isSet = [](Int part) { return part != 0; };
  const auto isZero = [&](const std::vector<Int>& rest) { return llvm::none_of(rest, isSet); };
  // One thread runs the trips of the inner loops in order, which makes links too.
  const auto isSerial = [&](const std::vector<Int>& rest) {
    const auto first = llvm::find_if(rest, isSet);
    return first != rest.end() && *first * wait.serial[first - rest.begin()] > 0;
  };
  return chains(distance, wait.all, values, isSerial) || llvm::any_of(wait.passed, [&](const Sink& last) {
           return values.holds(last.guard) && chains(minus(distance, last, values), wait.all, values, isZero);
         });
}

} // namespace

Term waitsDirectly(const Pair& pair) {
  Term ordered = pair.a.guard.of(0);
  for (const Wait& wait : waitsOf(pair))
    for (const Sink& sink : wait.passed)
      if (sink.distance.size() <= wait.distance.size())
        ordered |=
            wait.sameLoop & sink.guard &
            (sink.distance.empty() ? wait.later : allEqual(*ordered->pool, wait.distance, sink.distance));
  return ordered;
}

bool waitsThroughOthers(const Pair& pair, const solve::Valuation& values) {
  return llvm::any_of(waitsOf(pair), [&](const Wait& wait) { return waitsThroughOthers(wait, values); });
}

} // namespace parcheck::checks
