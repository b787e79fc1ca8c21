// Communicators, groups and Cartesian grids: who is in each, and under which rank.
#include "checks/mpi/process.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <numeric>

namespace parcheck::checks::mpi {

using namespace model;
using llvm::formatv;
using Ints = std::vector<Int>;

namespace {

Int product(const Ints& factors) {
  return std::accumulate(factors.begin(), factors.end(), Int{1}, std::multiplies());
}

Ints coordinatesOf(const Communicator& grid, Int rank) {
  Ints coordinates(grid.dimensions.size());
  for (std::size_t axis = coordinates.size(); axis-- > 0; rank /= grid.dimensions[axis])
    coordinates[axis] = rank % grid.dimensions[axis];
  return coordinates;
}

std::optional<Int> rankAt(const Communicator& grid, const Ints& coordinates) {
  Int rank = 0;
  for (const auto [at, length, periodic] : llvm::zip(coordinates, grid.dimensions, grid.periodic)) {
    if (periodic == 0 && (at < 0 || at >= length)) return std::nullopt;
    rank = rank * length + floorMod(at, length);
  }
  return rank;
}

} // namespace

std::optional<Process::View> Process::viewOf(const Call& call) {
  const Term given = call.has('m') ? call['m'] : read(call['x'], abi_->handle);
  std::optional<std::size_t> number;
  if (const std::optional<Int> handle = known(call, given)) {
    if (*handle == ir::mpi::commSelf && !self_) self_ = play_.newCommunicator({{rank_}});
    number = *handle == ir::mpi::commWorld ? 0
             : *handle == ir::mpi::commSelf
                 ? self_
                 : numberOf(*handle, Handle::Communicator, play_.communicators.size());
    const bool freed = number && freedCommunicators_.contains(*number);
    if (*handle == 0 || *handle == ir::mpi::commNull || freed) {
      reject(call, formatv("the communicator {0} {1} on rank {2}", call.quoted(call.has('m') ? 'm' : 'x'),
                           freed ? "has been freed" : "is null", rank_));
      return std::nullopt;
    }
  } else if (!play_.setup.root.isMain() && !given.has(Approximate | Pending)) {
    // The callers' communicator is taken to hold the ranks that are played.
    const auto [entry, isNew] = play_.givenCommunicators.try_emplace(toString(given));
    if (isNew) entry->second = play_.newCommunicator({play_.communicators.front().members});
    number = entry->second;
  }
  const std::vector<int>* members = number ? &play_.communicators[*number].members : nullptr;
  if (!members || !llvm::is_contained(*members, rank_)) {
    if (isCertain() && call.signature.involvesOthers())
      giveUp(call.site, "the communicator of " + call.name() + " is not known");
    return std::nullopt;
  }
  return View{*number, static_cast<int>(llvm::find(*members, rank_) - members->begin()),
              static_cast<int>(members->size())};
}

std::optional<int> Process::rankIn(const Call& call, const View& view, char role,
                                   llvm::ArrayRef<int> special) {
  Oracle& oracle = play_.oracle;
  const Term value = oracle.settle(rank_, call[role], call.site);
  const char* what = role == 'o' ? "root" : role == 'p' ? "destination" : "source";
  std::optional<Int> rank = oracle.pinned(value);
  if (rank && llvm::is_contained(special, *rank)) return static_cast<int>(*rank);
  const Term outside =
      rank ? terms_.truth(*rank < 0 || *rank >= view.size) : le(value, -1) | ge(value, view.size);
  // A rank that the user or the data names is taken to be a valid one.
  const bool named = !rank && (!oracle.isExact(value) || value.has(Input));
  if (named) play_.assume(Convention::IndicesInRange);
  if (const Risk risk = named ? Risk{Risk::Level::None}
                              : play_.risk(outside, call.site, llvm::Twine("the ") + what + " is in range")) {
    reject(call,
           formatv("rank {0} gives {1} the {2} {3}, but {4} has {5}", rank_, call.name(), what,
                   rank ? toString(*rank) : risk.text(value), call.quoted('m'),
                   view.size == 1 ? "only rank 0" : formatv("ranks 0 to {0}", view.size - 1).str()),
           risk);
    return std::nullopt;
  }
  if (!rank && (oracle.isOriginal(value) || (role == 'o' && !value.has(Approximate))))
    rank = oracle.enumerate(rank_, value, view.size, call.site);
  if (!rank)
    giveUp(call.site, formatv("the {0} {1} of {2} is not known", what, call.quoted(role), call.name()));
  return rank ? std::optional(static_cast<int>(*rank)) : std::nullopt;
}

void Process::makeCommunicator(const Call& call) {
  const std::optional<View> view = viewOf(call);
  if (!view) return;
  const Communicator& parent = play_.communicators[view->number];
  const TermList& given = call.arguments;
  // Every way of making one is a split: members of one colour stay together, in the order of their keys.
  Communicator made;
  std::optional<Int> colour = 0;
  std::optional<Int> key = view->self;
  if (call.is("Comm_split")) {
    colour = needed(call, given[1], "the colour");
    key = needed(call, given[2], "the key");
    if (colour && *colour < 0 && *colour != ir::mpi::undefined)
      return reject(
          call, formatv("rank {0} gives {1} the negative colour {2}", rank_, call.name(), toString(*colour)));
  } else if (call.is("Comm_create")) {
    const std::vector<int>* group = groupOf(call, given[1]);
    if (!group) return giveUp(call.site, "the group of " + call.name() + " is not known");
    key = llvm::find(*group, rank_) - group->begin();
    colour = llvm::is_contained(*group, rank_) ? group->front() : ir::mpi::undefined;
  } else if (call.is("Cart_create")) {
    const Int axes = needed(call, given[1], "the number of dimensions").value_or(0);
    made.dimensions = neededInts(call, given[2], axes, "the shape").value_or(Ints());
    made.periodic = neededInts(call, given[3], axes, "the periodicity").value_or(Ints());
    if (stage_.halted) return;
    if (product(made.dimensions) > view->size ||
        llvm::any_of(made.dimensions, [](Int each) { return each < 1; }))
      return reject(call, formatv("{0} asks for a grid of {1} ranks, but {2} has {3}", call.name(),
                                  toString(product(made.dimensions)), call.quoted('m'), view->size));
    if (view->self >= product(made.dimensions)) colour = ir::mpi::undefined;
  } else if (call.is("Cart_sub")) {
    const Ints kept = neededInts(call, given[1], Int(parent.dimensions.size()), "the shape").value_or(Ints());
    const Ints at = coordinatesOf(parent, view->self);
    for (std::size_t axis = 0; axis < kept.size(); ++axis) {
      if (kept[axis] == 0) colour = *colour * parent.dimensions[axis] + at[axis];
      if (kept[axis] != 0) made.dimensions.push_back(parent.dimensions[axis]);
      if (kept[axis] != 0) made.periodic.push_back(parent.periodic[axis]);
    }
  } else {
    std::tie(made.dimensions, made.periodic) = std::tie(parent.dimensions, parent.periodic);
  }
  if (stage_.halted) return;

  Collective* joined = join(*view, {.call = &call, .values = {constant(*colour), constant(*key)}});
  if (!joined || !play_.await(call, Awaited{&call, nullptr, joined}, true)) return;
  if (colour == ir::mpi::undefined) return put(call['x'], abi_->handle, constant(ir::mpi::commNull), ByRank);
  std::vector<std::pair<Int, std::size_t>> order;
  for (const auto& [index, share] : llvm::enumerate(joined->shares))
    if (share.values[0].constant() == colour) order.emplace_back(*share.values[1].constant(), index);
  llvm::sort(order);
  for (const auto& [ignored, index] : order) made.members.push_back(parent.members[index]);
  const auto [entry, isNew] = joined->made.try_emplace(made.members);
  if (isNew) entry->second = play_.newCommunicator(std::move(made));
  putHandle(call['x'], Handle::Communicator, entry->second);
}

void Process::freeCommunicator(const Call& call) {
  const std::optional<View> view = viewOf(call);
  if (!view) return;
  if (view->number == 0 || view->number == self_)
    return reject(call, formatv("{0} is a predefined communicator, which cannot be freed", call.quoted('x')));
  freedCommunicators_.insert(view->number);
  put(call['x'], abi_->handle, constant(ir::mpi::commNull));
}

const std::vector<int>* Process::groupOf(const Call& call, Term handle) {
  const Int value = known(call, handle).value_or(0);
  if (value == ir::mpi::groupEmpty) return &groups_.emplace_back();
  const auto number = numberOf(value, Handle::Group, groups_.size());
  return number ? &groups_[*number] : nullptr;
}

void Process::manageGroup(const Call& call) {
  std::vector<int> members;
  if (call.has('m')) {
    const std::optional<View> view = viewOf(call);
    if (!view) return blur(call);
    members = play_.communicators[view->number].members;
  } else {
    const std::vector<int>* old = groupOf(call, call.arguments[0]);
    const std::optional<Int> count = known(call, call.arguments[1]);
    if (!old || !count) return blur(call);
    for (Int index = 0; index < *count; ++index) {
      const std::optional<Int> named = known(call, intAt(call.arguments[2], index));
      if (!named) return blur(call);
      if (*named < 0 || *named >= Int(old->size()))
        return reject(call, formatv("{0} names rank {1} of a group of {2}", call.name(), toString(*named),
                                    old->size()));
      members.push_back((*old)[static_cast<std::size_t>(*named)]);
    }
    if (call.is("Group_excl")) {
      const std::vector<int> excluded = std::exchange(members, *old);
      std::erase_if(members, [&](int member) { return llvm::is_contained(excluded, member); });
    }
  }
  groups_.push_back(std::move(members));
  putHandle(call['x'], Handle::Group, groups_.size() - 1);
}

void Process::askTopology(const Call& call) {
  if (call.is("Dims_create")) return createDimensions(call);
  const std::optional<View> view = viewOf(call);
  if (!view || play_.communicators[view->number].dimensions.empty()) return blur(call);
  const Communicator& grid = play_.communicators[view->number];
  const TermList& given = call.arguments;
  const Int axes = Int(grid.dimensions.size());
  const auto putAll = [&](Term array, const Ints& values, unsigned marks) {
    for (const auto& [axis, value] : llvm::enumerate(values))
      put(array + Int(axis) * ir::intType.size, ir::intType, constant(value), marks);
  };
  Ints at = coordinatesOf(grid, view->self);
  if (call.is("Cart_get")) {
    putAll(given[2], grid.dimensions, 0);
    putAll(given[3], grid.periodic, 0);
    return putAll(given[4], at, ByRank);
  }
  if (call.is("Cart_rank")) {
    for (Int axis = 0; axis < axes; ++axis) {
      const std::optional<Int> value = known(call, intAt(given[1], axis));
      if (!value) return blur(call);
      at[static_cast<std::size_t>(axis)] = *value;
    }
    if (const std::optional<Int> rank = rankAt(grid, at))
      return put(call['x'], ir::intType, constant(*rank), ByRank);
    reject(call,
           formatv("rank {0} gives {1} coordinates outside a grid that is not periodic", rank_, call.name()));
    return blur(call);
  }
  const std::optional<Int> first = known(call, given[1]);
  const std::optional<Int> second = known(call, given[2]);
  if (!first || !second) return blur(call);
  if (*first < 0 || *first >= (call.is("Cart_coords") ? view->size : axes)) {
    reject(call, formatv("the grid {0} has no {1} {2}", call.quoted('m'),
                         call.is("Cart_coords") ? "rank" : "dimension", toString(*first)));
    return blur(call);
  }
  if (call.is("Cart_coords")) return putAll(given[3], coordinatesOf(grid, *first), ByRank);
  for (const Int direction : {-1, 1}) {
    Ints neighbour = at;
    neighbour[static_cast<std::size_t>(*first)] += direction * *second;
    put(given[direction < 0 ? 3 : 4], ir::intType, constant(rankAt(grid, neighbour).value_or(abi_->noRank)),
        ByRank);
  }
}

void Process::createDimensions(const Call& call) {
  constexpr Int mostNodes = 4096;
  constexpr Int mostAxes = 8;
  const Term array = call.arguments[2];
  Int nodes = known(call, call.arguments[0]).value_or(0);
  const Int axes = known(call, call.arguments[1]).value_or(0);
  if (nodes < 1 || nodes > mostNodes || axes < 1 || axes > mostAxes) return blur(call);
  Ints open;
  Int fixed = 1;
  for (Int axis = 0; axis < axes; ++axis) {
    const std::optional<Int> length = known(call, intAt(array, axis));
    if (!length) return blur(call);
    if (*length == 0) open.push_back(axis);
    fixed *= std::max<Int>(*length, 1);
  }
  if (nodes % fixed != 0 || (open.empty() && nodes != fixed))
    return reject(call, formatv("{0} cannot spread {1} ranks over fixed dimensions of {2}", call.name(),
                                toString(nodes), toString(fixed)));
  // The largest prime factor goes to the shortest axis, which keeps the axes close.
  Ints lengths(open.size(), 1);
  Ints primes;
  nodes /= fixed;
  for (Int prime = 2; nodes > 1; ++prime)
    for (; nodes % prime == 0; nodes /= prime) primes.push_back(prime);
  for (const Int prime : llvm::reverse(primes)) *llvm::min_element(lengths) *= prime;
  llvm::sort(lengths, std::greater());
  for (const auto [axis, length] : llvm::zip(open, lengths))
    put(array + axis * ir::intType.size, ir::intType, constant(length));
}

} // namespace parcheck::checks::mpi
