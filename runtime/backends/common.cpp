#include "runtime/backends/common.h"

#include "frontend/resources.h"
#include "runtime/backends/mpirun.h"
#include "runtime/backends/plain_cuda.h"
#include "runtime/driver.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <filesystem>

namespace parcheck::runtime {

using frontend::Language;

namespace {

std::string compiler(bool isC) { return (llvmFolder + (isC ? "/bin/clang" : "/bin/clang++")).str(); }

/// Adds the step that compiles one of the harness's own sources, and gives its object.
std::string addSupport(Recipe& recipe, const std::string& source, const Words& flags) {
  const std::string object = llvm::sys::path::stem(source).str() + ".o";
  Words words{compiler(true),       "-c", "-O2", "-fno-omit-frame-pointer", "-ffunction-sections",
              "parcheck/" + source, "-o", object};
  llvm::append_range(words, flags);
  recipe.steps.push_back({words, object});
  return object;
}

/// Adds the file and the step of one of the program's units, and gives its object.
std::string addUnit(Recipe& recipe, const Program& program, const Outline& unit, const ClangBuild& build) {
  const bool isC = unit.command.language == Language::C;
  const std::string stem = program.stem(unit) + (build.executable == "program" ? "" : "." + build.executable);
  const std::string file = stem + (isC ? ".c" : ".cpp");
  recipe.files[file] = unit.command.language == Language::Cuda
                           ? plainCudaSource(program, unit, build.prelude, build.splices(unit))
                           : program.source(unit, build.prelude, build.splices(unit));
  Words words{compiler(isC), "-c", file, "-o", stem + ".o"};
  llvm::append_range(words, build.compileFlags);
  llvm::copy_if(unit.command.flags, std::back_inserter(words), [&](llvm::StringRef flag) {
    return !isC || !flag.starts_with("-std=") || !flag.contains("++");
  });
  llvm::append_values(words, "-O0", "-gline-tables-only", "-w", "-Wno-everything", "-U_FORTIFY_SOURCE",
                      "-ffunction-sections", "-fdata-sections");
  if (!isC && !program.driver.empty()) words.emplace_back("-fno-access-control");
  recipe.steps.push_back({words});
  return stem + ".o";
}

} // namespace

void require(Recipe& recipe, llvm::StringRef file, llvm::StringRef what, llvm::StringRef package) {
  const std::string llvm = findLlvm();
  if (recipe.obstacle.empty() && (llvm.empty() || !llvm::sys::fs::exists(llvm + "/" + file)))
    recipe.obstacle = (what + " was not found; on Debian and Ubuntu, install " + package).str();
}

void requireSanitizers(Recipe& recipe) {
  // The folder has Clang's version for its name.
  std::error_code missing;
  std::string folder = "lib/clang";
  for (const auto& entry : std::filesystem::directory_iterator(findLlvm() + "/lib/clang", missing))
    folder = "lib/clang/" + entry.path().filename().string();
  require(recipe, folder + "/include/sanitizer/tsan_interface.h", "Clang's sanitizer runtime",
          "libclang-rt-22-dev");
  require(recipe, "bin/llvm-symbolizer", "llvm-symbolizer", "llvm-22");
}

void addClangBuild(Recipe& recipe, const Experiment& experiment, ClangBuild build) {
  require(recipe, "bin/clang", "Clang", "clang-22");
  const Program& program = experiment.program;
  Words link{compiler(!program.uses(Language::Cxx) && !program.uses(Language::Cuda)), "-o", build.executable};
  const MpiFlags mpi = program.usesMpi() ? mpiFlags(recipe) : MpiFlags{};
  llvm::append_range(build.compileFlags, mpi.compile);
  llvm::append_range(build.linkFlags, mpi.link);
  if (program.usesMpi()) {
    build.compileFlags.emplace_back("-DPARCHECK_MPI");
    build.supportSources.emplace_back("mpi/rank.c");
  }
  for (const std::string& source : build.supportSources)
    link.push_back(addSupport(recipe, source, mpi.compile));
  if (program.hasOpenAcc())
    link.push_back(addSupport(recipe, "openacc.c", {"-I" + frontend::resourceFolder() + "/headers/openacc"}));
  if (program.uses(Language::Cuda)) {
    Words flags{"-isystemcuda", "-Iparcheck", "-std=c++20", "-fno-exceptions", "-U_FORTIFY_SOURCE"};
    if (!build.runsKernels) flags.emplace_back("-DPARCHECK_HOST_ONLY");
    for (const char* source : {"emulator/launch.cpp", "emulator/api.cpp"})
      link.push_back(addSupport(recipe, source, flags));
    build.compileFlags.emplace_back("-isystemcuda");
    build.linkFlags.emplace_back("-fsanitize=array-bounds"); // The emulator prints frames with its runtime.
  }
  for (const Outline* unit : program.units) link.push_back(addUnit(recipe, program, *unit, build));
  llvm::append_range(link, build.linkFlags);
  llvm::append_range(link, experiment.options.linkFlags);
  // Functions that are never called may need what is not at hand.
  llvm::append_values(link, "-lm", "-Wl,--gc-sections", ("-Wl,-rpath," + llvmFolder + "/lib").str());
  recipe.steps.push_back({link});
}

std::string sanitizerOptions() {
  return ("stack_trace_format='    at %s:%l' handle_abort=1 handle_sigill=1 handle_sigtrap=1 "
          "external_symbolizer_path='" +
          llvmFolder + "/bin/llvm-symbolizer'")
      .str();
}

std::vector<Run> inputRuns(const Experiment& experiment) {
  std::vector<Run> runs{experiment.plainRun()};
  if (!experiment.program.driver.empty()) {
    for (int data = 1; data < kindsOfData; ++data)
      runs.push_back({{"PARCHECK_DATA=" + std::to_string(data)}});
    if (experiment.program.driver.find("parcheck_size(") == std::string::npos) return runs;
    for (int data = 0; data < kindsOfData; ++data)
      runs.push_back({.environment = {"PARCHECK_DATA=" + std::to_string(data),
                                      "PARCHECK_SIZE=" + std::to_string(grownSize)},
                      .variation = "with its largest value raised to " + std::to_string(grownSize)});
    return runs;
  }
  const auto add = [&](Run run) {
    if (std::ranges::count(runs, run.variation, &Run::variation) == 0) runs.push_back(std::move(run));
  };
  // What `main` leaves free, it has most often read from its arguments or its input.
  for (const model::Finding* finding : experiment.pending()) {
    Words values;
    // These two count what was read, and are no part of it.
    for (const model::Binding& binding : finding->witness.values)
      if (binding.name != "argc" && !binding.name.ends_with("scanf()"))
        values.push_back(std::to_string(binding.value));
    if (entryOf(*finding) != "main" || values.empty()) continue;
    const std::string text = llvm::join(values, " ");
    if (experiment.options.arguments.empty()) {
      Run run{.variation = "with the arguments " + text};
      llvm::append_range(run.words, values);
      add(run);
    }
    if (experiment.options.input.empty()) {
      constexpr std::size_t numbersRead = 4096;
      Run run = experiment.plainRun();
      run.input = text + "\n" + llvm::join(Words(numbersRead, "1\n"), "");
      run.variation = "with the input " + text + " and then ones";
      add(run);
    }
  }
  return runs;
}

std::string watchedEvents(const Experiment& experiment) {
  return std::string("PARCHECK_WATCH=") +
         (experiment.isPending("cuda-incomplete-coverage") ? "uncovered," : "") +
         (experiment.isPending("cuda-barrier-divergence") ? "barriers," : "") +
         (experiment.isPending("cuda-host-pointer") ? "host-access," : "");
}

} // namespace parcheck::runtime
