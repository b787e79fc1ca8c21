// Chooses the functions to execute, and merges what their checks find.
#include "checks/analyze.h"

#include "checks/closure.h"
#include "checks/focus.h"
#include "checks/memo.h"
#include "checks/merge.h"
#include "checks/mpi/programs.h"

#include "exec/run.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>
#include <llvm/Support/ThreadPool.h>

namespace parcheck::checks {

using namespace model;
using Routines = std::vector<const ir::Routine*>;

namespace {

/// An entry point that takes less is checked again sooner than it is stored and read.
constexpr long leastEffortKept = 10'000;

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

/// A kernel whose address is taken waits for the launches in view, which may all be known to name it.
Routines entryPoints(Routines routines) {
  llvm::erase_if(routines, [](const ir::Routine* routine) {
    return routine->addressTaken ? routine->function->kernel : !routine->callers.empty();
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

class Analysis {
public:
  Analysis(std::span<const ir::Unit> units, const Options& options, const Focus& focus, const Memo* memo)
      : program_(units), options_(options), affected_(program_, focus), memo_(memo),
        routines_(candidates(program_)) {
    llvm::erase_if(routines_, [&](const ir::Routine* routine) { return !affected_.has(routine); });
    Routines roots;
    for (const ir::Routine& routine : program_.routines())
      if (memo && routine.reachesRegion) roots.push_back(&routine);
    digests_.emplace(program_, roots);
  }

  Results run() {
    for (Routines roots = entryPoints(routines_); !roots.empty() || round_ == Round::Entries;)
      roots = follow(roots);
    round_ = Round::General;
    generalized_.remove_if([&](const ir::Routine* routine) { return executed_.contains(routine); });
    for (const Findings& findings : checkRoots({generalized_.begin(), generalized_.end()}))
      for (const Outcome& outcome : findings.outcomes) merger_.addGeneral(outcome);
    for (const ir::Routine* routine : routines_)
      for (const ir::Node* region : regionsOf(*routine))
        if (!reached_.contains(region))
          merger_.addUnreached(verdictFor(*routine, *region));
        else if (routine->orphans)
          merger_.dropProof(locate(*routine->unit, region->span));
    if (affected_.hasMessages())
      for (const Outcome& outcome : mpi::checkPrograms(program_, options_)) merger_.add(outcome);
    return merger_.results();
  }

private:
  enum class Round : std::uint8_t {
    Entries,  ///< Entry points, and the functions that their executions did not follow.
    Leftover, ///< Regions behind a branch that the callers in view never take, or in a cycle of calls.
    General,  ///< Functions whose callers' values may hide a fault, or disguise one.
  };

  bool isWanted(const Region& region) const {
    if (round_ == Round::General)
      return generalized_.contains(region.launch ? region.launch->host : region.routine);
    return affected_.has(region) && (round_ == Round::Entries || !merger_.has(region.site.location()));
  }

  /// All that `isWanted` asks of a routine, for the key of a memo.
  std::string choiceOf(const ir::Routine& routine) const {
    std::string choice(1, static_cast<char>(round_));
    if (round_ == Round::General) choice += generalized_.contains(&routine) ? '+' : '-';
    if (round_ == Round::Leftover)
      for (const ir::Node* region : regionsOf(routine))
        choice += merger_.has(locate(*routine.unit, region->span)) ? '-' : '+';
    return choice;
  }

  Findings check(const ir::Routine& root) const {
    const auto afresh = [&] {
      return checkRoot(program_, root, options_, [&](const Region& region) { return isWanted(region); });
    };
    if (!memo_) return afresh();
    const Closure closure(*digests_, root);
    const std::string key = closure.key([&](const ir::Routine& routine) { return choiceOf(routine); });
    if (const auto bytes = memo_->find(key))
      if (auto known = closure.decode(*bytes)) return std::move(*known);
    Findings findings = afresh();
    if (findings.effort >= leastEffortKept) memo_->store(key, closure.encode(findings));
    return findings;
  }

  std::vector<Findings> checkRoots(const Routines& roots) const {
    std::vector<Findings> findings(roots.size());
    const auto checkOne = [&](std::size_t index) { findings[index] = check(*roots[index]); };
    if (options_.jobs <= 1 || roots.size() <= 1) {
      llvm::for_each(llvm::seq(roots.size()), checkOne);
      return findings;
    }
    llvm::DefaultThreadPool pool(llvm::hardware_concurrency(options_.jobs));
    for (const std::size_t index : llvm::seq(roots.size())) pool.async(checkOne, index);
    pool.wait();
    return findings;
  }

  void record(const Outcome& outcome) {
    merger_.add(outcome);
    if (outcome.roundSize && outcome.launcher && outcome.findings.empty())
      generalized_.insert(outcome.launcher);
    if (llvm::any_of(outcome.findings, [](const Finding& finding) {
          return finding.rule.ends_with("loop-carried-dependence");
        }))
      generalized_.insert(outcome.routine);
  }

  /// Checks the roots, and gives those that are to come next.
  Routines follow(const Routines& roots) {
    executed_.insert_range(roots);
    llvm::SetVector<const ir::Routine*> next;
    for (const Findings& findings : checkRoots(roots)) {
      next.insert_range(findings.skipped);
      for (const ir::Routine* routine : findings.launchesBlindly ? routines_ : Routines())
        if (routine->function->kernel && routine->addressTaken) next.insert(routine);
      reached_.insert_range(findings.entered);
      for (const Outcome& outcome : findings.outcomes) record(outcome);
    }
    next.remove_if(
        [&](const ir::Routine* routine) { return executed_.contains(routine) || !affected_.has(routine); });
    round_ = next.empty() ? Round::Leftover : Round::Entries;
    for (const ir::Routine* routine : next.empty() ? routines_ : Routines())
      if (!executed_.contains(routine) && llvm::any_of(regionsOf(*routine), [&](const ir::Node* region) {
            return !merger_.has(locate(*routine->unit, region->span)) && !reached_.contains(region);
          }))
        next.insert(routine);
    for (const ir::Routine* routine : Routines(next.begin(), next.end()))
      if (const ir::Routine* launcher = launcherOf(*routine); !executed_.contains(launcher))
        next.insert(launcher);
    return {next.begin(), next.end()};
  }

  const ir::Program program_;
  const Options& options_;
  const Affected affected_;
  const Memo* memo_;
  Routines routines_;
  std::optional<Digests> digests_;
  Round round_ = Round::Entries;
  Merger merger_;
  llvm::DenseSet<const ir::Routine*> executed_;
  llvm::DenseSet<const ir::Node*>
      reached_; ///< Perhaps as part of another region, which then has the verdict.
  llvm::SetVector<const ir::Routine*> generalized_;
};

} // namespace

Results analyze(std::span<const ir::Unit> units, const Options& options) {
  return Analysis(units, options, {}, nullptr).run();
}

Results analyze(std::span<const ir::Unit> units, const Options& options, const Focus& focus) {
  return Analysis(units, options, focus, nullptr).run();
}

Results analyze(std::span<const ir::Unit> units, const Options& options, const Memo& memo) {
  return Analysis(units, options, {}, &memo).run();
}

std::string printModel(std::span<const ir::Unit> units, const Options& options) {
  const ir::Program program(units);
  std::string text;
  for (const ir::Routine* root : entryPoints(candidates(program)))
    text += print(*exec::run(program, *root, {options.grid, options.block}));
  return text;
}

} // namespace parcheck::checks
