// The order that `ordered` with sinks and a source gives to the iterations of a loop nest.
#include "checks/concurrency.h"

#include <llvm/ADT/STLExtras.h>

namespace parcheck::checks {

using namespace model;

namespace {

/// How far the iteration that waits is from the one that it may wait for, in each loop.
struct Wait {
  TermList distance;
  llvm::ArrayRef<TermList> sinks;
};

TermList indicesUnder(const Access& access, const Scope* directive) {
  TermList indices;
  for (const Scope* loop : scopesBetween(access.scope, directive))
    if (loop->index) indices.insert(indices.begin(), loop->index);
  return indices;
}

llvm::SmallVector<Wait, 2> waitsOf(const Pair& pair) {
  llvm::SmallVector<Wait, 2> waits;
  for (const Scope* scope : scopesBetween(pair.a.scope, pair.level)) {
    if (scope->sinks.empty() || !scope->contains(pair.b.scope)) continue;
    const std::size_t loops = scope->sinks.front().size();
    const TermList first = indicesUnder(pair.a, scope);
    const TermList second = pair.second(indicesUnder(pair.b, scope));
    if (first.size() < loops || second.size() < loops) continue;
    for (const int sign : {1, -1}) {
      const Access& earlier = sign > 0 ? pair.a : pair.b;
      const Access& later = sign > 0 ? pair.b : pair.a;
      if (earlier.afterSource || !later.afterSink) continue;
      Wait& wait = waits.emplace_back(Wait{{}, scope->sinks});
      for (std::size_t loop = 0; loop < loops; ++loop)
        wait.distance.push_back((second[loop] - first[loop]) * sign);
    }
  }
  return waits;
}

bool isSumOfSinks(const std::vector<Int>& distance, llvm::ArrayRef<TermList> sinks,
                  const solve::Valuation& values, int steps) {
  if (llvm::all_of(distance, [](Int part) { return part == 0; })) return true;
  for (; steps > 0 && !sinks.empty(); sinks = sinks.drop_front()) {
    std::vector<Int> rest = distance;
    for (auto [part, sink] : llvm::zip(rest, sinks.front())) part -= values(sink);
    if (isSumOfSinks(rest, sinks, values, steps - 1)) return true;
  }
  return false;
}

} // namespace

Term waitsDirectly(const Pair& pair) {
  Term ordered = pair.a.guard.of(0);
  for (const Wait& wait : waitsOf(pair))
    for (const TermList& sink : wait.sinks) ordered |= allEqual(*ordered->pool, wait.distance, sink);
  return ordered;
}

bool waitsThroughOthers(const Pair& pair, const solve::Valuation& values) {
  constexpr int longestChain = 12;
  return llvm::any_of(waitsOf(pair), [&](const Wait& wait) {
    std::vector<Int> distance;
    for (const Term part : wait.distance) distance.push_back(values(part));
    return llvm::any_of(distance, [](Int part) { return part > longestChain; }) ||
           isSumOfSinks(distance, wait.sinks, values, longestChain);
  });
}

} // namespace parcheck::checks
