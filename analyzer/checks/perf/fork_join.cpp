// Is a team forked on every trip of a serial loop, for little work each time?
#include "checks/perf/loops.h"

namespace parcheck::checks::perf {

using namespace model;

namespace {

constexpr Int manyForks = 100;
/// About as many accesses as take the time of ten forks.
constexpr Int littleWork = 50'000;

struct Work {
  std::optional<Int> accesses = 0; ///< Unknown if a loop's trips are.
  std::size_t depth = 0;
};

Work workOf(const Region& region) {
  Work work;
  for (const Access& access : region.accesses) {
    const auto loops = loopsBetween(access.scope, region.outside);
    work.depth = std::max(work.depth, loops.size());
    // Shared scalars end up in registers.
    if (access.offset.constant()) continue;
    Int count = 1;
    for (const Scope* loop : loops) {
      if (loop->size && !tripsOf(*loop)) work.accesses.reset();
      count = saturatedProduct(count, tripsOf(*loop).value_or(1));
    }
    if (work.accesses) *work.accesses += count;
  }
  return work;
}

/// Whether the loop counts by ones to a bound, as time steps and rows do. Blocks of work, and loops that end
/// on a test of their results, make few trips.
bool countsByOnes(const Scope& loop) {
  return loop.index && !loop.size.has(Approximate) && isWithin(stepOf(loop.index, loop.ids.front()), 1);
}

} // namespace

void adviseForkJoin(Advisor& advisor) {
  const Region& region = advisor.region;
  const auto loops = loopsBetween(region.outside, nullptr);
  if (region.site.node->op != ir::Op::Directive ||
      region.site.node->as<ir::Construct>() != ir::Construct::Parallel || loops.empty() ||
      !loops.front()->size || !region.gaps.empty() ||
      llvm::none_of(region.accesses, [&](const Access& access) { return teamOf(region, access); }))
    return;
  const Scope& loop = *loops.front();
  const std::optional<Int> forks = tripsOf(loop);
  const Work work = workOf(region);
  if (forks ? *forks < manyForks : !countsByOnes(loop)) return;
  // Work of unknown size is taken to be little only if it is one plain loop, right inside the serial one.
  if (work.accesses ? *work.accesses > littleWork || *work.accesses == 0
                    : work.depth > 1 || region.outside != &loop)
    return;
  Finding& finding = advisor.remark(
      "perf-fork-join", region.site, "",
      words("a team is forked and joined {0} of {1}, for {2} each time",
            forks ? "on each of the " + toString(*forks) + " trips" : "on every trip", nameOf(loop),
            work.accesses ? "about " + toString(*work.accesses) + " accesses" : "one simple loop"),
      "put one 'omp parallel' around this loop, with 'omp for' inside and 'omp single' for its serial parts");
  finding.related.front().location = loop.site.location();
}

} // namespace parcheck::checks::perf
