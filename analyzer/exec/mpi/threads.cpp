// OpenMP inside a rank. One thread does all the work, and it is noted how many really might.
#include "exec/mpi/rank.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace parcheck::exec::mpi {

using namespace model;
using ir::ClauseKind;
using ir::Construct;
using ir::Op;

void Rank::serially(const Node& node) {
  if (node.op == Op::Iteration) eval(node.kids.front());
  if (node.op == Op::Acquire && threads_ == Threads::Many) threads_ = Threads::OneAtATime;
  if (node.op == Op::Release && threads_ == Threads::OneAtATime) threads_ = Threads::Many;
  if (node.op != Op::Directive) return;

  const llvm::SaveAndRestore threads(threads_);
  const llvm::SaveAndRestore team(team_);
  const auto construct = node.as<Construct>();
  if (construct == Construct::Parallel) {
    const Term count = clauseValue(node, ClauseKind::Count);
    const Term wanted = clauseValue(node, ClauseKind::If);
    if (!(count ? count : clock(Clock::MaxThreads)).isTrue() && !(wanted && wanted.isFalse())) {
      threads_ = Threads::Many;
      team_ = site(node);
    }
  } else if (team_) {
    if (construct == Construct::Masked) threads_ = Threads::Master;
    if (construct == Construct::Single && threads_ == Threads::Many) threads_ = Threads::AnyOne;
    if (construct == Construct::Task || construct == Construct::TaskLoop) threads_ = Threads::Many;
  }

  const auto privatizes = [](const Node& clause) { return clause.as<ClauseKind>() <= ClauseKind::Reduction; };
  const auto copies = llvm::make_filter_range(llvm::drop_end(node.kids), privatizes);
  const std::size_t objects = run_.objects.size();
  const std::size_t journal = memory_.journal().size();
  for (const Node& clause : copies) eval(clause.kids[3]);
  eval(node.kids.back());
  if (state_.dead()) return;
  for (const Node& clause : copies)
    if (clause.as<ClauseKind>() == ClauseKind::LastPrivate || clause.kids.size() > 4) {
      const Term original = eval(clause.kids[0]);
      const Term bytes = eval(clause.kids[2]);
      overwrite(original, bytes);
      setMarks(original, bytes, marksAt(eval(clause.kids[1]), bytes), false);
    }
  if (construct != Construct::Parallel || stage_.reach.communicates(node)) return;

  // Other threads might have left other values.
  const std::vector<Slot> written(memory_.journal().begin() + static_cast<std::ptrdiff_t>(journal),
                                  memory_.journal().end());
  for (const Slot& slot : written)
    if (const Object* object = run_.find(slot.object); !object || object->serial < objects)
      memory_.forget(state_, slot, memory_.newVersion());
}

} // namespace parcheck::exec::mpi
