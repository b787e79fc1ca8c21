// CUDA on a real GPU, through nvcc: first with the harness's own probes, then under the one tool of
// compute-sanitizer that a finding still needs.
#include "runtime/backends/backends.h"
#include "runtime/backends/common.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Program.h>

namespace parcheck::runtime {
namespace {

using llvm::StringRef;
using outline::DeviceAccess;

constexpr std::size_t maxSites = 256; // As in support/probes.cuh.

bool isInstalled(StringRef program) { return static_cast<bool>(llvm::sys::findProgramByName(program)); }
bool hasDevice() { return llvm::sys::fs::exists("/dev/nvidiactl") || llvm::sys::fs::exists("/dev/dxg"); }

/// The probes follow __syncthreads alone. Threads that other means could order are not said to race.
StringRef orderedScope(const Program& program) {
  const auto mentions = [&](std::initializer_list<StringRef> words) {
    return llvm::any_of(program.units, [&](const Outline* unit) {
      return llvm::any_of(unit->files, [&](const outline::SourceFile& file) {
        return llvm::any_of(words, [&](StringRef word) { return StringRef(file.text).contains(word); });
      });
    });
  };
  if (mentions({"__threadfence", "this_grid", "cuda::atomic", "cuda/atomic"})) return "Grid";
  if (mentions({"cooperative_groups", "__syncthreads_", "cub::", "cuda::barrier", "bar.sync"}))
    return "Block";
  return mentions({"__syncwarp", "_sync("}) ? "Warp" : "Thread";
}

class Gpu {
public:
  explicit Gpu(Experiment& experiment) : experiment(experiment), program(experiment.program) {}

  llvm::Error run() {
    experiment.device = "gpu";
    const Recipe recipe = build();
    std::vector<Run> runs = inputRuns(experiment);
    for (Run& run : runs) run.environment.push_back(watchedEvents(experiment));
    if (llvm::Error error = experiment.attempt(recipe, runs).takeError()) return error;
    for (const auto& [tool, rules] :
         {std::pair{"memcheck",
                    "cuda-missing-bounds-check cuda-out-of-bounds cuda-index-overflow cuda-host-pointer"},
          std::pair{"racecheck", "cuda-data-race"}, std::pair{"synccheck", "cuda-barrier-divergence"}}) {
      const bool wanted = experiment.pending().empty()
                              ? experiment.isOpen()
                              : llvm::any_of(llvm::split(rules, ' '),
                                             [&](StringRef rule) { return experiment.isPending(rule); });
      if (!wanted) continue;
      if (!isInstalled("compute-sanitizer")) {
        experiment.remark = "compute-sanitizer, which sees more, is not on PATH";
        break;
      }
      // The tool prints on standard output unless it is given a file.
      Run run{{"PARCHECK_PROBES_OFF=1"},
              {"compute-sanitizer", "--tool", tool, "--print-limit", "50", "--log-file", "/dev/stderr",
               "--show-backtrace", "device", "--strip-paths", "no"}};
      llvm::append_range(run.words, experiment.plainRun().words);
      if (llvm::Error error = experiment.attempt(recipe, run).takeError()) return error;
    }
    return llvm::Error::success();
  }

private:
  /// A finding's own lines get probes, and all of a kernel that is undecided or leaves elements out.
  [[nodiscard]] bool wantsProbe(const Frame& frame) const {
    const auto inRegion = [&](auto test) {
      return llvm::any_of(experiment.regions, [&](const model::RegionVerdict& region) {
        return covers(region, frame) && test(region);
      });
    };
    return inRegion([](const auto& region) { return region.verdict == model::Verdict::Unknown; }) ||
           llvm::any_of(experiment.findings, [&](const model::Finding& finding) {
             const bool wholeKernel =
                 finding.rule == "cuda-incomplete-coverage" || finding.witness.touches.empty();
             return llvm::is_contained(accessLines(finding), frame) ||
                    (wholeKernel &&
                     inRegion([&](const auto& region) { return region.location == finding.region; }));
           });
  }

