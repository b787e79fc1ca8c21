// CUDA with no GPU: the program is rewritten into C++ and linked with the emulator in runtime/support.
#include "runtime/backends/backends.h"
#include "runtime/backends/common.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <array>

namespace parcheck::runtime {
namespace {

void rewriteShared(const outline::SharedVariable& shared, std::set<Span>& declarations,
                   std::vector<Splice>& splices) {
  // Several variables may share one declaration.
  if (!shared.isStatic && declarations.insert(shared.type).second)
    splices.push_back(shared.externToken ? Splice{*shared.externToken, "static"}
                                         : Splice{shared.type.front(), "static "});
  splices.push_back({shared.nameToken, "(&" + shared.name + ")"});
  splices.push_back({shared.end, llvm::formatv(" = ::__parcheck::{0}Shared{{{1}}",
                                               shared.externToken ? "Dynamic" : "", quoted(shared.name))});
}

std::vector<Splice> asPlainCode(const Outline& unit) {
  std::vector<Splice> splices;
  for (const Span body : unit.kernelBodies) {
    splices.push_back(
        {{body.file, body.begin + 1, body.begin + 1}, " ::__parcheck::forEachThread([=]() mutable {"});
    splices.push_back({{body.file, body.end - 1, body.end}, "}); }"});
  }
  for (const outline::KernelLaunch& launch : unit.launches) {
    const llvm::StringRef configuration = unit.text(launch.configuration).drop_front(3).drop_back(3);
    splices.push_back(
        {launch.callee.front(), "::__parcheck::launch(" + configuration.str() + ") ? void() : "});
    splices.push_back({launch.configuration, ""});
  }
  for (const Span kernel : unit.kernelPointers) {
    splices.push_back({kernel.front(), "::__parcheck::typed("});
    splices.push_back({kernel.back(), ")"});
  }
  for (const Span token : unit.noinlineTokens) splices.push_back({token, ""});
  std::set<Span> declarations;
  for (const outline::SharedVariable& shared : unit.sharedVariables)
    rewriteShared(shared, declarations, splices);
  return splices;
}

std::string sourceOf(const Program& program, const Outline& unit) {
  if (unit.command.language != frontend::Language::Cuda) return program.source(unit, "", {});
  std::string variables;
  for (const auto [index, name] : llvm::enumerate(unit.deviceVariables))
    variables += llvm::formatv(
        "static const bool parcheck_variable{0} = ::__parcheck::declareGlobal({1}, &{2}, sizeof {2});\n",
        index, quoted(name), name);
  const unsigned arch = unit.command.gpuArch != 0 ? unit.command.gpuArch : 80;
  return program.source(unit,
                        llvm::formatv("#define __CUDA_ARCH__ {0}0\n#include \"parcheck/emulator.h\"\n", arch),
                        asPlainCode(unit), variables);
}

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
  Recipe recipe;
  for (const Outline* unit : program.units)
    if (!unit->beyondEmulation.empty())
      return llvm::createStringError("the emulator cannot run this: " + unit->beyondEmulation +
                                     "; try --device=gpu");
  addClangBuild(
      recipe, experiment,
      {.source = [&](const Outline& unit) { return sourceOf(program, unit); },
       .compileFlags = {"-isystemcuda", "-fsanitize=thread", checks, "-fno-sanitize-thread-atomics",
                        "-fno-sanitize-thread-func-entry-exit", "-mllvm",
                        "-tsan-instrument-read-before-write", "-fno-threadsafe-statics"},
       // Host code may call OpenMP's library, though its directives run serially.
       .linkFlags = {"-fsanitize=array-bounds", program.hasDirectives() ? "-fopenmp" : "-fno-openmp"},
       .supportFlags = {"-isystemcuda", "-Iparcheck", "-std=c++20", "-fno-exceptions", "-U_FORTIFY_SOURCE"},
       .supportSources = {"emulator/launch.cpp", "emulator/api.cpp"}});
  requireSanitizers(recipe);
  std::vector<Run> runs = inputRuns(experiment);
  for (Run& run : runs)
    llvm::append_values(run.environment, watchedEvents(experiment), witnessBlocks(experiment),
                        "UBSAN_OPTIONS=" + sanitizerOptions());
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
