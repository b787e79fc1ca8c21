// Is the launch one that a device accepts? And where none is in view, which one is the kernel written for?
#include "checks/launch.h"

#include "checks/concurrency.h"
#include "checks/witness.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <set>

namespace parcheck::checks {

using namespace model;

namespace {

constexpr Int maxThreadsPerBlock = 1024;
constexpr std::array<Int, 3> maxBlock{1024, 1024, 64};
constexpr std::array<Int, 3> maxGrid{(Int{1} << 31) - 1, 65535, 65535};
constexpr Int defaultSharedBytes = Int{48} * 1024;
constexpr std::size_t divisionsSearched = 64;

/// The most shared memory that a block can ask for.
Int maxSharedBytes(unsigned architecture) {
  switch (architecture) {
  case 70: return Int{96} * 1024;
  case 75: return Int{64} * 1024;
  case 80:
  case 87: return Int{163} * 1024;
  case 86:
  case 89:
  case 120: return Int{99} * 1024;
  default: return architecture != 0 && architecture < 70 ? defaultSharedBytes : Int{227} * 1024;
  }
}

Term volume(const std::array<Term, 3>& sizes) { return sizes[0] * sizes[1] * sizes[2]; }

Site placeOf(const RegionCheck& check) {
  return check.region.launch->site ? check.region.launch->site : check.region.site;
}

/// Whether the host launches only if some value that it has asked for is at least this.
bool wasCompared(const RegionCheck& check, Int amount) {
  return llvm::any_of(conjuncts(check.region.context), [&](Term condition) {
    return condition.is(Kind::Ge) && condition[0]->args.size() == 1 &&
           constantPart(condition[0]) <= -amount && amount > 0;
  });
}

std::string constantFault(const RegionCheck& check) {
  const Launch& launch = *check.region.launch;
  if (const auto threads = volume(launch.block).constant(); threads > maxThreadsPerBlock)
    return words("a block of {0} threads is over the limit of {1}", toString(*threads),
                 toString(maxThreadsPerBlock));
  for (int axis = 0; axis < 3; ++axis)
    for (const auto& [name, size, limit] : {std::tuple("blockDim", launch.block[axis], maxBlock[axis]),
                                            std::tuple("gridDim", launch.grid[axis], maxGrid[axis])})
      if (const auto value = size.constant(); value && (*value < 1 || *value > limit))
        return words("{0}.{1} is {2}, and must be from 1 to {3}", name, "xyz"[axis], toString(*value),
                     toString(limit));
  for (const Rendezvous& point : check.region.rendezvous)
    if (point.fork == launch.gridScope && launch.site && launch.site.text().empty() &&
        !point.guard.has(Input | Data))
      return words(
          "the kernel waits for the whole grid at line {0}, which takes 'cudaLaunchCooperativeKernel'",
          point.site.location().line);
  const Int limit = check.run.raisesSharedLimit || !check.run.root->isMain()
                        ? maxSharedBytes(check.options.gpuArch)
                        : defaultSharedBytes;
  if (const Int bytes =
          launch.staticSharedBytes + (launch.sharedBytes ? launch.sharedBytes.constant().value_or(0) : 0);
      bytes > limit &&
      !wasCompared(check, launch.sharedBytes ? launch.sharedBytes.constant().value_or(0) : 0))
    return words("a block needs {0} bytes of shared memory, which is over the limit of {1}", toString(bytes),
                 toString(limit));
  return {};
}

/// A block that grows with the problem, while the grid does not, is too large sooner or later.
void checkGrowingBlock(RegionCheck& check) {
  const Launch& launch = *check.region.launch;
  const Term threads = volume(launch.askedBlock);
  if (threads.constant() || !volume(launch.askedGrid).constant() || threads.has(Approximate)) return;
  bool divided = false;
  visit(threads, [&](Term part) { return divided |= part.is(Kind::Div), !divided; });
  const bool isLength = volume(launch.askedGrid).isTrue() && llvm::is_contained(launch.arguments, threads) &&
                        threads.is(Role::Input);
  const Question question{{gt(threads, threads.of(maxThreadsPerBlock))}};
  const solve::Solution solution = divided || isLength ? check.ask(question) : solve::Solution{};
  if (!solution.possible()) return;
  const solve::Valuation values = check.smallest(question, {}, solution.values);
  Finding& finding =
      check.report("invalid-launch", Severity::Warning, launch.site,
                   "the block grows with the size of the problem, and may not have more than 1024 threads");
  finding.related.push_back(
      {launch.site.location(), recordInputs(check, finding, question, values) + "a block has " +
                                   counted(values(threads), "thread") +
                                   (divided ? "; the grid comes first, and then the block" : "")});
  finding.witness.launch->block[0] = narrow(values(launch.askedBlock[0]));
}

/// By how many threads' shares a loop moves the offset on: a block that is smaller than its tile walks it so.
std::optional<Int> loopStep(Term offset, Term perThread) {
  for (const Term counter : leaves(offset)) {
    const Term step = counter.is(Role::Counter) ? cofactor(offset, counter) : offset.of(0);
    if (const Int shares = scaleOf(step) / scaleOf(perThread); shares > 1 && step == perThread * shares)
      return shares;
  }
  return std::nullopt;
}

/// A kernel that numbers groups of threads across the grid, such as warps, needs whole groups in each block.
void assumeWholeWarps(RegionCheck& check) {
  const Launch& launch = *check.region.launch;
  TermList places;
  for (const Access& access : check.region.accesses) places.append({access.offset, access.guard});
  Int group = 1;
  visit(places, [&](Term part) {
    const Int size = part.is(Kind::Div) || part.is(Kind::Mod) ? part[1].constant().value_or(0) : 0;
    if (size > 0 && 32 % size == 0 && (part[0] == launch.threadIndex[0] || part[0] == launch.block[0]))
      group = std::max(group, size);
    return part.has(Instance | Input) && part->sort != Sort::Real;
  });
  if (group < 4) return;
  check.addFact(eq(mod(launch.block[0], launch.block[0].of(group)), 0));
  check.assume(Convention::LaunchFits, words("blockDim.x is a multiple of {0}", toString(group)));
}

/// A device faults on a vector that is not aligned, so rows that are read as vectors hold whole ones.
void assumeWholeVectors(RegionCheck& check) {
  constexpr Int smallestVector = 8;
  for (const Access* access : distinctAccesses(check.region)) {
    const Int width = access->size.constant().value_or(0);
    if (width < smallestVector || (width & (width - 1)) != 0 || !isGlobal(check, *access)) continue;
    for (const Term length : check.inputs(access->offset)) {
      const Term rows = cofactor(access->offset, length);
      const Int count = width / gcd(width, scaleOf(rows));
      if (count == 1 || !check.varies(rows) || isLaunchSize(check, length) ||
          llvm::none_of(monomials(rows), [&](const Monomial& row) {
            return llvm::all_of(check.inputs(row.part),
                                [&](Term other) { return isLaunchSize(check, other); });
          }))
        continue;
      check.addFact(eq(mod(length, length.of(count)), 0));
      check.assume(Convention::WholeVectors,
                   words("'{0}' is a multiple of {1}, so that each row of vectors is aligned",
                         check.nameOf(length), toString(count)));
    }
  }
}

/// The block that a kernel's constants imply: the factor of blockIdx, and the rows of its shared arrays.
void inferBlock(RegionCheck& check) {
  const Launch& launch = *check.region.launch;
  for (int axis = 0; axis < 3; ++axis) {
    const Term thread = launch.threadIndex[axis];
    const Term asked = launch.askedBlock[axis];
    if (thread.constant() || launch.block[axis].constant() ||
        (asked && !asked.is(Kind::Symbol) && !asked.is(Kind::Apply)))
      continue;
    Int size = maxBlock[axis] + 1;
    if (axis == 0) assumeWholeWarps(check);
    for (const Access& access : check.region.accesses) {
      if (!access.object) continue;
      for (const GlobalId& id : globalIds(launch, access.offset))
        for (Int ratio = maxBlock[axis];
             ratio > 1 && id.thread == thread && !mentions(id.perBlock, launch.block[axis]); --ratio)
          if (stride(id.perBlock) + constantPart(id.perBlock) ==
                  (stride(id.perThread) + constantPart(id.perThread)) * ratio &&
              id.perBlock == id.perThread * ratio)
            size = std::min({size, ratio, loopStep(access.offset, id.perThread).value_or(ratio)});
      const Object* array = check.run.find(access.object);
      const auto step = cofactor(access.offset, thread).constant();
      if (!array || array->space != ir::Space::Shared || !array->extent || !array->extent.constant() ||
          step <= 0 || constantPart(access.offset) != 0 || mentions(access.guard, thread))
        continue;
      // A row ends where the next larger step, or the array, does. Padding of one is for the banks.
      Int row = *array->extent.constant();
      for (const Monomial& other : monomials(access.offset))
        if (other.coefficient > *step) row = std::min(row, other.coefficient);
      const bool plain = llvm::all_of(monomials(access.offset),
                                      [](const Monomial& other) { return other.part.is(Role::Instance); });
      if (plain) size = std::min(size, row / *step > 8 ? row / *step / 2 * 2 : row / *step);
    }
    if (size > maxBlock[axis] || size < 2) continue;
    check.addFact(eq(launch.block[axis], size));
    check.assume(Convention::LaunchFits,
                 words("blockDim.{0} is {1}, as the kernel's constants imply", "xyz"[axis], toString(size)));
  }
}

} // namespace

bool checkLaunch(RegionCheck& check) {
  const Launch& launch = *check.region.launch;
  if (const std::string fault = constantFault(check); !fault.empty() && check.wants("invalid-launch")) {
    Finding& finding =
        check.report("invalid-launch", Severity::Error, placeOf(check), "this launch fails: " + fault);
    recordInputs(check, finding, {}, {});
    if (volume(launch.block).constant() > maxThreadsPerBlock &&
        volume(launch.grid).constant().value_or(unbounded) <= maxThreadsPerBlock &&
        !volume(launch.grid).isTrue())
      finding.related.push_back(
          {finding.location, "the grid comes first, and then the block; they may be swapped"});
    return false;
  }
  if (launch.site) checkGrowingBlock(check);
  for (int axis = 0; axis < 3; ++axis)
    for (const auto& [seen, asked] : {std::pair(launch.grid[axis], launch.askedGrid[axis]),
                                      std::pair(launch.block[axis], launch.askedBlock[axis])})
      if (asked && !seen.constant()) check.addFact(eq(seen, asked));
  if (!volume(launch.block).constant() || !volume(launch.grid).constant())
    check.assume(Convention::LaunchFits,
                 "the sizes of the grid and the block that are out of view are within the device's limits");
  if (!launch.unusedAxes.empty())
    check.assume(Convention::UnusedAxes, "the launch has only the dimensions that the kernel reads");
  inferBlock(check);
  assumeWholeVectors(check);
  return true;
}

const Division* gridDivision(const Run& run, const Launch& launch, int axis) {
  const Term size = launch.askedGrid[axis];
  if (!size || !launch.site) return nullptr;
  const auto before =
      llvm::ArrayRef(run.divisions).take_front(launch.divisionsBefore).take_back(divisionsSearched);
  const auto isBlockMultiple = [&](Term divisor) {
    return !divisor.constant() || llvm::any_of(launch.block, [&](Term threads) {
      return threads.constant() > 1 && *divisor.constant() % *threads.constant() == 0;
    });
  };
  for (const Division& division : llvm::reverse(before)) {
    if (!isBlockMultiple(division.divisor)) continue;
    if (size.constant() ? size == division.result || size == division.result + 1
                        : !division.result.constant() &&
                              llvm::all_of(monomials(division.result),
                                           [&](const Monomial& part) { return mentions(size, part.part); }))
      return &division;
  }
  return nullptr;
}

Term itemsOf(const Division& division) {
  // A length has `divisor - 1` added to round it up, or 1 taken off before 1 is added to the quotient.
  const Term rounded = unwrap(division.dividend, 32) - division.divisor + 1;
  const bool roundsUp =
      division.divisor.constant()
          ? 2 * constantPart(unwrap(division.dividend, 32)) >= *division.divisor.constant() &&
                !division.dividend.constant()
          : monomials(rounded).size() < monomials(unwrap(division.dividend, 32)).size();
  const Term items = roundsUp ? rounded : unwrap(division.dividend, 32);
  return constantPart(items) < 0 ? items - constantPart(items) : items;
}

bool isRoundSize(const Run& run, const Launch& launch) {
  for (int axis = 0; axis < 3; ++axis) {
    const Division* division = gridDivision(run, launch, axis);
    if (!launch.grid[axis].constant()) return false;
    if (!division || !division->dividend.constant() || !division->divisor.constant()) continue;
    if (const Int rest = *division->dividend.constant() % *division->divisor.constant();
        rest != 0 && rest != *division->divisor.constant() - 1)
      return false;
  }
  return true;
}

std::vector<GlobalId> globalIds(const Launch& launch, Term offset) {
  std::vector<GlobalId> found;
  visit(offset, [&](Term sum) {
    for (int axis = 0; axis < 3 && sum.is(Kind::Sum); ++axis) {
      const Term perBlock =
          launch.blockIndex[axis].constant() ? sum.of(0) : cofactor(sum, launch.blockIndex[axis]);
      if (perBlock.isFalse() || llvm::any_of(found, [&](const GlobalId& id) { return id.axis == axis; }))
        continue;
      for (const int other : {axis, (axis + 1) % 3, (axis + 2) % 3}) {
        const Term thread = launch.threadIndex[other];
        const Term perThread = thread.constant() ? sum.of(0) : cofactor(sum, thread);
        if (perThread.isFalse()) continue;
        // A block's share is its threads' shares, times a constant or the block's size.
        const Term shares = launch.block[other].constant() || !mentions(perBlock, launch.block[other])
                                ? perThread
                                : perThread * launch.block[other];
        const Int unit = scaleOf(shares);
        if (perBlock * unit != shares * scaleOf(perBlock)) continue;
        found.push_back({axis, thread, perBlock, perThread});
        break;
      }
    }
    // A remainder, or an index that is loaded, does not grow with the id.
    return sum.has(Instance) && !sum.is(Kind::Mod) && !sum.is(Kind::Apply) && !sum.is(Kind::Ite);
  });
  return found;
}

bool hasConstantBlock(const Launch& launch) { return volume(launch.block).constant().has_value(); }

void assumeBufferCovers(RegionCheck& check, const Access& access) {
  check.assume(Convention::BufferCovers,
               "'" + bufferName(check, access) + "' covers the range that the launch and the guards allow");
}

bool isGlobal(const RegionCheck& check, const Access& access) {
  const Object* owner = access.object ? check.run.owner(access.object) : nullptr;
  return access.object && !access.object.is(Meaning::Pure) &&
         (!owner || !check.region.launch->gridScope->contains(owner->scope));
}

std::vector<const Access*> distinctAccesses(const Region& region) {
  std::vector<const Access*> accesses;
  std::set<std::array<std::uint32_t, 4>> seen;
  for (const bool writes : {true, false})
    for (const Access& access : region.accesses)
      if (access.writes() == writes && access.object && !access.vague &&
          seen.insert({access.object->id, access.offset->id, access.size->id, access.guard->id}).second)
        accesses.push_back(&access);
  return accesses;
}

std::string shapeOf(const LaunchShape& shape) {
  const auto sizes = [](const std::array<std::int64_t, 3>& axes, const char* noun) {
    if (axes[1] == 1 && axes[2] == 1) return counted(axes[0], noun);
    return words("{0}x{1}{2} {3}s", axes[0], axes[1], axes[2] == 1 ? "" : words("x{0}", axes[2]), noun);
  };
  return sizes(shape.grid, "block") + " of " + sizes(shape.block, "thread");
}

std::string shapeOf(const RegionCheck& check, const LaunchShape& shape) {
  const Launch& launch = *check.region.launch;
  if (launch.dimensions == 0) return shapeOf(shape);
  const auto sizes = [&](const std::array<std::int64_t, 3>& axes, const char* noun) {
    std::string outer;
    for (unsigned axis = launch.dimensions - 1; axis > 0; --axis) outer += words("{0}x", axes[axis]);
    return outer.empty() ? counted(axes[0], noun) : words("{0}{1} {2}s", outer, axes[0], noun);
  };
  return launch.grouped ? sizes(shape.grid, "work-group") + " of " + sizes(shape.block, "work-item")
                        : sizes(shape.grid, "work-item");
}

} // namespace parcheck::checks
