#include "runtime/backends/mpirun.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace parcheck::runtime {

using llvm::StringRef;

MpiFlags mpiFlags(Recipe& recipe) {
  const auto ask = [&](const std::string& phase) {
    const auto finished = llvm::expectedToOptional(run(Process{.words = {"mpicc", "--showme:" + phase}}));
    llvm::SmallVector<StringRef> flags;
    if (finished && finished->succeeded())
      llvm::SplitString(finished->out, flags);
    else
      recipe.obstacle =
          "Open MPI was not found; on Debian and Ubuntu, install libopenmpi-dev and openmpi-bin";
    return Words(flags.begin(), flags.end());
  };
  MpiFlags flags{ask("compile"), ask("link")};
  flags.compile.emplace_back("-DOMPI_SKIP_MPICXX");
  return flags;
}

Words mpirun(std::int64_t ranks) {
  const std::string count = std::to_string(ranks);
  Words words{"mpirun",
              "--allow-run-as-root",
              "--oversubscribe",
              "--bind-to",
              "none",
              "--host",
              "localhost:" + count,
              "-n",
              count};
  // No other host is reached, and nothing is left outside the folder.
  for (const auto& [name, value] : {std::pair("plm", "isolated"),
                                    {"oob_tcp_if_include", "lo"},
                                    {"pml", "ob1"},
                                    {"mpi_yield_when_idle", "1"},
                                    {"btl", "self,vader"},
                                    {"btl_vader_backing_directory", "."},
                                    {"btl_vader_single_copy_mechanism", "none"},
                                    {"odls_base_sigkill_timeout", "0"}})
    llvm::append_values(words, "--mca", name, value);
  return words;
}

std::vector<int> acceptedRanks(const Program& program, llvm::ArrayRef<model::RegionVerdict> regions) {
  std::vector<int> counts;
  for (const model::RegionVerdict& region : regions)
    for (StringRef detail : region.details) {
      if (region.function != "main" || !program.includesFile(region.location.file) ||
          !detail.consume_front("played with "))
        continue;
      for (int count = 0; !detail.consumeInteger(10, count); detail = detail.drop_until(llvm::isDigit)) {
        counts.push_back(count);
        if (detail.starts_with(" to ")) counts.push_back(count + 1);
      }
    }
  return counts.empty() ? std::vector{2} : counts;
}

Run onRanks(const Experiment& experiment, Run run) {
  const Program& program = experiment.program;
  if (!program.usesMpi()) return run;
  // One rank would leave out the workers' code. A driver's ranks would all do the same.
  const auto several = llvm::find_if(program.ranks, [](int count) { return count > 1; });
  run.launcher = mpirun(program.driver.empty() && several != program.ranks.end() ? *several : 1);
  run.launcher.emplace_back(tagOutput);
  return run;
}

} // namespace parcheck::runtime
