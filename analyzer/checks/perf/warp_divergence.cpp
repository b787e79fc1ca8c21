// Which branches split the warps of a block, and how many on each trip?
#include "checks/perf/warps.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringExtras.h>

#include <bit>

namespace parcheck::checks::perf {

using namespace model;

namespace {

constexpr std::size_t maxTripsShown = 12;
constexpr Int summarizedTrips = 4;
/// A warp that changes sides less often has an edge or a leader in it, which no renumbering removes.
constexpr int interleavedChanges = 7;

/// The warps of one block at one execution of a branch.
struct Split {
  std::string trip; ///< "gap = 2", or nothing outside a loop.
  Int reached = 0;
  Int divided = 0;
  Int interleaved = 0;
  bool costly = false;
};

/// Whether renumbering the threads would save work. A few accesses on one side are a leader's, unless the
/// branch is in a loop that changes who takes it, as in a tree of sums.
bool isCostly(const Region& region, const Decision& branch, bool shifts) {
  bool loops = false;
  int busySides = 0;
  for (const auto& [side, condition] :
       llvm::zip(llvm::drop_begin(branch.site.node->kids), std::array{branch.condition, ~branch.condition})) {
    bool busy = llvm::any_of(region.accesses,
                             [&](const Access& access) { return without(condition, access.guard).isTrue(); });
    ir::walk(side, [&](const ir::Node& node) {
      loops |= node.op == ir::Op::Loop;
      busy |= node.op == ir::Op::Call;
    });
    busySides += busy ? 1 : 0;
  }
  return loops || busySides >= (shifts ? 1 : 2);
}

/// A branch that data decide counts as reached by no warp.
Split splitAt(Warps& warps, const Decision& branch, Int trip) {
  Split split;
  for (Int number = 0; number < warpsIn(warps.threads()); ++number) {
    Warp& warp = warps.inner(number, trip);
    const std::uint32_t active = warp.active(branch.guard);
    if (active == 0) continue;
    const Values& holds = warp.values(branch.condition);
    if (!holds.known() || holds.loaded) return {};
    const std::uint32_t taken = warp.values.passing(branch.condition) & active;
    ++split.reached;
    if (taken != 0 && taken != active) ++split.divided;
    if (std::popcount((taken ^ taken >> 1) & active & active >> 1) >= interleavedChanges) ++split.interleaved;
  }
  return split;
}

void addSplits(Advisor& advisor, Warps& warps, Decision branch, Substitution& resolved,
               std::vector<Split>& splits) {
  const bool differs = llvm::any_of(advisor.region.branches, [&](const Decision& other) {
    return other.site.node == branch.site.node && other.condition != branch.condition;
  });
  branch.guard = resolved(branch.guard);
  branch.condition = resolved(branch.condition);
  const auto scopes = scopesBetween(branch.scope, advisor.region.launch->blockScope);
  const auto* const found =
      llvm::find_if(scopes, [](const Scope* scope) { return scope->kind == ScopeKind::Loop; });
  const Scope* loop = found == scopes.end() ? nullptr : *found;
  const bool unrolled = loop && loop->ids.front().constant();
  const bool changes = loop && !unrolled && mentions(branch.condition, loop->ids.front());
  for (Int trip = 0; trip < (changes ? summarizedTrips : 1); ++trip) {
    Split split = splitAt(warps, branch, trip);
    if (split.reached == 0) continue;
    if (unrolled || changes) {
      const Values index = loop->index ? warps.inner(0, trip).values(resolved(loop->index)) : Values();
      split.trip = index.uniform() && !index.guessed && !index.loaded
                       ? loop->indexName + " = " + toString(index[0])
                       : "trip " + toString(loop->ids.front().constant().value_or(trip) + 1);
    }
    split.costly = 2 * split.interleaved > split.reached &&
                   isCostly(advisor.region, branch, changes || (unrolled && differs));
    if (!llvm::is_contained(llvm::map_range(splits, [](const Split& other) { return other.trip; }),
                            split.trip))
      splits.push_back(std::move(split));
  }
}

std::string at(const Split& split) { return split.trip.empty() ? "" : " at " + split.trip; }

} // namespace

void adviseWarpDivergence(Advisor& advisor, Warps& warps) {
  llvm::MapVector<const ir::Node*, std::pair<Site, std::vector<Split>>> bySite;
  Substitution resolved;
  for (const Decision& branch : advisor.region.branches) {
    auto& [site, splits] = bySite[branch.site.node];
    site = branch.site;
    if (splits.size() < maxTripsShown) addSplits(advisor, warps, branch, resolved, splits);
  }
  const std::string total = counted(warpsIn(warps.threads()), "warp");
  for (const auto& [site, splits] : llvm::make_second_range(bySite)) {
    if (llvm::all_of(splits, [](const Split& split) { return split.divided == 0; })) continue;
    const auto counts =
        llvm::map_range(splits, [](const Split& split) { return toString(split.divided) + at(split); });
    advisor.describe(site, words("of a block's {0}, the branch splits {1}", total, llvm::join(counts, ", ")));
    const auto worst = llvm::find_if(splits, [](const Split& split) { return split.costly; });
    if (worst == splits.end()) continue;
    advisor.remark(
        "perf-warp-divergence", site, "",
        words("this branch splits {0} of a block's {1}{2}", toString(worst->divided), total, at(*worst)),
        "the threads that take it alternate with those that do not; renumber the work so that "
        "consecutive threads take the same side, as with 'threadIdx.x < count'");
  }
}

} // namespace parcheck::checks::perf
