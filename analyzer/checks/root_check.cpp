#include "checks/root_check.h"

#include "checks/perf/advice.h"
#include "exec/run.h"

#include <llvm/ADT/STLExtras.h>

namespace parcheck::checks {

using namespace model;

namespace {

/// An execution whose check takes this much work counts as one more.
constexpr long effortOfContext = 150'000;

constexpr unsigned contextsOfUnsolved = 3; ///< More, for one that no proof can follow.

/// Whether the callers' values leave the region nothing to do, so that a proof says nothing of it.
bool isIdle(const Region& region) {
  return llvm::none_of(region.accesses, [&](const Access& access) {
    return (access.writes() || !access.offset.constant()) &&
           std::max(access.guard->newest, access.offset->newest) > region.age;
  });
}

const ir::Routine* entryOf(const Region& region) {
  return region.launch && region.launch->host ? region.launch->host : region.routine;
}

Outcome checkRegion(Run& run, const Region& region, solve::Solver& solver, const Options& options,
                    bool unsolved) {
  RegionCheck check(run, region, solver, options);
  if (unsolved ||
      llvm::any_of(region.gaps, [&](const Gap& gap) { return check.glance({{gap.guard}}).possible(); }))
    check.seekFaultsOnly();
  proveInvariants(check);
  if (region.launch) {
    if (!(check.dialect.isSycl() ? checkNdRange : checkLaunch)(check)) return check.conclude();
    checkOverflow(check);
    if (!check.hasFindings()) checkBounds(check);
    checkTails(check);
  }
  check.renew();
  checkDivergence(check);
  check.renew();
  checkRaces(check);
  check.renew();
  if (region.launch) {
    checkDeviceMemory(check);
    checkCoverage(check);
    checkAccessors(check);
  } else {
    checkHazards(check);
    checkLockOrder(check);
    checkPrivateCopies(check);
    checkCarriedCopies(check);
    checkReductions(check);
    checkMappings(check);
  }
  return check.conclude();
}

} // namespace

Findings checkRoot(const ir::Program& program, const ir::Routine& root, const Options& options,
                   Wanted wanted) {
  const std::unique_ptr<Run> run = exec::run(program, root, {options.grid, options.block});
  solve::Solver solver;
  llvm::DenseMap<const ir::Node*, unsigned> contexts;
  std::map<Location, bool> unsolved; // The instances of a template share one verdict.
  llvm::DenseSet<const ir::Node*> active;
  Findings findings;
  std::vector<const Region*> checked;
  for (const Region& region : llvm::make_filter_range(run->regions, wanted)) {
    const ir::Routine* entry = entryOf(region);
    const ir::Node* place = (region.launch && region.launch->site ? region.launch->site : region.site).node;
    if (++contexts[place] > exec::maxContexts && entry != &root) {
      run->skipped.insert(entry);
      continue;
    }
    if (!isIdle(region)) active.insert(region.site.node);
    bool& open = unsolved[region.site.location()];
    const long before = run->terms.effort + solver.work();
    open = findings.outcomes
               .emplace_back(checkRegion(*run, *checked.emplace_back(&region), solver, options, open))
               .unsolved;
    contexts[place] += (open ? contextsOfUnsolved : 0) +
                       static_cast<unsigned>((run->terms.effort + solver.work() - before) / effortOfContext);
  }
  for (auto [region, outcome] : llvm::zip(checked, findings.outcomes)) {
    if (!active.contains(region->site.node) && outcome.findings.empty() && entryOf(*region) != &root)
      run->skipped.insert(entryOf(*region));
    perf::advise(*run, *region, options, outcome);
  }
  findings.effort = run->terms.effort + solver.work();
  findings.launchesBlindly = run->launchesBlindly;
  findings.skipped.assign(run->skipped.begin(), run->skipped.end());
  findings.entered.assign(run->nested.begin(), run->nested.end());
  return findings;
}

} // namespace parcheck::checks
