// How many sectors of global memory does a warp's request touch, and how many would do?
#include "checks/launch.h"
#include "checks/perf/warps.h"

namespace parcheck::checks::perf {

using namespace model;

namespace {

constexpr Int sectorBytes = 32;
constexpr Int burstBytes = 128;
constexpr Int vectorBytes = 16;
constexpr Int tableBytes = 64 << 10;
/// Rows that are not aligned cost up to this many times the sectors that they fill.
constexpr double coalescedWaste = 1.6;
/// Below these, the caches hide most of the cost.
constexpr double remarkableWaste = 4;
constexpr double remarkableSectors = 8;

/// Means over requests.
struct Traffic {
  double sectors = 0;
  double needed = 0; ///< If the same bytes lay side by side.
  bool oneAddress = true;

  const char* pattern() const {
    if (oneAddress) return "one address for the warp";
    return sectors <= std::max(coalescedWaste * needed, needed + 1) ? "coalesced" : "strided";
  }
  bool isRemarkable() const { return sectors >= remarkableSectors && sectors >= remarkableWaste * needed; }
};

Traffic trafficOf(const Requests& requests) {
  Traffic traffic;
  for (const Request& request : requests.samples) {
    const Int bytes = piecesOf(request, 1);
    traffic.sectors += static_cast<double>(piecesOf(request, sectorBytes));
    traffic.needed += static_cast<double>(floorDiv(bytes + sectorBytes - 1, sectorBytes));
    traffic.oneAddress &= bytes == *request.access->size.constant();
  }
  for (double* sum : {&traffic.sectors, &traffic.needed})
    *sum /= static_cast<double>(std::max<std::size_t>(requests.samples.size(), 1));
  return traffic;
}

std::string sectors(const Traffic& traffic) {
  const std::string count = decimal(traffic.sectors);
  return count + (count == "1" ? " sector" : " sectors");
}

bool suitsY(const Launch& launch, const Access& access) {
  return isWithin(stepOf(access.offset, launch.threadIndex[1]), *access.size.constant());
}

/// A small table stays in the cache, and so do the fields of a short record of which all are used.
bool isCached(const RegionCheck& check, const Access& access, llvm::ArrayRef<Executions> all) {
  const Object* object = check.run.find(access.object);
  if (object && object->array && object->space == ir::Space::Device && !access.writes() && object->extent &&
      isWithin(object->extent, tableBytes))
    return true;
  const Term step = stepOf(access.offset, check.region.launch->threadIndex[0]);
  if (!isWithin(step, vectorBytes) || step.isFalse()) return false;
  llvm::DenseSet<Term> fields;
  for (const Executions& each : all)
    if (const Access& other = *each.front(); other.object == access.object &&
                                             other.writes() == access.writes() &&
                                             isWithin(other.offset - access.offset, vectorBytes - 1))
      fields.insert(other.offset);
  return isWithin(step, Int(fields.size()) * *access.size.constant());
}

std::string changeFor(const Launch& launch, const Access& access) {
  for (const Scope* loop : scopesBetween(access.scope, launch.blockScope))
    if (const Term step = loop->kind == ScopeKind::Loop ? stepOf(access.offset, loop->ids.front()) : Term();
        isWithin(step, *access.size.constant()) && !step.isFalse())
      return words("each thread walks elements of its own in the loop at line {0}; let the threads of a warp "
                   "share that loop, or transpose the array",
                   loop->site.node->span.line);
  if (suitsY(launch, access))
    return "pass the data through a tile in shared memory, so that both sides go by rows";
  return "let neighbouring threads touch neighbouring elements: renumber the threads, or give each field or "
         "column an array of its own";
}

} // namespace

void adviseCoalescing(Advisor& advisor, Warps& warps) {
  const auto all = warps.accesses([&](const Access& access) { return isGlobal(advisor.check, access); });
  const Launch& launch = *advisor.region.launch;
  const bool transposed =
      llvm::all_of(all, [&](const Executions& each) { return suitsY(launch, *each.front()); });
  for (const Executions& executions : all) {
    const Access& access = *executions.front();
    const std::string subject = words("'{0}' {1}", access.site.text(), verbFor(access));
    const Requests requests = warps.requests(executions);
    if (requests.scattered) advisor.describe(access.site, subject + " addresses that depend on data");
    if (requests.samples.empty()) continue;
    const Traffic traffic = trafficOf(requests);
    Int bursts = 0;
    for (const Request& request : warps.ofBlock(access)) bursts += piecesOf(request, burstBytes);
    advisor.describe(access.site,
                     words("{0} {1} per request, {2}{3}{4}", subject, sectors(traffic), traffic.pattern(),
                           bursts == 0 ? "" : "; " + counted(bursts, "burst") + " of 128 bytes per block",
                           caveat(requests)));
    if (!traffic.isRemarkable() || !trafficOf(warps.requests(executions, true)).isRemarkable()) continue;
    // The store after a long loop is worth a word only where one exchange mends it with the rest.
    if ((warps.isRare(executions) && !transposed) || isCached(advisor.check, access, all)) continue;
    noteCalls(advisor.check,
              advisor.remark("perf-uncoalesced-access", access.site, bufferName(advisor.check, access),
                             words("{0} {1} of 32 bytes per warp request, where {2} would do{3}", subject,
                                   sectors(traffic), decimal(traffic.needed), caveat(requests)),
                             transposed
                                 ? "exchange the roles of x and y, so that threadIdx.x runs along the rows"
                                 : changeFor(launch, access)),
              access.scope);
  }
}

} // namespace parcheck::checks::perf
