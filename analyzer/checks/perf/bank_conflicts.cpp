// Do the threads of a warp ask one bank of shared memory for different words?
#include "checks/perf/warps.h"

namespace parcheck::checks::perf {

using namespace model;

namespace {

constexpr Int bankCount = 32;
constexpr Int wordBytes = 4;
/// Two passes in place of one rarely show in a kernel's time.
constexpr Int remarkableDegree = 4;

/// The most words that one bank must give. Wide elements are served to a half or a quarter of the warp at a
/// time, and only those lanes compete.
Int degreeOf(const Request& request) {
  const Int size = *request.access->size.constant();
  const Int together = size == 8 || size == 16 ? bankCount * wordBytes / size : laneCount;
  llvm::SmallVector<std::array<Int, 3>, laneCount> asked;
  for (const auto& [lane, offset] : request.offsets) {
    const Int word = floorDiv(offset, wordBytes);
    asked.push_back({lane / together, floorMod(word, bankCount), word});
  }
  llvm::sort(asked);
  asked.erase(llvm::unique(asked), asked.end());
  Int degree = 0;
  Int run = 0;
  for (std::size_t index = 0; index < asked.size(); ++index) {
    const bool same =
        index > 0 && asked[index][0] == asked[index - 1][0] && asked[index][1] == asked[index - 1][1];
    degree = std::max(degree, run = same ? run + 1 : 1);
  }
  return degree;
}

std::pair<Int, const Access*> worstOf(const Requests& requests) {
  std::pair<Int, const Access*> worst;
  for (const Request& request : requests.samples)
    if (const Int degree = degreeOf(request); degree > worst.first) worst = {degree, request.access};
  return worst;
}

} // namespace

void adviseBankConflicts(Advisor& advisor, Warps& warps) {
  const auto isShared = [&](const Access& access) {
    const Object* object = advisor.check.run.find(access.object);
    return object && object->space == ir::Space::Shared;
  };
  for (const Executions& executions : warps.accesses(isShared)) {
    const Requests requests = warps.requests(executions);
    const auto [degree, access] = worstOf(requests);
    if (!access) continue;
    const std::string fact = words(
        "'{0}' {1} shared memory with {2} bank conflict{3}", access->site.text(), verbFor(*access),
        degree == 1 ? "no" : (degree == 8 ? "an " : "a ") + toString(degree) + "-way", caveat(requests));
    advisor.describe(access->site, fact);
    if (degree < remarkableDegree || warps.isRare(executions) ||
        worstOf(warps.requests(executions, true)).first < remarkableDegree)
      continue;
    const std::string name = bufferName(advisor.check, *access);
    const std::string change =
        llvm::StringRef(access->site.text()).contains("][")
            ? words("pad each row of '{0}' by one element, or let threadIdx.x choose the last index", name)
            : words("let neighbouring threads use neighbouring elements of '{0}', or pad it so that the step "
                    "between them is an odd number of elements",
                    name);
    noteCalls(advisor.check, advisor.remark("perf-bank-conflict", access->site, name, fact, change),
              access->scope);
  }
}

} // namespace parcheck::checks::perf
