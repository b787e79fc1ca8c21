// CUDA with no GPU: the program is rewritten into C++ and linked with the emulator in runtime/support.
#include "runtime/backends/backends.h"
#include "runtime/backends/common.h"
#include "runtime/backends/mpirun.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <array>

namespace parcheck::runtime {
namespace {

/// The blocks of the pending witnesses, as PARCHECK_BLOCKS takes them.
std::string witnessBlocks(const Experiment& experiment) {
  std::string blocks = "PARCHECK_BLOCKS=";
  for (const model::Finding* finding : experiment.pending())
    for (const model::Touch& touch : finding->witness.touches) {
      std::array<std::int64_t, 3> at{};
      for (const model::Binding& id : touch.ids)
        for (const auto [axis, name] : llvm::enumerate(std::array{"blockIdx.x", "blockIdx.y", "blockIdx.z"}))
          if (id.name == name) at.at(axis) = id.value;
      blocks += llvm::formatv("{0},{1},{2} ", at[0], at[1], at[2]);
    }
  return blocks;
}

/// For a program whose earlier launches use up the time. What it skips would count as left out.
Run abridged(Run run) {
  llvm::append_values(run.environment, "PARCHECK_EDGE_BLOCKS=16", "PARCHECK_WATCH=host-access");
  run.variation = "with only the witness's blocks and the first and last 16 of each launch";
  return run;
}

} // namespace

llvm::Error runEmulated(Experiment& experiment) {
  const Program& program = experiment.program;
  const std::string checks =
      experiment.isPending("cuda-index-overflow")
          ? "-fsanitize=array-bounds,signed-integer-overflow,unsigned-integer-overflow,implicit-conversion"
          : "-fsanitize=array-bounds";
  for (const Outline* unit : program.units)
    if (!unit->beyondEmulation.empty())
      return llvm::createStringError("the emulator cannot run this: " + unit->beyondEmulation +
                                     "; try --device=gpu");
  Recipe recipe;
  addClangBuild(recipe, experiment,
                {.compileFlags = {"-fsanitize=thread", checks, "-fno-sanitize-thread-atomics",
                                  "-fno-sanitize-thread-func-entry-exit", "-mllvm",
                                  "-tsan-instrument-read-before-write", "-fno-threadsafe-statics"},
                 // Host code may call OpenMP's library, though its directives run serially.
                 .linkFlags = {program.hasDirectives() ? "-fopenmp" : "-fno-openmp"},
                 .runsKernels = true});
  requireSanitizers(recipe);
  std::vector<Run> runs = inputRuns(experiment);
  for (Run& run : runs) {
    run = onRanks(experiment, run);
    llvm::append_values(run.environment, watchedEvents(experiment), witnessBlocks(experiment),
                        "UBSAN_OPTIONS=" + sanitizerOptions());
  }
  llvm::Expected<Finished> last = experiment.attempt(recipe, runs);
  if (last && last->reason == Finished::Reason::Time && !experiment.pending().empty())
    last = experiment.attempt(recipe, abridged(runs.front()));
  if (last) return llvm::Error::success();
  std::string cause = llvm::toString(last.takeError());
  if (cause.starts_with("the build failed") &&
      llvm::any_of(std::array{"asm", "`cu", "tex", "surf", "not found"},
                   [&](llvm::StringRef sign) { return llvm::StringRef(cause).contains(sign); }))
    cause += " (the emulator has no inline PTX, textures or CUDA libraries; --device=gpu has)";
  return llvm::createStringError(cause);
}

} // namespace parcheck::runtime
