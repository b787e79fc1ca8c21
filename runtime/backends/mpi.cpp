// MPI under Open MPI's mpirun, on this machine alone, with the calls watched through the profiling interface.
#include "runtime/backends/backends.h"
#include "runtime/backends/common.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace parcheck::runtime {
namespace {

using llvm::StringRef;

/// What Open MPI's compiler wrapper would add for one phase; nothing if there is no Open MPI.
std::optional<Words> wrapperFlags(StringRef phase) {
  llvm::Expected<Finished> finished = run(Process{.words = {"mpicc", "--showme:" + phase.str()}});
  if (!finished || !finished->succeeded()) {
    if (!finished) llvm::consumeError(finished.takeError());
    return std::nullopt;
  }
  llvm::SmallVector<StringRef> flags;
  llvm::SplitString(finished->out, flags);
  return Words(flags.begin(), flags.end());
}

Recipe recipeFor(const Experiment& experiment) {
  Recipe recipe;
  requireSanitizers(recipe);
  const std::optional<Words> includes = wrapperFlags("compile");
  if (!includes)
    recipe.obstacle = "Open MPI was not found; on Debian and Ubuntu, install libopenmpi-dev and openmpi-bin";
  const char* prelude =
      experiment.isPending("mpi-invalid-argument") ? "#include \"parcheck/mpi/elements.h\"\n" : "";
  ClangBuild build{
      .source = [&](const Outline& unit) { return experiment.program.source(unit, prelude, {}); },
      .compileFlags = includes.value_or(Words()),
      .linkFlags = wrapperFlags("link").value_or(Words()),
      .supportFlags = includes.value_or(Words()),
      .supportSources = {"mpi/watch.c", "mpi/messages.c", "mpi/collectives.c"}};
  // Even an access that is plainly in bounds must be checked, since the buffer of a receive is poisoned.
  llvm::append_values(build.compileFlags, "-DOMPI_SKIP_MPICXX", "-fsanitize=address", "-mllvm", "-asan-opt=0",
                      "-mllvm", "-asan-use-stack-safety=0");
  build.linkFlags.emplace_back("-fsanitize=address");
  if (experiment.program.hasDirectives())
    for (Words* flags : {&build.compileFlags, &build.linkFlags}) flags->emplace_back("-fopenmp");
  addClangBuild(recipe, experiment, build);
  return recipe;
}

Run launch(const Experiment& experiment, std::int64_t ranks, const Words& arguments = {}) {
  const std::string count = std::to_string(ranks);
  Run run{.environment = {"ASAN_OPTIONS=detect_leaks=0 " + sanitizerOptions(), "OMP_NUM_THREADS=4",
                          "OMP_WAIT_POLICY=passive"},
          .words = {"mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none", "--host",
                    "localhost:" + count, "-n", count}};
  // No other host is reached, and nothing is left outside the folder.
  for (const auto& [name, value] : {std::pair("plm", "isolated"),
                                    {"oob_tcp_if_include", "lo"},
                                    {"pml", "ob1"},
                                    {"mpi_yield_when_idle", "1"},
                                    {"btl", "self,vader"},
                                    {"btl_vader_backing_directory", "."},
                                    {"btl_vader_single_copy_mechanism", "none"},
                                    {"odls_base_sigkill_timeout", "0"}})
    llvm::append_values(run.words, "--mca", name, value);
  llvm::append_range(run.words, experiment.plainRun().words);
  llvm::append_range(run.words, arguments);
  if (!arguments.empty()) run.variation = "with the arguments " + llvm::join(arguments, " ");
  return run;
}

/// The least number that the analysis saw the program accept.
int fewestRanks(const Experiment& experiment) {
  int ranks = 2;
  for (const model::RegionVerdict& region : experiment.regions)
    for (StringRef detail : region.details)
      if (region.function == "main" && detail.consume_front("played with ")) detail.consumeInteger(10, ranks);
  return ranks;
}

/// The arguments that a witness asks for. Those that it leaves free get a small number.
Words argumentsFor(const model::Witness& witness) {
  constexpr std::int64_t mostArguments = 64;
  Words arguments;
  for (const model::Binding& binding : witness.values) {
    StringRef name = binding.name;
    std::int64_t last = binding.value - 1;
    const bool one = name.consume_front("argv[") && !name.consumeInteger(10, last);
    if ((!one && name != "argc") || last < 1 || last > mostArguments) continue;
    arguments.resize(std::max<std::size_t>(arguments.size(), last), "8");
    if (one) arguments[last - 1] = std::to_string(binding.value);
  }
  return arguments;
}

} // namespace

llvm::Error runMpi(Experiment& experiment) {
  if (!experiment.program.driver.empty())
    return llvm::createStringError("MPI code is run only from a main of its own");
  if (experiment.program.uses(frontend::Language::Cuda))
    return llvm::createStringError("MPI code in a CUDA program is not run");
  std::vector<Run> runs;
  const auto add = [&](Run run) {
    if (std::ranges::count(runs, run.words, &Run::words) == 0) runs.push_back(std::move(run));
  };
  for (const model::Finding* finding : experiment.pending()) {
    const auto& values = finding->witness.values;
    const std::int64_t ranks = values.empty() ? fewestRanks(experiment) : values.front().value;
    add(launch(experiment, ranks));
    if (experiment.options.arguments.empty()) add(launch(experiment, ranks, argumentsFor(finding->witness)));
  }
  // The data may show a fault only for other numbers than the witness's.
  for (const int ranks : {fewestRanks(experiment), 4, 3}) add(launch(experiment, ranks));
  return experiment.attempt(recipeFor(experiment), runs).takeError();
}

} // namespace parcheck::runtime
