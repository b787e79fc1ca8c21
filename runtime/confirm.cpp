#include "runtime/confirm.h"

#include "frontend/load.h"
#include "runtime/backends/backends.h"
#include "runtime/backends/mpirun.h"
#include "runtime/driver.h"
#include "runtime/openacc.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/ThreadPool.h>

#include <array>
#include <deque>
#include <mutex>

namespace parcheck::runtime {
namespace {

using llvm::StringRef;
using Outcome = model::Confirmation::Outcome;
using Backend = llvm::Error (*)(Experiment&);

constexpr StringRef ranPrefix = "runs of its program";

/// "omp" of the rule "omp-data-race" and of the region "omp parallel for".
StringRef familyOf(StringRef name) {
  return name.take_until([](char c) { return c == '-' || c == ' '; });
}

/// Null for a family that nothing can run.
Backend backendFor(StringRef family, Device device) {
  if (family == "omp" || family == "acc") return runOpenMp;
  if (family == "sycl") return runSycl;
  if (family == "mpi") return runMpi;
  if (family == "cuda")
    return device == Device::Gpu || (device == Device::Auto && hasGpu()) ? runOnGpu : runEmulated;
  return nullptr;
}

bool sameFinding(const model::Finding& a, const model::Finding& b) {
  return a.rule == b.rule && a.location == b.location && a.message == b.message;
}

class Session {
public:
  Session(model::Results& results, const Options& options, Progress progress)
      : results(results), options(options), progress(progress),
        pool(llvm::hardware_concurrency(options.jobs)) {}

  llvm::Error run(std::span<const frontend::Command> commands) {
    for (model::Finding& finding : results.findings)
      if (const std::string why = whyNoRunShows(finding); !why.empty())
        finding.confirmation = {Outcome::NotRun, "", why};
    readOutlines(commands);
    for (const Program& program : programsWithMain(outlines)) {
      std::set<StringRef> families;
      for (const model::RegionVerdict& region : results.regions)
        if (program.includesFile(region.location.file)) families.insert(familyOf(region.kind));
      for (const StringRef family : families)
        plan(program, family,
             [&](const model::Finding& finding) { return program.includesFile(finding.location.file); });
    }
    runPlanned();

    for (model::Finding& finding : results.findings) {
      if (!wantsRun(finding) || isConfirmed(finding)) continue;
      if (backendFor(familyOf(finding.rule), options.device) == nullptr) {
        finding.confirmation = {Outcome::NotRun, "", "the harness has no way to test this rule"};
      } else if (redirect(finding)) {
        llvm::Expected<Program> program = programWithDriver(outlines, finding);
        if (program)
          plan(*program, familyOf(finding.rule),
               [&](const model::Finding& each) { return &each == &finding; });
        else if (const std::string cause = llvm::toString(program.takeError()); !finding.confirmation)
          finding.confirmation = {Outcome::NotRun, "", unreadable.empty() ? cause : unreadable};
      }
    }
    runPlanned();

    for (model::Finding& finding : results.findings)
      if (!finding.confirmation)
        finding.confirmation = {Outcome::NotRun, "", wantsRun(finding) ? unreadable : "advice is not tested"};
    std::ranges::stable_sort(results.findings, {}, &model::Finding::location);
    return emitError.empty() ? llvm::Error::success()
                             : llvm::createStringError("cannot write a reproducer: " + emitError);
  }

private:
  static bool wantsRun(const model::Finding& finding) {
    return finding.severity != model::Severity::Remark && whyNoRunShows(finding).empty();
  }

  /// Whether a driver can stand in for `main`. A witness that starts at `main` rests on the program's own
  /// data, so it moves to the region's function only where the program did not run to its end.
  bool redirect(model::Finding& finding) const {
    const StringRef fault = StringRef(finding.rule).split('-').second;
    // These faults lie in the code that launches a kernel, which a driver would replace.
    const bool inLaunch =
        llvm::is_contained({"invalid-launch", "incomplete-coverage", "host-pointer"}, fault);
    // These need no particular data, and a program may not print what they spoil.
    const bool inClause = llvm::is_contained({"private-misuse", "reduction-misuse", "target-mapping"}, fault);
    if (entryOf(finding) == "main" && !inLaunch && (inClause || cutShort.contains(finding.location)))
      finding.witness.entry = finding.function;
    return entryOf(finding) != "main";
  }

