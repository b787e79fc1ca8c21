// Does a static schedule give some threads the long iterations, as in a triangular nest?
#include "checks/perf/lanes.h"
#include "checks/perf/loops.h"

#include <llvm/ADT/MapVector.h>

#include <numeric>

namespace parcheck::checks::perf {

using namespace model;

namespace {

constexpr int threads = 8;
constexpr double remarkableImbalance = 1.3;
/// In accesses; less is over before an idle thread matters.
constexpr double littleWork = 100'000;
/// Enough floats to fill a cache line, so that the advice causes no false sharing.
constexpr Int chunk = 16;

using Profile = std::array<double, laneCount>;

/// The accesses that each of 32 evenly spaced iterations makes; nothing if data decide that.
std::optional<Profile> profileOf(Lanes& lanes, const Scope& loop, llvm::ArrayRef<const Access*> accesses) {
  Profile total{};
  llvm::DenseSet<const Scope*> bound;
  for (const Access* access : accesses) {
    Profile count;
    count.fill(1);
    const auto inner = loopsBetween(access->scope, &loop);
    for (const Scope* each : llvm::reverse(inner)) {
      if (!each->size) continue;
      Values trips = lanes(each->size);
      if (!trips.known() || trips.loaded) return std::nullopt;
      for (int lane = 0; lane < laneCount; ++lane) count[lane] *= static_cast<double>(trips[lane]);
      // The middle trip stands for all in the loops further in.
      for (Int& value : trips.lanes) value /= 2;
      if (bound.insert(each).second) lanes.bind(each->ids.front(), std::move(trips));
    }
    const std::uint32_t passing = lanes.passing(access->guard);
    for (int lane = 0; lane < laneCount; ++lane)
      if ((passing >> lane & 1) != 0) total[lane] += count[lane];
  }
  return total;
}

void checkLoop(Advisor& advisor, const Scope& loop, llvm::ArrayRef<const Access*> accesses) {
  const Scope& share = *dividerOf(loop);
  if (hasClause(share, ir::ClauseKind::DynamicSchedule) || (share.size && !share.size.isFalse())) return;
  const auto shrinks = [&](const Scope* inner) {
    return inner->size && mentions(inner->size, loop.ids.front());
  };
  if (llvm::none_of(accesses, [&](const Access* access) {
        return llvm::any_of(loopsBetween(access->scope, &loop), shrinks);
      }))
    return;
  Lanes lanes(advisor.check, 0);
  const Values trips = lanes(loop.size);
  if (!trips.uniform() || trips[0] < threads * chunk) return;
  Values iterations;
  for (int lane = 0; lane < laneCount; ++lane)
    iterations.lanes.push_back(trips[0] * (2 * lane + 1) / (2 * laneCount));
  lanes.bind(loop.ids.front(), std::move(iterations));
  const std::optional<Profile> profile = profileOf(lanes, loop, accesses);
  if (!profile) return;
  std::array<double, threads> shares{};
  for (int lane = 0; lane < laneCount; ++lane) shares[lane * threads / laneCount] += (*profile)[lane];
  const double total = std::reduce(shares.begin(), shares.end());
  if (total * static_cast<double>(trips[0]) / laneCount < littleWork) return;
  const double imbalance = *llvm::max_element(shares) * threads / total;
  if (imbalance < remarkableImbalance) return;
  advisor.remark(
      "perf-load-imbalance", share.site, "",
      words("the iterations of {0} differ in length, and the schedule is static: the busiest of {1} "
            "threads gets {2} times the mean work",
            nameOf(loop), threads, decimal(imbalance)),
      words("use 'schedule(dynamic, {0})', or 'schedule(static, {0})'", toString(chunk)));
}

} // namespace

void adviseLoadImbalance(Advisor& advisor) {
  llvm::MapVector<const Scope*, std::vector<const Access*>> byLoop;
  for (const Access& access : advisor.region.accesses)
    if (const Scope* team = teamOf(advisor.region, access))
      for (const Scope* loop : loopsBetween(access.scope, team))
        if (dividerOf(*loop)) byLoop[loop].push_back(&access);
  for (const auto& [loop, accesses] : byLoop) checkLoop(advisor, *loop, accesses);
}

} // namespace parcheck::checks::perf
