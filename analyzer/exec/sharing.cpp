// Data-sharing and map clauses: the copies that they make, and what becomes of the originals.
#include "exec/executor.h"

#include <llvm/ADT/STLExtras.h>

namespace parcheck::exec {

using namespace model;
using ir::ClauseKind;
using ir::Construct;

namespace {

bool isMap(ClauseKind kind) { return kind >= ClauseKind::MapTo && kind <= ClauseKind::MapAlloc; }

Term objectOf(Term address) {
  const auto places = targets(address);
  return places.size() == 1 ? places.front().object : Term();
}

} // namespace

std::vector<Executor::PrivateCopy> Executor::privatize(const Node& directive,
                                                       llvm::function_ref<Scope&()> open) {
  // Copies get their first values where the construct is met, and then belong to it.
  const std::size_t firstObject = run_.objects.size();
  std::vector<PrivateCopy> copies;
  for (const Node& clause : llvm::drop_end(directive.kids)) {
    if (clause.as<ClauseKind>() > ClauseKind::Reduction) continue;
    PrivateCopy made{&clause, eval(clause.kids[0])};
    const bool outer = std::exchange(implicit_, true);
    eval(clause.kids[3]);
    implicit_ = outer;
    made.copy = objectOf(eval(clause.kids[1]));
    if (!made.copy || !run_.find(made.copy)) continue;
    if (clause.as<ClauseKind>() == ClauseKind::Linear) {
      made.start = read(made.original, clause.type);
      made.step = eval(clause.kids[4]);
      open_.linear.push_back(made);
    }
    copies.push_back(made);
  }
  const std::size_t lastObject = run_.objects.size();
  const Scope& scope = open();
  for (std::size_t index = firstObject; index < lastObject; ++index)
    if (Object& object = run_.objects[index]; object.serial != 0 && object.scope) {
      object.scope = &scope;
      object.directive = site(directive);
    }
  for (const PrivateCopy& made : copies) {
    run_.objectOf[made.copy]->clause = site(*made.clause);
    const auto kind = made.clause->as<ClauseKind>();
    Contents& contents = memory_.edit(state_, made.copy);
    if (kind == ClauseKind::Reduction) contents.version = memory_.newVersion();
    if (kind == ClauseKind::Reduction && made.clause->type.kind != ir::TypeKind::Record)
      write(made.copy, made.clause->type, constant(0));
    else if ((kind == ClauseKind::Private || kind == ClauseKind::LastPrivate) && contents.cells.empty() &&
             made.clause->kids[3].kids.size() == 1)
      contents.blank = memory_.unknown(made.clause->type, Role::Uninitialized, made.clause->text);
  }
  for (PrivateCopy& made : copies) made.journal = memory_.journal().size();
  return copies;
}

void Executor::deprivatize(const Node& directive, llvm::ArrayRef<PrivateCopy> copies) {
  if (copies.empty()) return;
  llvm::erase_if(open_.linear, [&](const PrivateCopy& linear) {
    return run_.find(linear.copy)->directive.node == &directive;
  });
  llvm::DenseSet<Term> written;
  for (const Slot& slot : llvm::drop_begin(memory_.journal(), copies.front().journal))
    written.insert(slot.object);
  const bool outer = std::exchange(implicit_, true);
  for (const PrivateCopy& made : copies) {
    const auto kind = made.clause->as<ClauseKind>();
    const Term original = objectOf(made.original);
    if (kind == ClauseKind::LastPrivate || made.clause->kids.size() > 4) {
      const Term bytes = eval(made.clause->kids[2]);
      // Tasks add to a reduction under the runtime's own exclusion.
      if (directive.as<Construct>() != Construct::Task)
        record(*made.clause, made.original, bytes,
               {.mode = kind == ClauseKind::Reduction ? Mode::Update : Mode::Write});
      overwrite(made.original, bytes);
    } else if (kind != ClauseKind::Counter && original && run_.find(original) &&
               written.contains(made.copy) && made.original == original &&
               directive.as<Construct>() != Construct::Task) {
      memory_.edit(state_, original).loss = Loss{run_.regions.size() - 1, site(*made.clause), made.copy};
    }
  }
  implicit_ = outer;
}

void Executor::target(const Node& node) {
  const std::size_t outer = mapped_.size();
  moveData(node);
  Region& region = *open_.region;
  const std::size_t firstAccess = region.accesses.size();
  for (const auto [index, mapping] : llvm::enumerate(mapped_)) {
    region.mappings.push_back(mapping);
    region.mappings.back().inherited = index < outer;
  }
  const auto copies = privatize(node, [&]() -> Scope& { return enter(ScopeKind::Target, node); });
  // The device's copy of a scalar is one variable for all the threads there.
  for (const PrivateCopy& made : copies) run_.objectOf[made.copy]->directive = {};
  structured(node.kids.back());
  leave();
  deprivatize(node, copies);
  for (const Access& access : llvm::drop_begin(region.accesses, firstAccess))
    for (Mapping& mapping : mapped_)
      if (access.writes() && objectOf(mapping.address) == objectOf(access.offset))
        mapping.filled = mapping.changed = true;
  unmap(outer);
}

void Executor::moveData(const Node& node) {
  const auto construct = node.as<Construct>();
  const std::size_t outer = mapped_.size();
  for (const Node& clause : llvm::drop_end(node.kids)) {
    const auto kind = clause.as<ClauseKind>();
    if (!isMap(kind)) continue;
    const Term address = eval(clause.kids[0]);
    const Term object = objectOf(address);
    const bool in = kind == ClauseKind::MapTo || kind == ClauseKind::MapToFrom;
    const auto present =
        llvm::find_if(mapped_, [&](const Mapping& mapping) { return objectOf(mapping.address) == object; });
    if (construct == Construct::TargetUpdate || construct == Construct::ExitData) {
      if (present == mapped_.end()) continue;
      present->filled |= in;
      if (kind == ClauseKind::MapFrom) present->changed = false;
      if (construct == Construct::ExitData) present->bytes = {};
    } else if (object && present >= mapped_.begin() + static_cast<std::ptrdiff_t>(outer)) {
      mapped_.push_back({site(clause), address, unwrap(eval(clause.kids[1]), 64), in});
    }
  }
  llvm::erase_if(mapped_, [](const Mapping& mapping) { return !mapping.bytes; });
  if (construct != Construct::TargetData) return;
  eval(node.kids.back());
  unmap(outer);
}

void Executor::unmap(std::size_t keep) {
  for (; mapped_.size() > keep; mapped_.pop_back()) {
    const Mapping& mapping = mapped_.back();
    const auto kind = mapping.clause.node->as<ClauseKind>();
    const Term object = objectOf(mapping.address);
    if (mapping.changed && (kind == ClauseKind::MapTo || kind == ClauseKind::MapAlloc) && run_.find(object))
      memory_.edit(state_, object).loss = Loss{run_.regions.size() - 1, mapping.clause, object};
  }
}

} // namespace parcheck::exec
