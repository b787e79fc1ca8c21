// How many of a multiprocessor's threads can a launch keep busy, and which block would keep the most?
#include "checks/perf/warps.h"

#include <llvm/ADT/StringExtras.h>

namespace parcheck::checks::perf {

using namespace model;

namespace {

constexpr unsigned defaultArchitecture = 90;
/// From the most to the least preferred among equals: a block of 1024 leaves each thread few registers.
constexpr std::array<Int, 6> blockSizes{512, 256, 128, 1024, 64, 32};
constexpr Int lowPercent = 50;
/// A kernel often pays for its shared memory on purpose.
constexpr Int lowPercentBySharedMemory = 25;
/// A grid that cannot fill even this many multiprocessors is not held back by their limits.
constexpr Int fewMultiprocessors = 32;

Multiprocessor limitsOf(unsigned architecture) {
  constexpr unsigned kib = 1024;
  switch (architecture) {
  case 52:
  case 61:
  case 70:
  case 72: return {2048, 32, 96 * kib};
  case 75: return {1024, 16, 64 * kib};
  case 80: return {2048, 32, 164 * kib};
  case 86: return {1536, 16, 100 * kib};
  case 87: return {1536, 16, 164 * kib};
  case 89:
  case 120:
  case 121: return {1536, 24, 100 * kib};
  default:
    return architecture < 50   ? Multiprocessor{2048, 16, 48 * kib}
           : architecture < 70 ? Multiprocessor{2048, 32, 64 * kib}
                               : Multiprocessor{2048, 32, 228 * kib};
  }
}

struct Device {
  explicit Device(const Options& options) {
    const unsigned architecture = options.gpuArch != 0 ? options.gpuArch : defaultArchitecture;
    const Multiprocessor usual = limitsOf(architecture);
    const Multiprocessor& given = options.multiprocessor;
    threads = given.threads != 0 ? given.threads : usual.threads;
    blocks = given.blocks != 0 ? given.blocks : usual.blocks;
    sharedBytes = given.sharedBytes != 0 ? given.sharedBytes : usual.sharedBytes;
    reserved = architecture >= 80 && given.sharedBytes == 0 ? 1024 : 0;
    name = given == Multiprocessor{} ? words("on sm_{0}", architecture) : "with the limits in the settings";
  }

  Int resident(Int block, Int shared) const {
    const Int most = std::min(blocks, threads / (warpsIn(block) * laneCount));
    return shared == 0 ? most : std::min(most, sharedBytes / (shared + reserved));
  }
  Int percent(Int block, Int shared) const {
    return (100 * resident(block, shared) * block + threads / 2) / threads;
  }

  Int threads;
  Int blocks;
  Int sharedBytes;
  Int reserved; ///< What the system takes of the shared memory, for each block.
  std::string name;
};

} // namespace

void adviseOccupancy(Advisor& advisor, Warps& warps) {
  const Launch& launch = *advisor.region.launch;
  const auto dynamic = launch.sharedBytes ? launch.sharedBytes.constant() : 0;
  if (!warps.blockIsKnown() || !dynamic) return;
  const Device device(advisor.check.options);
  const Int block = warps.threads();
  const Int shared = launch.staticSharedBytes + *dynamic;
  const Int percent = device.percent(block, shared);
  const Int resident = device.resident(block, shared);
  const Int best = *llvm::max_element(
      blockSizes, [&](Int a, Int b) { return device.percent(a, shared) < device.percent(b, shared); });
  const std::string fact =
      words("occupancy is at most {0}% {1}: a multiprocessor holds {2} of {3}", toString(percent),
            device.name, counted(resident, "block"), counted(block, "thread"));
  std::vector<std::string> table;
  for (Int size = laneCount; size <= *llvm::max_element(blockSizes); size *= 2)
    table.push_back(words("{0}% with {1}", toString(device.percent(size, shared)), toString(size)));
  advisor.describe(fact);
  advisor.describe(words("the best block size is {0} ({1})",
                         toString(percent >= device.percent(best, shared) ? block : best),
                         llvm::join(table, ", ")));

  const auto blocks = (launch.grid[0] * launch.grid[1] * launch.grid[2]).constant();
  if (blocks && *blocks <= fewMultiprocessors * resident) return;
  // A launch that is compiled for several block sizes is being tuned already.
  if (launch.site && llvm::any_of(advisor.check.run.regions, [&](const Region& other) {
        return other.launch && other.launch->site && other.launch->site.samePlace(launch.site) &&
               other.launch->block != launch.block;
      }))
    return;
  const Site site = launch.site ? launch.site : advisor.region.site;
  const std::string larger =
      words("blocks of {0} threads would reach {1}%", toString(best), toString(device.percent(best, shared)));
  const bool betterBlock = device.percent(best, shared) > percent;
  if (resident == device.resident(block, 0)) {
    if (percent <= lowPercent && betterBlock) advisor.remark("perf-occupancy", site, "", fact, larger);
  } else if (percent <= lowPercentBySharedMemory) {
    const Int wanted = std::min(2 * std::max<Int>(resident, 1), device.resident(block, 0));
    const Int allowed = device.sharedBytes / wanted - device.reserved;
    advisor.remark("perf-occupancy", site, "", fact + ", for lack of shared memory",
                   words("a block takes {0} bytes of shared memory; {1} would reach {2}%{3}",
                         toString(shared), toString(allowed), toString(device.percent(block, allowed)),
                         betterBlock ? ", and with the same bytes " + larger : ""));
  }
}

} // namespace parcheck::checks::perf
