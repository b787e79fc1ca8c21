#include "checks/perf/warps.h"

#include "checks/launch.h"
#include "checks/perf/loops.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringExtras.h>

#include <random>

namespace parcheck::checks::perf {

using namespace model;

namespace {

constexpr int sampleCount = 32;
constexpr int sampledTrips = 8; ///< After as many steps of one word, an address is aligned as before.
constexpr std::size_t maxExecutions = 16;
constexpr Int typicalGrid = 2;
constexpr Int typicalTrips = 64;
constexpr Int rareShare = 32;

/// Adds nothing if no lane makes the access. False if data decide its addresses.
bool addRequest(Warp& warp, const Access& access, Requests& requests) {
  const std::uint32_t active = warp.active(access.guard);
  if (active == 0) return true;
  const Values& offsets = warp.values(access.offset);
  if (!offsets.known() || !warp.values(access.object).uniform()) return false;
  requests.guessed |= !offsets.uniform() && (offsets.guessed || offsets.loaded);
  Request& request = requests.samples.emplace_back(Request{&access});
  for (int lane = 0; lane < laneCount; ++lane)
    if ((active >> lane & 1) != 0) request.offsets.emplace_back(lane, offsets[lane]);
  return true;
}

/// How often a thread makes the access, roughly.
Int frequencyOf(const Executions& executions, const Launch& launch) {
  Int count = Int(executions.size());
  for (const Scope* loop : loopsBetween(executions.front()->scope, launch.blockScope))
    if (!loop->ids.front().constant()) count = saturatedProduct(count, tripsOf(*loop).value_or(typicalTrips));
  return count;
}

} // namespace

Warps::Warps(RegionCheck& check) : check_(check), lengths_(lengthsIn(check)) {
  const Launch& launch = *check.region.launch;
  const bool flat = launch.block[1].isTrue();
  const std::array<std::vector<Int>, 3> candidates{
      {{flat ? 256 : 32, 32, 16, 8, 64, 128, 512, 1024}, {8, 16, 32, 4, 2, 1}, {1, 2, 4, 8}}};
  for (int axis = 0; axis < 3; ++axis) {
    grid_[axis] = launch.grid[axis].constant().value_or(typicalGrid);
    const Term size = launch.block[axis];
    const auto fits = llvm::find_if(candidates[axis], [&](Int threads) {
      return size.constant() || !check.ask({{eq(size, threads)}}).impossible();
    });
    block_[axis] = size.constant().value_or(fits == candidates[axis].end() ? candidates[axis][0] : *fits);
    blockIsKnown_ &= size.constant().has_value();
  }
  for (const Executions& each : accesses([&](const Access& access) { return isGlobal(check, access); }))
    busiest_ = std::max(busiest_, frequencyOf(each, launch));
}

bool Warps::isRare(const Executions& executions) const {
  return frequencyOf(executions, *check_.region.launch) <= busiest_ / rareShare;
}

std::string Warps::blockText() const {
  const auto axes = llvm::ArrayRef(block_).take_front(block_[2] > 1 ? 3 : block_[1] > 1 ? 2 : 1);
  return llvm::join(llvm::map_range(axes, [](Int size) { return toString(size); }), "x");
}

Warp& Warps::warp(const std::array<Int, 3>& block, Int number, Int trip, bool doubtful) {
  const std::tuple key(block, number, trip, doubtful);
  if (const auto found = warps_.find(key); found != warps_.end()) return found->second;
  Warp& made = warps_.emplace(key, Warp{Lanes(check_, trip, doubtful ? &lengths_ : nullptr)}).first->second;
  const Int count = std::min<Int>(threads() - number * laneCount, laneCount);
  made.present = static_cast<std::uint32_t>((Int{1} << count) - 1);
  const Launch& launch = *check_.region.launch;
  const auto bind = [&](Term term, Values values) {
    if (term && (term.is(Kind::Symbol) || term.is(Kind::Apply))) made.values.bind(term, std::move(values));
  };
  Int below = 1;
  for (int axis = 0; axis < 3; below *= block_[axis++]) {
    Values ids;
    for (int lane = 0; lane < laneCount; ++lane)
      ids.lanes.push_back((number * laneCount + lane) / below % block_[axis]);
    if (llvm::all_equal(ids.lanes)) ids.lanes.resize(1);
    bind(launch.threadIndex[axis], std::move(ids));
    bind(launch.blockIndex[axis], {{block[axis]}});
    bind(launch.grid[axis], {{grid_[axis]}});
    for (const Term size : {launch.block[axis], launch.askedBlock[axis]}) bind(size, {{block_[axis]}});
  }
  for (const auto& [size, id] : launch.unusedAxes) {
    bind(size, {{1}});
    bind(id, {{0}});
  }
  return made;
}

Warp& Warps::inner(Int number, Int trip) {
  return warp({(grid_[0] - 1) / 2, (grid_[1] - 1) / 2, (grid_[2] - 1) / 2}, number, trip, false);
}

Requests Warps::requests(const Executions& executions, bool doubtful) {
  Requests found;
  std::minstd_rand random; // NOLINT(bugprone-random-generator-seed): every run must give the same figures.
  const auto below = [&](Int limit) { return Int(random() >> 4) % limit; };
  for (int sample = 0; sample < sampleCount; ++sample) {
    // The very first warp comes first, since many guards let no other through.
    std::array<Int, 3> block{};
    if (sample > 0) block = {below(grid_[0]), below(grid_[1]), below(grid_[2])};
    const Int trip = sample < sampledTrips ? 0 : sample % sampledTrips;
    Warp& sampled = warp(block, sample % warpsIn(threads()), trip, doubtful);
    for (const Access* access : llvm::ArrayRef(executions).take_front(maxExecutions))
      if (!addRequest(sampled, *access, found)) return {.scattered = true};
  }
  return found;
}

std::vector<Request> Warps::ofBlock(const Access& access) {
  Requests found;
  for (Int number = 0; number < warpsIn(threads()); ++number)
    if (!addRequest(inner(number, 0), access, found)) return {};
  return std::move(found.samples);
}

std::vector<Executions> Warps::accesses(llvm::function_ref<bool(const Access&)> wanted) const {
  llvm::MapVector<const ir::Node*, Executions> bySite;
  for (const Access& access : check_.region.accesses)
    if (isPlain(access) && wanted(access)) bySite[access.site.node].push_back(&access);
  std::vector<Executions> found;
  llvm::append_range(found, llvm::make_second_range(bySite));
  return found;
}

Int piecesOf(const Request& request, Int bytes) {
  llvm::SmallVector<std::pair<Int, Int>, laneCount> spans;
  for (const auto& [lane, offset] : request.offsets)
    spans.emplace_back(floorDiv(offset, bytes),
                       floorDiv(offset + *request.access->size.constant() - 1, bytes));
  llvm::sort(spans);
  Int count = 0;
  Int next = -unbounded;
  for (const auto& [first, last] : spans) {
    count += std::max<Int>(last + 1 - std::max(first, next), 0);
    next = std::max(next, last + 1);
  }
  return count;
}

} // namespace parcheck::checks::perf
