// Data-sharing clauses: the copies that they make, and what becomes of the originals.
#include "exec/executor.h"

#include <llvm/ADT/STLExtras.h>

namespace parcheck::exec {

using namespace model;
using ir::ClauseKind;
using ir::Construct;

std::vector<Executor::PrivateCopy> Executor::privatize(const Node& directive,
                                                       llvm::function_ref<Scope&()> open) {
  // Copies get their first values where the construct is met, and then belong to it.
  const std::size_t firstObject = run_.objects.size();
  std::vector<PrivateCopy> copies;
  // So do those of a construct that is deferred as a whole, whose own task is open already.
  Scope* const task = scope_->kind == ScopeKind::Task && scope_->site.samePlace(site(directive)) &&
                              scope_->site.node != &directive
                          ? scope_
                          : nullptr;
  const Clocks own = clocks();
  if (task) {
    leave();
    setClocks(task->entry);
  }
  for (const Node& clause : llvm::drop_end(directive.kids)) {
    if (clause.as<ClauseKind>() > ClauseKind::Reduction) continue;
    PrivateCopy made{&clause, eval(clause.kids[0])};
    const bool outer = std::exchange(implicit_, true);
    const Term section = eval(clause.kids[3]);
    // A section behind a second pointer is no part of the variable that is copied.
    if (clause.kids[3].text == "section" &&
        llvm::none_of(leaves(section), [](Term leaf) { return leaf->sort == Sort::Pointer; }))
      made.section = section;
    implicit_ = outer;
    made.copy = objectOf(eval(clause.kids[1]));
    if (!made.copy || !run_.find(made.copy)) continue;
    if (clause.as<ClauseKind>() == ClauseKind::Linear) {
      made.start = read(made.original, clause.type);
      made.step = eval(clause.kids[4]);
      open_.linear.push_back(made);
    }
    if (clause.as<ClauseKind>() == ClauseKind::Reduction && objectOf(made.original) &&
        isUntouched(state_, objectOf(made.original)) && !innermostFork())
      hazard(Hazard::Kind::UninitializedSum, site(clause), run_.find(objectOf(made.original))->site,
             terms_.truth(true));
    copies.push_back(made);
  }
  if (task) {
    scope_ = task;
    setClocks(own);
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
    if (made.section) {
      run_.objectOf[made.copy]->sectionStart = made.section;
      run_.objectOf[made.copy]->sectionBytes = unwrap(eval(made.clause->kids[2]), 64);
    }
    const auto kind = made.clause->as<ClauseKind>();
    Contents& contents = memory_.edit(state_, made.copy);
    if (kind == ClauseKind::Reduction) contents.version = memory_.newVersion();
    if (kind == ClauseKind::Reduction && made.clause->type.kind != ir::TypeKind::Record)
      write(made.copy, made.clause->type, memory_.unknown(made.clause->type, Role::Partial));
    else if ((kind == ClauseKind::Private || kind == ClauseKind::LastPrivate) && contents.cells.empty() &&
             made.clause->kids[3].kids.size() == 1)
      contents.blank = memory_.unknown(made.clause->type, Role::Uninitialized, made.clause->text);
  }
  for (PrivateCopy& made : copies) made.journal = memory_.journal().size();
  return copies;
}

void Executor::copyIn(const Node& clause) {
  const Term copy = eval(clause.kids[0]);
  overwrite(copy, eval(clause.kids[1]));
  // Each thread's pointer then leads to what the primary thread's does.
  for (const auto& [key, variable] : open_.variables)
    if (const Term primary = globals_.lookup(key); primary && variable == copy)
      for (const Cell& cell : Contents(memory_.contents(state_, primary)).cells)
        if (cell.type == ir::pointerType && run_.find(primary)->extent.constant() == cell.type.size)
          write(copy, cell.type, cell.value);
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
      const bool counts = kind == ClauseKind::Counter && made.clause->type.isInteger();
      const Term last = counts ? read(made.copy, made.clause->type) : Term();
      // Tasks add to a reduction under the runtime's own exclusion.
      if (directive.as<Construct>() != Construct::Task)
        record(*made.clause, made.original, bytes,
               kind == ClauseKind::Reduction
                   ? Recorded{.mode = Mode::Update, .combiner = made.clause->kids[4].as<ir::Operator>()}
                   : Recorded{.mode = Mode::Write, .stored = last});
      overwrite(made.original, bytes);
    } else if (kind != ClauseKind::Counter && original && run_.find(original) &&
               written.contains(made.copy) && made.original == original &&
               directive.as<Construct>() != Construct::Task) {
      memory_.edit(state_, original).loss = Loss{run_.regions.size() - 1, site(*made.clause), made.copy};
    } else if (const auto inner = memory_.contents(state_, made.copy).loss; inner && run_.find(original)) {
      memory_.edit(state_, original).loss = inner;
    }
  }
  implicit_ = outer;
}

} // namespace parcheck::exec
