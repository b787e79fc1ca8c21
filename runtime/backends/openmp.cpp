// OpenMP on the CPU: races under ThreadSanitizer and Archer, and wrong clauses as answers that differ from
// the serial build's.
#include "runtime/answers.h"
#include "runtime/backends/backends.h"
#include "runtime/backends/common.h"
#include "runtime/backends/mpirun.h"
#include "runtime/backends/steer.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/TargetParser/Host.h>

#include <array>
#include <chrono>
#include <numeric>

namespace parcheck::runtime {
namespace {

using llvm::StringRef;

struct Timing {
  unsigned threads;
  const char* schedule;
  unsigned seed;
};

/// Round-robin schedules part iterations at any distance that the thread count does not divide. Up to four
/// threads combine a reduction with atomics, where its races can be seen.
constexpr std::array timings{
    Timing{3, "static,1", 0}, Timing{4, "static", 1},     Timing{2, "static,1", 2}, Timing{7, "static,1", 3},
    Timing{4, "static,1", 4}, Timing{2, "dynamic", 5},    Timing{5, "static,1", 6}, Timing{3, "static", 7},
    Timing{8, "dynamic", 8},  Timing{37, "static,1", 10},
};

/// The fewest threads, from three, that a round-robin schedule needs to part each witness's two iterations.
unsigned threadsToPart(llvm::ArrayRef<const model::Finding*> findings) {
  const auto parts = [&](unsigned threads) {
    return llvm::all_of(findings, [&](const model::Finding* finding) {
      const auto& touches = finding->witness.touches;
      if (touches.size() < 2) return true;
      return llvm::all_of(llvm::zip(touches[0].ids, touches[1].ids), [&](const auto& ids) {
        const std::int64_t distance = std::get<0>(ids).value - std::get<1>(ids).value;
        return distance == 0 || std::gcd(distance, threads) == 1;
      });
    });
  };
  unsigned threads = 3;
  while (threads < 31 && !parts(threads)) ++threads;
  return threads;
}

class OpenMp {
public:
  explicit OpenMp(Experiment& experiment) : experiment(experiment), program(experiment.program) {
    for (const Outline* unit : program.units)
      hasLanes |= llvm::any_of(unit->directives, [&](const Directive& each) {
        return getsLanes(*unit, each, experiment.regions);
      });
  }

  llvm::Error run() {
    const auto start = std::chrono::steady_clock::now();
    const Recipe recipe = sanitized();
    if (llvm::Error error = experiment.prepare(recipe, ladder().front())) return error;
    const double buildSeconds =
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    // A wrong clause seldom makes a race, so the comparison comes before the long search for one.
    llvm::Expected<Finished> last = experiment.attempt(recipe, ladder().front());
    if (!last) return last.takeError();
    if (llvm::Error error = compareWithSerial(recipe)) return error;
    std::vector<Run> rest = ladder();
    const Run first = rest.front();
    rest.erase(rest.begin());
    // Where the program's own input takes too long, the witness's may not.
    if (!last->ended())
      std::erase_if(rest, [&](const Run& run) { return run.words == first.words && run.input.empty(); });
    if (experiment.isOpen() && !rest.empty()) last = experiment.attempt(recipe, rest);
    if (!last) return last.takeError();
    // A short program is stopped too, where the sanitizer is slow to print its report.
    const bool mayEnd = last->ended() || last->reason == Finished::Reason::Satisfied;
    return mayEnd ? showAnswers(buildSeconds, last->seconds) : llvm::Error::success();
  }

private:
  [[nodiscard]] Recipe sanitized() const {
    Words wrapped{"omp_set_lock",      "omp_unset_lock",       "omp_test_lock",  "omp_set_nest_lock",
                  "__kmpc_critical",   "__kmpc_end_critical",  "__kmpc_barrier", "__kmpc_critical_with_hint",
                  "__kmpc_fork_teams", "__kmpc_omp_task_alloc"};
    llvm::append_values(wrapped, "__kmpc_doacross_init", "__kmpc_doacross_wait", "__kmpc_doacross_post",
                        "time");
    if (program.usesMpi()) llvm::append_values(wrapped, "MPI_Init", "MPI_Init_thread");
    if (hasLanes) wrapped.emplace_back("__kmpc_fork_call");
    // The C library guards some of these with a lock, so their use bears out a finding and does not make one.
    if (!experiment.findings.empty())
      llvm::append_values(wrapped, "strtok", "rand", "drand48", "lrand48", "localtime", "gmtime", "asctime",
                          "ctime");
    Recipe recipe;
    addClangBuild(
        recipe, experiment,
        {.prelude = "#include \"parcheck/steering.h\"\n",
         .splices = [&](const Outline& unit) { return steer(unit, experiment.regions); },
         // A pattern in place of stale memory makes an unset private copy show.
         .compileFlags = {"-fopenmp", "-fsanitize=thread", "-ftrivial-auto-var-init=pattern"},
         .linkFlags = {"-fopenmp", "-fsanitize=thread", "-Wl,--wrap=" + llvm::join(wrapped, ",--wrap=")},
         .supportSources = {"steering.c"}});
    require(recipe, "lib/libarcher.so", "LLVM's OpenMP runtime with Archer", "libomp-22-dev");
    requireSanitizers(recipe);
    return recipe;
  }

