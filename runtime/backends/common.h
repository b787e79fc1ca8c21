// What back ends share: building with Clang, and the runs that differ only in their input.
#pragma once

#include "runtime/experiment.h"

#include <functional>

namespace parcheck::runtime {

struct ClangBuild {
  std::string executable = "program";
  std::string prelude;
  std::function<std::vector<Splice>(const Outline&)> splices = [](const Outline&) {
    return std::vector<Splice>();
  };
  Words compileFlags;
  Words linkFlags;
  Words supportSources; ///< Under the harness's folder.
  bool runsKernels =
      false; ///< Otherwise a CUDA program has the device's memory, and its launches do nothing.
};

/// Adds the files and steps of one unoptimised build, since an optimiser may delete the access that is at
/// fault. A program that uses MPI gets Open MPI, and one that uses CUDA the emulator.
void addClangBuild(Recipe& recipe, const Experiment& experiment, ClangBuild build);
/// Sets the recipe's obstacle unless Clang's installation has the file.
void require(Recipe& recipe, llvm::StringRef file, llvm::StringRef what, llvm::StringRef package);
void requireSanitizers(Recipe& recipe);

/// The options that make a sanitizer print frames as the harness reads them.
std::string sanitizerOptions();

/// The plain run, then others with each kind of data and a larger size for a driver, or with a witness's
/// values as the arguments and as the input of `main`.
std::vector<Run> inputRuns(const Experiment& experiment);

/// PARCHECK_WATCH, asking for the events that only a pending CUDA finding makes worth telling.
std::string watchedEvents(const Experiment& experiment);

} // namespace parcheck::runtime