  void readOutlines(std::span<const frontend::Command> commands) {
    std::set<std::string> entries;
    for (const model::Finding& finding : results.findings)
      entries.insert({entryOf(finding), finding.function});
    const bool hasOpenAcc =
        llvm::any_of(results.regions, [](const auto& region) { return familyOf(region.kind) == "acc"; });
    // This forks, so it comes before the pool has a thread.
    const std::vector<frontend::Loaded> lowered =
        frontend::load(commands.first(hasOpenAcc ? commands.size() : 0), {options.jobs, options.useCache});
    std::vector<std::optional<Outline>> read(commands.size());
    for (const auto [index, given] : llvm::enumerate(commands))
      pool.async([&, index, command = given]() mutable {
        // The front end may have found kernels in a file that is not named .cu.
        if (llvm::any_of(results.regions, [&](const model::RegionVerdict& region) {
              return region.location.file == command.file && familyOf(region.kind) == "cuda";
            }))
          command.language = frontend::Language::Cuda;
        if (interrupted()) return;
        llvm::Expected<Outline> outline =
            outline::readOutline(hasOpenAcc ? withoutOpenAcc(command) : command, entries);
        if (outline && hasOpenAcc && lowered[index].unit)
          translateOpenAcc(lowered[index].unit->decode(), *outline);
        const std::scoped_lock lock(mutex);
        if (outline)
          read[index] = std::move(*outline);
        else
          unreadable = llvm::toString(outline.takeError());
      });
    pool.wait();
    for (std::optional<Outline>& outline : read)
      if (outline) outlines.push_back(std::move(*outline));
  }

  template <class Test> void plan(const Program& program, StringRef family, Test isTarget) {
    const Backend backend = backendFor(family, options.device);
    if (backend == nullptr) return;
    Planned& planned = queue.emplace_back(backend, program);
    planned.program.ranks = acceptedRanks(program, results.regions);
    for (const model::Finding& finding : results.findings)
      if (wantsRun(finding) && familyOf(finding.rule) == family && isTarget(finding))
        planned.findings.push_back(finding);
    for (const model::RegionVerdict& region : results.regions)
      if (familyOf(region.kind) == family && program.includesFile(region.location.file))
        planned.regions.push_back(region);
  }

  void runPlanned() {
    total += queue.size();
    for (Planned& planned : queue)
      pool.async([&] {
        Experiment experiment(planned.program, options, planned.findings, planned.regions);
        experiment.finish(planned.backend(experiment));
        planned.findings = std::move(experiment.findings);
        planned.ranToItsEnd = experiment.remark.empty();
        planned.summary =
            experiment.runCount == 0
                ? "not run: " + experiment.remark
                : llvm::formatv("{0} on the {1}: {2}{3}", ranPrefix, experiment.device, experiment.runCount,
                                experiment.remark.empty() ? "" : " (" + experiment.remark + ")")
                      .str();
        const std::scoped_lock lock(mutex);
        if (!experiment.emitError.empty()) emitError = experiment.emitError;
        if (progress) progress(++finished, total, planned.program.units.front()->command.file);
      });
    pool.wait();
    // In the order of the plan, so that the report does not depend on which ended first.
    for (const Planned& planned : std::exchange(queue, {})) merge(planned);
  }

  struct Planned {
    Backend backend;
    Program program;
    std::vector<model::Finding> findings;
    std::vector<model::RegionVerdict> regions;
    std::string summary;
    bool ranToItsEnd = false;
  };

  void merge(const Planned& planned) {
    for (const model::Finding& finding : planned.findings) {
      if (!planned.ranToItsEnd) cutShort.insert(finding.location);
      const auto known =
          llvm::find_if(results.findings, [&](const auto& each) { return sameFinding(each, finding); });
      if (known == results.findings.end()) {
        if (!options.admits(finding)) continue;
        results.findings.push_back(finding);
        std::ranges::find(results.regions, finding.region, &model::RegionVerdict::location)->verdict =
            model::Verdict::Unsafe;
      } else if (!known->confirmation || finding.confirmation->outcome < known->confirmation->outcome) {
        known->confirmation = finding.confirmation;
      } else if (!isConfirmed(*known) && !planned.program.driver.empty()) {
        const bool failed = finding.confirmation->outcome == Outcome::NotRun;
        if (finding.confirmation->evidence != known->confirmation->evidence)
          known->confirmation->evidence +=
              (failed ? "; for a driver, " : "; ") + finding.confirmation->evidence;
      }
    }
    if (!planned.program.driver.empty()) return;
    for (model::RegionVerdict& region : results.regions)
      if (std::ranges::count(planned.regions, region.location, &model::RegionVerdict::location) != 0)
        region.details.push_back(planned.summary);
  }

  model::Results& results;
  const Options& options;
  Progress progress;
  std::vector<Outline> outlines;
  std::deque<Planned> queue;
  std::set<model::Location> cutShort; ///< The findings whose program failed, or could not be built.
  std::string unreadable;
  std::string emitError;
  std::size_t finished = 0;
  std::size_t total = 0;
  std::mutex mutex;
  llvm::DefaultThreadPool pool;
};

} // namespace

bool wasRun(const model::RegionVerdict& region) {
  return llvm::any_of(region.details, [](StringRef detail) { return detail.starts_with(ranPrefix); });
}

llvm::Error confirm(model::Results& results, std::span<const frontend::Command> commands,
                    const Options& options, Progress progress) {
  const DeferredInterrupts interrupts;
  return Session(results, options, progress).run(commands);
}

} // namespace parcheck::runtime