  [[nodiscard]] Run steered(Run run, Timing timing, bool reports = true) const {
    const std::string threads = std::to_string(timing.threads);
    llvm::append_values(run.environment, "OMP_NUM_THREADS=" + threads,
                        std::string("OMP_SCHEDULE=") + timing.schedule,
                        "PARCHECK_SEED=" + std::to_string(timing.seed),
                        "OMP_NUM_TEAMS=" + std::to_string(std::min(timing.threads, 3U)),
                        "OMP_TEAMS_THREAD_LIMIT=" + std::to_string(std::min(timing.threads, 4U)),
                        "KMP_TEAMS_THREAD_LIMIT=256", "OMP_DYNAMIC=false", "OMP_WAIT_POLICY=passive",
                        "KMP_WARNINGS=off", "OMP_THREAD_LIMIT", "OMP_PROC_BIND=false",
                        // Without Archer, ThreadSanitizer takes every barrier for a race. The support code
                        // checks that it loaded.
                        "OMP_TOOL=enabled", ("OMP_TOOL_LIBRARIES=" + llvmFolder + "/lib/libarcher.so").str(),
                        "ARCHER_OPTIONS",
                        "TSAN_OPTIONS=" + sanitizerOptions() +
                            " ignore_noninstrumented_modules=1 exitcode=0 atexit_sleep_ms=0 "
                            "detect_deadlocks=0 report_thread_leaks=0 "
                            // A race goes untold if the earlier access has left its thread's history.
                            "history_size=64" +
                            (reports ? "" : " report_bugs=0 symbolize=0"));
    if (hasLanes || program.hasOpenAcc()) run.environment.emplace_back("OMP_MAX_ACTIVE_LEVELS=3");
    if (!llvm::all_of(experiment.regions, isProved)) run.environment.emplace_back("PARCHECK_TEAM_LOCKS=1");
    if (experiment.isPending("omp-lock-misuse") && timing.seed % 2 == 1)
      run.environment.emplace_back("KMP_CONSISTENCY_CHECK=all");
    if (program.uses(frontend::Language::Cuda)) run.vary("with its kernels left out");
    return onRanks(experiment, std::move(run));
  }

  /// Shows what sprintf, strcpy and their kin touch. The sanitizer does not see all of a library's own locks,
  /// so this is no run for finding new faults.
  static Run watchingTheLibrary(Run run) {
    for (std::string& variable : run.environment)
      if (variable.starts_with("TSAN_OPTIONS=")) variable += " ignore_noninstrumented_modules=0";
    run.vary("with the C library's accesses watched");
    return run;
  }