  std::vector<Splice> withProbes(const Outline& unit) {
    std::vector<Splice> splices;
    splices.reserve(unit.launches.size());
    for (const outline::KernelLaunch& launch : unit.launches)
      splices.push_back({launch.callee.front(), "::__parcheck::Launch(__FILE__, __LINE__) ? void() : "});
    const StringRef scope = orderedScope(program);
    for (const DeviceAccess& access : unit.accesses) {
      const Span span = access.span;
      const Frame frame{unit.files[span.file].path, access.line};
      const std::string name = quoted(frame.file + ":" + std::to_string(frame.line));
      const std::size_t site = llvm::find(sites, name) - sites.begin();
      if (site == maxSites || !wantsProbe(frame)) continue;
      if (site == sites.size()) sites.push_back(name);
      if (access.kind == DeviceAccess::Kind::Subscript) {
        splices.push_back({span.front(), llvm::formatv("::__parcheck::element<{0}>(", site)});
        splices.push_back({{span.file, access.bracket, access.bracket + 1}, ", ("});
        splices.push_back({{span.file, span.end - 1, span.end}, "))"});
        continue;
      }
      if (access.kind == DeviceAccess::Kind::Atomic) {
        splices.push_back(
            {span.front(), llvm::formatv("::__parcheck::probeAtomic<{0}, ::__parcheck::{1}>(", site, scope)});
        splices.push_back({span.back(), ")"});
        continue;
      }
      for (const bool writes : {true, false}) {
        if (access.kind == (writes ? DeviceAccess::Kind::Read : DeviceAccess::Kind::Write)) continue;
        splices.push_back({span.front(), llvm::formatv("::__parcheck::probe<{0}, {1}, ::__parcheck::{2}>(",
                                                       site, writes, scope)});
        splices.push_back({span.back(), ")"});
      }
    }
    return splices;
  }

  Recipe build() {
    Recipe recipe;
    if (!hasDevice())
      recipe.obstacle = "this machine has no NVIDIA GPU; --device=cpu runs kernels without one";
    if (!isInstalled("nvcc"))
      recipe.obstacle = "nvcc is not on PATH; install the CUDA Toolkit, or use --device=cpu";
    Words words{"nvcc",
                "-o",
                "program",
                "-w",
                "-lineinfo",
                "-arch=native",
                "--expt-relaxed-constexpr",
                "--extended-lambda"};
    // CUDA 13 dropped these names, which much code still uses.
    llvm::append_values(words, "-DcudaThreadSynchronize=cudaDeviceSynchronize",
                        "-DcudaThreadExit=cudaDeviceReset");
    // A driver fills private members too; 265 and 410 are the front end's complaints about that.
    if (!program.driver.empty())
      llvm::append_values(words, "-diag-suppress=265,410", "-Xcompiler=-fno-access-control");
    if (program.units.size() > 1) words.emplace_back("-rdc=true");
    if (program.hasDirectives()) words.emplace_back("-Xcompiler=-fopenmp");
    // The first unit goes last, since it lists the sites of all.
    for (const Outline* unit : llvm::reverse(program.units)) {
      const frontend::Language language = unit->command.language;
      const std::string file = program.stem(*unit) + (language == frontend::Language::C ? ".c" : ".cu");
      const std::vector<Splice> splices = withProbes(*unit);
      const std::string table = "#line 1 \"parcheck/sites\"\nconst char* const __parcheck::sites[] = {" +
                                llvm::join(sites, ", ") + (sites.empty() ? "0};\n" : "};\n");
      const bool isLast = unit == *llvm::find_if(program.units, [](const Outline* each) {
                            return each->command.language != frontend::Language::C;
                          });
      recipe.files[file] =
          language == frontend::Language::C
              ? program.source(*unit, "", {})
              : program.source(*unit, "#include \"parcheck/probes.cuh\"\n", splices, isLast ? table : "");
      words.push_back(file);
      addFlags(unit->command.flags, words);
    }
    llvm::append_values(words, "-Xlinker", "--wrap=cudaMalloc,--wrap=cudaMallocManaged,--wrap=cudaFree");
    llvm::append_range(words, experiment.options.linkFlags);
    recipe.steps.push_back({words});
    return recipe;
  }

  /// Takes those of Clang's flags that nvcc has too.
  static void addFlags(const Words& flags, Words& words) {
    for (StringRef flag : flags) {
      if (flag.consume_front("-isystem") || flag.consume_front("-iquote") || flag.consume_front("-idirafter"))
        words.push_back("-I" + flag.str());
      else if (flag.consume_front("-std=gnu++") || flag.consume_front("-std=c++"))
        words.push_back("-std=c++" + (flag == "11" || flag == "14" ? "17" : flag.str()));
      else if (flag.consume_front("--include="))
        words.push_back("--pre-include=" + flag.str());
      else if (flag.starts_with("-I") || flag.starts_with("-D") || flag.starts_with("-U"))
        words.push_back(flag.str());
    }
  }

  Experiment& experiment;
  const Program& program;
  Words sites;
};

} // namespace

bool hasGpu() { return hasDevice() && isInstalled("nvcc"); }

llvm::Error runOnGpu(Experiment& experiment) { return Gpu(experiment).run(); }

} // namespace parcheck::runtime
