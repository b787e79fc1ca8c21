// A kernel launch, as a fork of blocks that each fork threads.
#include "exec/executor.h"

#include <llvm/ADT/STLExtras.h>

namespace parcheck::exec {

using namespace model;

namespace {

constexpr std::array<Int, 3> largestGrid{(Int{1} << 31) - 1, 65535, 65535};
constexpr std::array<Int, 3> largestBlock{1024, 1024, 64};
constexpr std::array axisNames{".x", ".y", ".z"};

/// Whether the host's code says nothing of a size.
bool isArbitrary(Term size) { return !size || size.is(Kind::Symbol) || size.is(Kind::Apply); }

bool readsBlockIndex(const ir::Routine& kernel, int axis) {
  bool reads = false;
  ir::walk(kernel.function->body, [&](const Node& node) {
    reads |= node.op == ir::Op::Query && node.value == static_cast<int>(ir::Query::BlockIndex) + axis;
  });
  return reads;
}

} // namespace

void Executor::launch(const Node& node) {
  const bool sycl = node.value != 0;
  Launch launch = sycl ? rangeLaunch(node) : Launch{.site = site(node), .host = frame().routine};
  if (!sycl) {
    for (const auto& [kid, sizes] : {std::pair(0, &launch.askedGrid), std::pair(1, &launch.askedBlock)}) {
      const Term address = eval(node.kids[kid]);
      for (int axis = 0; axis < 3; ++axis) (*sizes)[axis] = read(address + 4 * Int{axis}, ir::unsignedType);
    }
    launch.sharedBytes = unwrap(eval(node.kids[2]), 64);
  }
  const Node& call = node.kids[3];
  Term pointer;
  const ir::Routine* kernel = callee(call, &pointer);
  const auto kernels = kernel ? std::vector<Classes::Choice>{{.routine = kernel}} : functionsAt(pointer);
  const TermList arguments = evalAll(llvm::ArrayRef(call.kids).slice(1, sycl ? 1 : call.kids.size() - 1));
  if (state_.dead()) return;
  if (kernels.size() != 1) ++blindLaunches_;
  // Past so many executions, the launching function is checked once for any arguments instead.
  const bool enough =
      kernel && launch.host != run_.root && llvm::count_if(run_.regions, [&](const Region& region) {
                                              return region.launch && region.launch->site.node == &node;
                                            }) >= maxContexts;
  if (!kernels.empty() && !open_.region && hostSteps_ <= maxHostSteps && !enough)
    return runKernels(call, kernels, arguments, launch);
  gap(node, "a kernel launched from inside a region is checked only on its own");
  run_.launchesBlindly |= kernels.empty() && !sycl;
  for (const Classes::Choice& choice : kernels) run_.skipped.insert(enough ? launch.host : choice.routine);
  llvm::DenseSet<Term> done;
  for (const Term argument : arguments)
    if (argument->sort == Sort::Pointer) clobber(argument, done);
}

void Executor::runKernels(const Node& node, llvm::ArrayRef<Classes::Choice> kernels,
                          const TermList& arguments, const Launch& launch) {
  const auto first = [&] {
    return runKernel(node, *kernels.front().routine, arguments, launch), constant(0);
  };
  if (!kernels.front().condition) return static_cast<void>(first());
  branch(kernels.front().condition, first, [&] {
    if (kernels.size() > 1) runKernels(node, kernels.drop_front(), arguments, launch);
    return constant(0);
  });
}

void Executor::runKernelAlone(const ir::Routine& kernel, const TermList& arguments) {
  if (kernel.function->sycl) return;
  Launch launch;
  for (int axis = 0; axis < 3; ++axis) {
    if (options_.grid) launch.askedGrid[axis] = constant((*options_.grid)[axis]);
    if (options_.block) launch.askedBlock[axis] = constant((*options_.block)[axis]);
  }
  runKernel(kernel.function->body, kernel, arguments, launch);
}

void Executor::runKernel(const Node& node, const ir::Routine& kernel, const TermList& arguments,
                         Launch launch) {
  // The kernel sees only launches that the device accepts, so a size that is not constant gets that range.
  const auto seen = [&](Term asked, const std::string& name, Int largest, bool open) {
    if (asked && asked.constant()) return asked;
    return terms_.symbol(name, Role::Input,
                         {1, asked ? std::clamp<Int>(asked->range.high, 1, largest) : largest}, Sort::Integer,
                         open);
  };
  for (int axis = 0; axis < 3; ++axis) {
    const int limit = launch.dimensions != 0 ? 0 : axis; // SYCL treats all its dimensions alike.
    launch.grid[axis] =
        seen(launch.askedGrid[axis], std::string("gridDim") + axisNames[axis], largestGrid[limit], true);
    launch.block[axis] =
        seen(launch.askedBlock[axis], std::string("blockDim") + axisNames[axis], largestBlock[limit], false);
  }
  if (!launch.warpWidth) launch.warpWidth = constant(32);
  launch.arguments = arguments;
  launch.divisionsBefore = run_.divisions.size();

  inRegion({kernel.unit, &kernel.function->body}, kernel, [&] {
    Launch& made = open_.region->launch.emplace(launch);
    const auto fork = [&](ScopeKind kind, const char* name, const std::array<Term, 3>& sizes,
                          std::array<Term, 3>& ids) {
      Scope& scope = enter(kind, node);
      for (int axis = 0; axis < 3; ++axis) {
        const Int last = sizes[axis]->range.high - 1;
        // An axis that the kernel reads keeps its id, so that a launch which lacks it can be seen to.
        const bool lacking = kind == ScopeKind::Grid && axis > 0 && made.site && made.dimensions == 0 &&
                             made.block[axis].isTrue() && readsBlockIndex(kernel, axis);
        ids[axis] = last <= 0 && !lacking ? constant(0)
                                          : terms_.symbol(std::string(name) + axisNames[axis], Role::Instance,
                                                          {0, last}, Sort::Integer, sizes[axis].has(Open));
        scope.ids.push_back(ids[axis]);
        if (!sizes[axis].constant()) state_.given &= lt(ids[axis], sizes[axis]);
      }
      return &scope;
    };
    made.gridScope = fork(ScopeKind::Grid, "blockIdx", made.grid, made.blockIndex);
    made.blockScope = fork(ScopeKind::Block, "threadIdx", made.block, made.threadIndex);
    const Clocks outer = clocks();
    const Term zero = constant(0);
    setClocks({zero, zero, zero, zero, zero});
    activate(node, kernel, made.dimensions != 0 ? enterWorkItem(node, arguments.front()) : arguments);
    leave();
    publish(made.gridScope);
    leave();
    setClocks(outer);
    for (const auto& entry : open_.variables) memory_.erase(state_, entry.second);

    for (int index = 0; index < 6; ++index) {
      const int axis = index % 3;
      const bool ofBlock = index < 3;
      const Term size = (ofBlock ? made.block : made.grid)[axis];
      if (open_.axesRead[index] || size.constant() ||
          !isArbitrary((ofBlock ? made.askedBlock : made.askedGrid)[axis]))
        continue;
      made.unusedAxes.emplace_back(size, (ofBlock ? made.threadIndex : made.blockIndex)[axis]);
    }
  });
}

void Executor::awaitDevice() {
  awaited_ = run_.regions.size();
  arriving_.reset();
}

Term Executor::launchQuery(ir::Query query) {
  const auto index = static_cast<std::size_t>(query);
  if (!open_.region || !open_.region->launch) return memory_.unknown(ir::unsignedType);
  const Launch& launch = *open_.region->launch;
  if (index < open_.axesRead.size()) open_.axesRead[index] = true;
  const std::array groups{&launch.threadIndex, &launch.blockIndex, &launch.block, &launch.grid};
  return (*groups[index / 3])[index % 3];
}

} // namespace parcheck::exec
