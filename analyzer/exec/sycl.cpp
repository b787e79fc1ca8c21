// What a SYCL launch adds to a grid of blocks: its ranges, and the accessors of its command group.
#include "exec/executor.h"

#include <llvm/ADT/STLExtras.h>

namespace parcheck::exec {

using namespace model;

void Executor::require(const Node& node) {
  const Node& clause = node.kids.front();
  const TermList parts = evalAll(clause.kids);
  if (objectOf(parts[0]))
    mapped_.push_back({site(clause), parts[0], unwrap(parts[1], 64), !parts[2].isFalse()});
}

Launch Executor::rangeLaunch(const Node& node) {
  // A command group is a lambda, which says little without the function around it.
  const auto host = llvm::find_if(llvm::reverse(frames_), [](const Frame& frame) {
    return frame.routine->function->name != "operator()";
  });
  Launch launch{.site = site(node),
                .warpWidth = eval(node.kids[2]),
                .host = (host == frames_.rend() ? frame() : *host).routine,
                .dimensions = static_cast<unsigned>(node.value),
                .grouped = eval(node.kids[1]).isTrue()};
  const Term geometry = eval(node.kids[0]);
  for (int axis = 0; axis < 3; ++axis) {
    const auto size = [&](ir::Geometry row) {
      return unwrap(read(geometry + 8 * (3 * static_cast<Int>(row) + axis), ir::sizeType), 64);
    };
    const Term global = launch.global[axis] = size(ir::Geometry::Global);
    const Term local = launch.askedBlock[axis] = size(ir::Geometry::Local);
    launch.offset[axis] = size(ir::Geometry::Offset);
    const bool divides = !local.constant() && cofactor(global, local) * local == global;
    launch.askedGrid[axis] = divides           ? cofactor(global, local)
                             : local.isFalse() ? global
                                               : div(global, local);
  }
  return launch;
}

TermList Executor::enterWorkItem(const Node& call, Term functionObject) {
  Launch& launch = *open_.region->launch;
  open_.axesRead.fill(true);
  for (int axis = 0; axis < 3; ++axis) {
    if (launch.global[axis].constant()) continue;
    // A plain range does what a guard does in a grid. Barriers must not see it as one.
    const Term inside =
        lt(launch.blockIndex[axis] * launch.block[axis] + launch.threadIndex[axis], launch.global[axis]);
    (launch.grouped ? state_.given : state_.path) &= inside;
  }
  for (const Mapping& accessor : mapped_) {
    if (accessor.clause.node->kids.size() <= 2) continue;
    const Object* object = run_.find(objectOf(accessor.address));
    if (object && object->space == ir::Space::Shared)
      makeGroupLocal(objectOf(accessor.address));
    else
      open_.region->mappings.push_back(accessor);
  }
  TermList arguments{functionObject};
  arguments.append(evalAll(llvm::ArrayRef(call.kids).drop_front(2)));
  return arguments;
}

void Executor::makeGroupLocal(Term object) {
  const Scope* grid = run_.objectOf[object]->scope = open_.region->launch->gridScope;
  memory_.edit(state_, object).version =
      terms_.apply(terms_.newFunction({.name = "v", .meaning = Meaning::Approximate}), grid->ids);
}

Term Executor::rangeQuery(ir::Query query) {
  if (!open_.region || !open_.region->launch || open_.region->launch->dimensions == 0)
    return memory_.unknown(ir::sizeType);
  Launch& launch = *open_.region->launch;
  const int index = static_cast<int>(query) - static_cast<int>(ir::Query::GlobalSize);
  launch.usesSubGroups |= query == ir::Query::SubGroupSize;
  return query == ir::Query::SubGroupSize ? launch.warpWidth
                                          : (index < 3 ? launch.global : launch.offset)[index % 3];
}

} // namespace parcheck::exec
