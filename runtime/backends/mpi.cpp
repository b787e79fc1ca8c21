// MPI under Open MPI's mpirun, on this machine alone, with the calls watched through the profiling interface.
#include "runtime/backends/backends.h"
#include "runtime/backends/common.h"
#include "runtime/backends/mpirun.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace parcheck::runtime {
namespace {

using llvm::StringRef;

Recipe recipeFor(const Experiment& experiment) {
  Recipe recipe;
  requireSanitizers(recipe);
  ClangBuild build{
      .prelude = experiment.isPending("mpi-invalid-argument") ? "#include \"parcheck/mpi/elements.h\"\n" : "",
      // Even an access that is plainly in bounds must be checked, since the buffer of a receive is poisoned.
      .compileFlags = {"-fsanitize=address", "-mllvm", "-asan-opt=0", "-mllvm", "-asan-use-stack-safety=0"},
      .linkFlags = {"-fsanitize=address"},
      .supportSources = {"mpi/watch.c", "mpi/messages.c", "mpi/collectives.c"}};
  if (experiment.program.hasDirectives())
    for (Words* flags : {&build.compileFlags, &build.linkFlags}) flags->emplace_back("-fopenmp");
  addClangBuild(recipe, experiment, build);
  return recipe;
}

Run launch(const Experiment& experiment, std::int64_t ranks, const Words& arguments = {}) {
  Run run = experiment.plainRun();
  run.environment = {"ASAN_OPTIONS=detect_leaks=0 " + sanitizerOptions(), "OMP_NUM_THREADS=4",
                     "OMP_WAIT_POLICY=passive"};
  run.launcher = mpirun(ranks);
  llvm::append_range(run.words, arguments);
  if (!arguments.empty()) run.variation = "with the arguments " + llvm::join(arguments, " ");
  return run;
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
    if (!llvm::is_contained(runs, run)) runs.push_back(std::move(run));
  };
  const int fewestRanks = experiment.program.ranks.front();
  for (const model::Finding* finding : experiment.pending()) {
    const auto& values = finding->witness.values;
    const std::int64_t ranks = values.empty() ? fewestRanks : values.front().value;
    add(launch(experiment, ranks));
    if (experiment.options.arguments.empty()) add(launch(experiment, ranks, argumentsFor(finding->witness)));
  }
  // The data may show a fault only for other numbers than the witness's.
  for (const int ranks : {fewestRanks, 4, 3}) add(launch(experiment, ranks));
  return experiment.attempt(recipeFor(experiment), runs).takeError();
}

} // namespace parcheck::runtime