  [[nodiscard]] std::vector<Run> ladder() const {
    const std::vector<Run> inputs = inputRuns(experiment);
    const Timing parting{threadsToPart(experiment.pending()), "static,1", 0};
    std::vector<Run> runs;
    runs.reserve(inputs.size() + timings.size() + 1);
    for (const Run& input : inputs) runs.push_back(steered(input, parting));
    if (!experiment.pending().empty()) runs.push_back(watchingTheLibrary(runs.front()));
    for (const auto [index, timing] :
         llvm::enumerate(llvm::drop_begin(timings, parting.threads == 3 ? 1 : 0)))
      runs.push_back(steered(inputs[index % inputs.size()], timing));
    return runs;
  }

  /// What a run printed, and how it ended if not well. Nothing for one that had to be stopped.
  llvm::Expected<std::optional<std::string>> answerOf(const Run& run, double seconds) {
    llvm::Expected<Finished> finished = experiment.workshop.run(run, seconds);
    if (!finished) return finished.takeError();
    if (!finished->ended()) return std::nullopt;
    // The sanitizer catches a crash, and ends the run with the status that it is given.
    if (StringRef(finished->err).contains("Sanitizer:DEADLYSIGNAL")) return finished->out + "\n(crashed)";
    return finished->out + (finished->succeeded() ? "" : "\n(" + finished->ending() + ")");
  }

  llvm::Error compareWithSerial(const Recipe& sanitizedRecipe) {
    std::set<model::Location> compared;
    for (const model::Finding& finding : experiment.findings) {
      const Observation probe{"different-answer", "", {{{finding.region.file, finding.region.line}}}};
      if (!isConfirmed(finding) && bearsOut(probe, finding, experiment.regions) &&
          compared.insert(finding.region).second)
        if (llvm::Error error = compare(finding, probe, sanitizedRecipe)) return error;
    }
    return llvm::Error::success();
  }

  /// The serial build differs from the parallel one in the finding's construct alone, so a difference is its
  /// doing.
  llvm::Error compare(const model::Finding& finding, Observation observation, const Recipe& sanitizedRecipe) {
    const bool offloads = finding.rule.ends_with("-target-mapping");
    if (offloads && llvm::any_of(program.units, [](const Outline* unit) { return unit->movesDataByCalls; })) {
      experiment.remark =
          "it moves data with OpenACC's routines, so no run gave the device memory of its own";
      return llvm::Error::success();
    }
    Recipe recipe = offloads ? Recipe{} : sanitizedRecipe;
    if (offloads) {
      // The host as a device has memory of its own, which the host's fallback has not.
      const Words flags{"-fopenmp", "-fopenmp-targets=" + llvm::sys::getProcessTriple()};
      addClangBuild(
          recipe, experiment,
          {.executable = "offloaded", .splices = offload, .compileFlags = flags, .linkFlags = flags});
      require(recipe, "lib/libomptarget.so", "LLVM's offloading runtime", "liboffload-22-dev");
      require(recipe, "bin/clang-linker-wrapper", "clang-linker-wrapper", "clang-tools-22");
    }
    addClangBuild(recipe, experiment,
                  {.executable = "serial",
                   .splices = [&](const Outline& unit) { return serialize(unit, finding.region); },
                   .compileFlags = {"-fopenmp", "-ftrivial-auto-var-init=pattern"},
                   .linkFlags = {"-fopenmp"}});
    if (llvm::Error error = experiment.workshop.build(recipe)) {
      if (offloads) experiment.runCount = 0;
      return error;
    }
    for (const Run& input : inputRuns(experiment)) {
      Run serial = steered(input, {2, "static", 1}, false);
      Run parallel = serial;
      serial.words.front() = "./serial";
      if (offloads) {
        parallel.words.front() = "./offloaded";
        llvm::append_values(parallel.environment, "OMP_TARGET_OFFLOAD=mandatory", "MALLOC_PERTURB_=1",
                            "OMP_TOOL=disabled");
      }
      // With a serial run on each side, an answer that changes with the clock is seen to do so.
      std::vector<std::string> answers;
      for (const Run* run : {&serial, &parallel, &serial}) {
        llvm::Expected<std::optional<std::string>> answer = answerOf(*run, experiment.options.seconds);
        if (!answer || !*answer) return answer.takeError();
        answers.push_back(**answer);
      }
      const std::optional<Difference> difference = compareAnswers({answers[0], answers[2]}, answers[1]);
      if (!difference) continue;
      observation.message = llvm::formatv("the output was '{0}', and '{1}' with this construct made serial",
                                          difference->parallel, difference->serial);
      experiment.conclude(observation, recipe, {serial, parallel});
      std::vector<Printed> printed{{1, answers[0]}, {2, answers[1]}};
      if (llvm::Error error = repeat(parallel, printed, 0.2, experiment.options.seconds)) return error;
      for (model::Finding& each : experiment.findings)
        if (each.region == finding.region && isConfirmed(each))
          each.confirmation->answers = histogram(printed);
      break;
    }
    return llvm::Error::success();
  }

