// Chooses the functions to execute, and runs every check on the regions that they reach.
#include "checks/analyze.h"

#include "checks/focus.h"
#include "checks/merge.h"
#include "checks/mpi/programs.h"
#include "checks/perf/advice.h"
#include "exec/run.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>
#include <llvm/Support/ThreadPool.h>

namespace parcheck::checks {

using namespace model;
using Routines = std::vector<const ir::Routine*>;

namespace {

/// Past this many executions of one region, its function is also checked for any arguments.
constexpr unsigned maxContexts = 8;
/// An execution whose check takes this much work on terms counts as one more.
constexpr long effortOfContext = 150'000;

struct Findings {
  std::vector<Outcome> outcomes;
  Routines skipped;
  std::vector<const ir::Node*> entered;
};

Outcome checkRegion(Run& run, const Region& region, solve::Solver& solver, const Options& options,
                    bool unsolved) {
  RegionCheck check(run, region, solver, options);
  if (unsolved ||
      llvm::any_of(region.gaps, [&](const Gap& gap) { return check.glance({{gap.guard}}).possible(); }))
    check.seekFaultsOnly();
  if (region.launch) {
    if (!(check.dialect.isSycl() ? checkNdRange : checkLaunch)(check)) return check.conclude();
    checkOverflow(check);
    if (!check.hasFindings()) checkBounds(check);
    checkTails(check);
  }
  checkRaces(check);
  checkDivergence(check);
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

/// Says which of the regions that an execution reaches are to be checked.
using Wanted = llvm::function_ref<bool(const Region&)>;

Findings checkRoot(const ir::Program& program, const ir::Routine& root, const Options& options,
                   Wanted wanted) {
  const std::unique_ptr<Run> run = exec::run(program, root, {options.grid, options.block});
  solve::Solver solver;
  llvm::DenseMap<const ir::Node*, unsigned> contexts;
  llvm::DenseMap<const ir::Node*, bool> unsolved;
  Findings findings;
  std::vector<const Region*> checked;
  for (const Region& region : llvm::make_filter_range(run->regions, wanted)) {
    const ir::Routine* entry = region.launch && region.launch->host ? region.launch->host : region.routine;
    const ir::Node* place = (region.launch && region.launch->site ? region.launch->site : region.site).node;
    if (++contexts[place] > maxContexts && entry != &root) {
      run->skipped.insert(entry);
      continue;
    }
    bool& open = unsolved[region.site.node];
    const long before = run->terms.effort;
    open = findings.outcomes
               .emplace_back(checkRegion(*run, *checked.emplace_back(&region), solver, options, open))
               .unsolved;
    contexts[place] += static_cast<unsigned>((run->terms.effort - before) / effortOfContext);
  }
  for (auto [region, outcome] : llvm::zip(checked, findings.outcomes))
    perf::advise(*run, *region, options, outcome);
  findings.skipped.assign(run->skipped.begin(), run->skipped.end());
  findings.entered.assign(run->nested.begin(), run->nested.end());
  return findings;
}

std::vector<Findings> checkRoots(const ir::Program& program, const Routines& roots, const Options& options,
                                 Wanted wanted) {
  std::vector<Findings> findings(roots.size());
  const auto checkOne = [&](std::size_t index) {
    findings[index] = checkRoot(program, *roots[index], options, wanted);
  };
  if (options.jobs <= 1 || roots.size() <= 1) {
    llvm::for_each(llvm::seq(roots.size()), checkOne);
    return findings;
  }
  llvm::DefaultThreadPool pool(llvm::hardware_concurrency(options.jobs));
  for (const std::size_t index : llvm::seq(roots.size())) pool.async(checkOne, index);
  pool.wait();
  return findings;
}

Location placeOf(const ir::Routine& routine) { return locate(*routine.unit, routine.function->span); }

/// The routines that reach a region: once each though a header gives them to many units, and a template
/// as it is written only if it has no instance.
Routines candidates(const ir::Program& program) {
  std::map<Location, Routines> copies;
  for (const ir::Routine& routine : program.routines())
    if (routine.reachesRegion) copies[placeOf(routine)].push_back(&routine);
  Routines chosen;
  for (auto& [place, routines] : copies) {
    if (!llvm::all_of(routines, [](const ir::Routine* routine) { return routine->function->pattern; }))
      llvm::erase_if(routines, [](const ir::Routine* routine) { return routine->function->pattern; });
    const auto called = [](const ir::Routine* routine) { return !routine->callers.empty(); };
    for (const ir::Routine* routine : routines) {
      const auto twin = [&](const ir::Routine* other) {
        return other->unit != routine->unit &&
               (other->function->key == routine->function->key || routine->function->internal ||
                routine->function->pattern) &&
               (called(other) || other < routine);
      };
      if (called(routine) || llvm::none_of(routines, twin)) chosen.push_back(routine);
    }
  }
  return chosen;
}

Routines entryPoints(Routines routines) {
  llvm::erase_if(routines, [](const ir::Routine* routine) {
    return !routine->callers.empty() && !routine->addressTaken;
  });
  return routines;
}

/// A SYCL kernel is run by the function around its command group; any other routine can be run itself.
const ir::Routine* launcherOf(const ir::Routine& routine) {
  const ir::Routine* launcher = &routine;
  for (int depth = 0; routine.function->sycl && depth < 3 && launcher->function->name == "operator()" &&
                      !launcher->callers.empty();
       ++depth)
    launcher = launcher->callers.front();
  return launcher;
}

std::vector<const ir::Node*> regionsOf(const ir::Routine& routine) {
  // The constructs of a function that is itself a team's body are one region.
  if (routine.orphans) return {routine.regions.front()};
  return routine.function->kernel ? std::vector{&routine.function->body} : routine.regions;
}

} // namespace

Results analyze(std::span<const ir::Unit> units, const Options& options) {
  return analyze(units, options, {});
}

Results analyze(std::span<const ir::Unit> units, const Options& options, const Focus& focus) {
  const ir::Program program(units);
  const Affected affected(program, focus);
  Routines routines = candidates(program);
  llvm::erase_if(routines, [&](const ir::Routine* routine) { return !affected.has(routine); });
  Merger merger;
  llvm::DenseSet<const ir::Routine*> executed;
  llvm::DenseSet<const ir::Node*> reached; // Perhaps as part of another region, which then has the verdict.
  llvm::SetVector<const ir::Routine*> generalized;
  bool onlyNew = false;
  const auto wanted = [&](const Region& region) {
    return affected.has(region) && (!onlyNew || !merger.has(region.site.location()));
  };
  for (Routines roots = entryPoints(routines); true;) {
    executed.insert_range(roots);
    llvm::SetVector<const ir::Routine*> next;
    for (const Findings& findings : checkRoots(program, roots, options, wanted)) {
      next.insert_range(findings.skipped);
      reached.insert_range(findings.entered);
      for (const Outcome& outcome : findings.outcomes) {
        merger.add(outcome);
        if (outcome.roundSize && outcome.launcher && outcome.findings.empty())
          generalized.insert(outcome.launcher);
        if (llvm::any_of(outcome.findings, [](const Finding& finding) {
              return finding.rule.ends_with("loop-carried-dependence");
            }))
          generalized.insert(outcome.routine);
      }
    }
    next.remove_if(
        [&](const ir::Routine* routine) { return executed.contains(routine) || !affected.has(routine); });
    // What is left is behind a branch that the callers in view never take, or in a cycle of calls.
    onlyNew = next.empty();
    for (const ir::Routine* routine : onlyNew ? routines : Routines())
      if (!executed.contains(routine) && llvm::any_of(regionsOf(*routine), [&](const ir::Node* region) {
            return !merger.has(locate(*routine->unit, region->span)) && !reached.contains(region);
          }))
        next.insert(routine);
    for (const ir::Routine* routine : Routines(next.begin(), next.end()))
      if (const ir::Routine* launcher = launcherOf(*routine); !executed.contains(launcher))
        next.insert(launcher);
    if (next.empty()) break;
    roots.assign(next.begin(), next.end());
  }

  const auto isOwn = [&](const Region& region) {
    return generalized.contains(region.launch ? region.launch->host : region.routine);
  };
  generalized.remove_if([&](const ir::Routine* routine) { return executed.contains(routine); });
  for (const Findings& findings :
       checkRoots(program, {generalized.begin(), generalized.end()}, options, isOwn))
    for (const Outcome& outcome : findings.outcomes) merger.addGeneral(outcome);
  for (const ir::Routine* routine : routines)
    for (const ir::Node* region : regionsOf(*routine))
      if (!reached.contains(region)) merger.addUnreached(verdictFor(*routine, *region));
  if (affected.hasMessages())
    for (const Outcome& outcome : mpi::checkPrograms(program, options)) merger.add(outcome);
  return merger.results();
}

std::string printModel(std::span<const ir::Unit> units, const Options& options) {
  const ir::Program program(units);
  std::string text;
  for (const ir::Routine* root : entryPoints(candidates(program)))
    text += print(*exec::run(program, *root, {options.grid, options.block}));
  return text;
}

} // namespace parcheck::checks
