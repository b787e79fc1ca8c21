// SYCL under the user's DPC++, whose sanitizers for device code see overruns and races.
#include "frontend/sycl/installation.h"
#include "runtime/backends/backends.h"
#include "runtime/backends/common.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace parcheck::runtime {
namespace {

using llvm::StringRef;

Recipe sanitized(const Experiment& experiment, const std::string& root, const std::string& sanitizer) {
  const Program& program = experiment.program;
  const std::string compiler = root + "/bin/icpx";
  const Words sycl{"-fsycl", "-O0", "-g", "-w", "-Xarch_device", "-fsanitize=" + sanitizer};
  Recipe recipe;
  if (!llvm::sys::fs::can_execute(compiler))
    recipe.obstacle = "SYCL programs are run with DPC++, and no icpx was found beside the SYCL headers";
  Words link{compiler, "-o", sanitizer};
  for (const Outline* unit : program.units) {
    const bool isC = unit->command.language == frontend::Language::C;
    const std::string file = program.stem(*unit) + (isC ? ".c" : ".cpp");
    const std::string object = program.stem(*unit) + "." + sanitizer + ".o";
    recipe.files[file] = program.source(*unit, "", {});
    Words words{isC ? root + "/bin/icx" : compiler, "-c", file, "-o", object};
    llvm::copy_if(unit->command.flags, std::back_inserter(words),
                  [](StringRef flag) { return !flag.starts_with("-fopenmp"); });
    if (!isC) llvm::append_range(words, sycl);
    recipe.steps.push_back({words});
    link.push_back(object);
  }
  llvm::append_range(link, sycl);
  llvm::append_range(link, experiment.options.linkFlags);
  recipe.steps.push_back({link});
  return recipe;
}

} // namespace

std::string whyNoRunShows(const model::Finding& finding) {
  return llvm::StringSwitch<const char*>(finding.rule)
      .Case("sycl-nd-range", "no run shows it: DPC++'s CPU device accepts ranges that other devices refuse")
      .Case("sycl-accessor-mode", "no run shows it: DPC++'s CPU device keeps a buffer's values in any mode")
      .Case("sycl-host-pointer", "no run shows it: DPC++'s CPU device can reach the host's memory")
      .Case("sycl-barrier-divergence", "no run shows it: DPC++ has no tool that watches barriers")
      .Case("sycl-incomplete-coverage",
            "no run shows it: DPC++ has no tool that watches for elements left out")
      .Default("");
}

llvm::Error runSycl(Experiment& experiment) {
  if (!experiment.program.driver.empty())
    return llvm::createStringError("no main reaches it, and no driver is written for SYCL");
  // Each sanitizer needs a build of its own, which takes seconds.
  Words sanitizers;
  if (experiment.isPending("sycl-out-of-bounds") || experiment.hasUndecided() || experiment.findings.empty())
    sanitizers.emplace_back("address");
  if (experiment.isPending("sycl-data-race")) sanitizers.emplace_back("thread");
  const std::string root =
      llvm::sys::path::parent_path(frontend::findSycl(experiment.program.units.front()->command)).str();
  if (experiment.options.device == Device::Gpu) experiment.device = "gpu";
  for (const std::string& sanitizer : sanitizers) {
    std::vector<Run> runs = inputRuns(experiment);
    for (Run& run : runs) {
      run.words.front() = "./" + sanitizer;
      llvm::append_values(run.environment, "LD_LIBRARY_PATH=" + root + "/lib",
                          "ONEAPI_DEVICE_SELECTOR=*:" + experiment.device);
    }
    if (llvm::Error error = experiment.attempt(sanitized(experiment, root, sanitizer), runs).takeError())
      return error;
  }
  return llvm::Error::success();
}

} // namespace parcheck::runtime