  /// Adds runs at 2, 4 and 8 threads, three times over or until the budget is spent.
  llvm::Error repeat(const Run& base, std::vector<Printed>& printed, double budget, double limit) {
    const auto end = std::chrono::steady_clock::now() + std::chrono::duration<double>(budget);
    for (int round = 0; round < 3 && (round == 0 || std::chrono::steady_clock::now() < end); ++round)
      for (const unsigned threads : {2U, 4U, 8U}) {
        Run run = base;
        run.environment.push_back("OMP_NUM_THREADS=" + std::to_string(threads));
        llvm::Expected<std::optional<std::string>> answer = answerOf(run, limit);
        if (!answer || !*answer) return answer.takeError();
        printed.push_back({threads, **answer});
      }
    return llvm::Error::success();
  }

  /// Shows what a race does to the output. It is for the reader, so it may take about as long as the build
  /// did.
  llvm::Error showAnswers(double buildSeconds, double runSeconds) {
    const auto wantsAnswers = [](const model::Finding& finding) {
      return isConfirmed(finding) && finding.confirmation->answers.empty() &&
             StringRef(finding.confirmation->evidence).contains("ThreadSanitizer");
    };
    if (llvm::none_of(experiment.findings, wantsAnswers)) return llvm::Error::success();
    Run parallel = steered(experiment.plainRun(), {2, "static,1", 0}, false);
    // Threads that sleep between regions wake too late to overlap in a short loop.
    parallel.environment.emplace_back("OMP_WAIT_POLICY");
    Run serial = parallel;
    serial.environment.insert(serial.environment.end(),
                              {"OMP_THREAD_LIMIT=1", "OMP_NUM_TEAMS=1", "PARCHECK_SEED=1"});
    // Threads that wait for each other never finish in a team of one.
    const double limit = std::min(runSeconds + 0.5, 2.0);
    llvm::Expected<std::optional<std::string>> answer = answerOf(serial, limit);
    if (!answer || answer->value_or("").empty()) return answer.takeError();
    std::vector<Printed> printed{{1, **answer}};
    if (llvm::Error error = repeat(parallel, printed, buildSeconds / 2, limit)) return error;
    for (model::Finding& finding : experiment.findings)
      if (wantsAnswers(finding)) finding.confirmation->answers = histogram(printed);
    return llvm::Error::success();
  }

  Experiment& experiment;
  const Program& program;
  bool hasLanes = false;
};

} // namespace

llvm::Error runOpenMp(Experiment& experiment) {
  // ThreadSanitizer cannot run beside the emulator's threads, and without kernels the host has other data.
  if (experiment.program.uses(frontend::Language::Cuda) && experiment.findings.empty())
    return llvm::createStringError("OpenMP code in a CUDA program is run only to test a finding");
  return OpenMp(experiment).run();
}

} // namespace parcheck::runtime
