// Evaluation for one rank: choosing a path, and following calls.
#include "exec/mpi/rank.h"

#include "exec/mpi/reals.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace parcheck::exec::mpi {

using namespace model;
using ir::Op;
using llvm::SaveAndRestore;

namespace {

bool holdsJump(const Node& node) {
  return node.op == Op::Jump || (node.op != Op::Loop && llvm::any_of(node.kids, holdsJump));
}

/// A library call is lowered to its operands, its accesses, and a result that names no source.
bool isLibraryCall(const Node& block) {
  return llvm::any_of(block.kids, [](const Node& kid) {
    return kid.op == Op::Touch || (kid.op == Op::Unknown && kid.value == 1);
  });
}

} // namespace

TermList Rank::inputsOf(const ir::Routine& root) {
  TermList inputs;
  for (const ir::Variable& variable :
       llvm::ArrayRef(root.function->slots).take_front(root.function->parameters))
    inputs.push_back(root.isMain() && inputs.empty()
                         ? terms_.symbol("argc", Role::Input, {1, INT16_MAX}, Sort::Integer, false)
                         : parameter(variable));
  if (root.isMain() && inputs.size() >= 2) {
    stage_.inputs.insert(inputs[0]);
    stage_.argumentVector = inputs[1];
  }
  return inputs;
}

Term Rank::runFrom(const ir::Routine& root, const TermList& arguments) {
  frames_.push_back({&root});
  const Term result = activate(root.function->body, root, arguments);
  commit(root.function->body);
  return state_.dead() || stage_.halted ? Term() : result;
}

bool Rank::isAlive(Term variable) const {
  return llvm::any_of(frames_,
                      [&](const Frame& each) { return llvm::is_contained(each.variables, variable); });
}

void Rank::shareFacts() {
  constexpr std::size_t maxAsserted = 24;
  if (state_.given.isTrue()) return;
  const Term facts = Substitution()(std::exchange(state_.given, terms_.truth(true)));
  if (stage_.asserted->args.size() < maxAsserted && !facts.has(Pending)) stage_.asserted &= facts;
  learn(facts);
}

Term Rank::eval(const Node& node) {
  if (--stage_.steps < 0 && !stage_.halted)
    giveUp({}, "the limit on the work for one MPI program was reached");
  if (stage_.halted) {
    state_.path = terms_.truth(false);
    return constant(0);
  }
  if (node.op == Op::Int || open_.region) return Executor::eval(node);
  if (merging_ == 0 && !state_.path.isTrue() && stage_.reach.communicates(node)) {
    commit(node);
    if (state_.dead()) return constant(0);
  }
  if (rehearsal_.body == &node) rehearsal_ = {&node, scope_, state_};
  const unsigned outer = std::exchange(marks_, 0);
  const Term value = step(node);
  if (callMarks_) *callMarks_ |= marks_;
  // A statement leaves no mark on the block that holds it.
  const bool statement = node.op == Op::Store || node.op == Op::Let || node.type.kind == ir::TypeKind::Void;
  marks_ = statement ? outer : outer | marks_;
  return value;
}

Term Rank::step(const Node& node) {
  switch (node.op) {
  case Op::Local: marks_ = slotMarks_.lookup({frames_.size(), node.value}); return Executor::eval(node);
  case Op::Let:
  case Op::Declare: {
    const Term bound = Executor::eval(node);
    if (marks_ != 0 && node.op == Op::Let)
      slotMarks_[{frames_.size(), node.value}] = marks_;
    else
      slotMarks_.erase({frames_.size(), node.value});
    return bound;
  }
  case Op::Binary:
  case Op::Convert:
  case Op::Pure: return foldReals(node, Executor::eval(node));
  case Op::Load: {
    // A value that was merged with that of a path which went on to abort.
    const Term value = Executor::eval(node);
    return value.is(Kind::Ite) && !value.has(Pending) ? simplifiedUnder(value, stage_.asserted & state_.given)
                                                      : value;
  }
  case Op::Query:
    if (node.as<ir::Query>() == ir::Query::ThreadNumber) marks_ = ByThread;
    return Executor::eval(node);
  case Op::Unknown: return input(node);
  case Op::Allocate: return allocation(node);
  case Op::Block:
    return node.value == 1 ? scoped(node) : isLibraryCall(node) ? libraryCall(node) : Executor::eval(node);
  case Op::Select: return select(node);
  case Op::Call: return follow(node);
  case Op::Gap: unseenCalls.push_back(site(node)); return Executor::eval(node);
  case Op::Message: {
    const TermList arguments = evalAll(llvm::ArrayRef(node.kids).drop_back());
    marks_ = 0;
    return state_.dead() ? constant(0) : message(node, arguments);
  }
  case Op::Loop:
    if (merging_ == 0 && stage_.reach.communicates(node))
      playLoop(node);
    else
      quietLoop(node);
    return constant(0);
  case Op::Directive:
  case Op::Iteration:
  case Op::Acquire:
  case Op::Release:
  case Op::Barrier: serially(node); return constant(0);
  case Op::Atomic: return eval(node.kids.back());
  case Op::Launch: {
    // A kernel makes no MPI call, so only its effect on the buffers matters.
    llvm::DenseSet<Term> done;
    for (const Node& argument : llvm::drop_begin(node.kids.back().kids))
      if (const Term value = eval(argument); value->sort == Sort::Pointer) clobber(value, done);
    return constant(0);
  }
  default: return Executor::eval(node);
  }
}

void Rank::commit(const Node& node) {
  if (state_.dead() || stage_.halted || state_.path.isTrue()) return;
  // Paths that have jumped ahead exclude this one.
  const bool stays = choose({state_.path, lastExit_ ? lastExit_ : site(node), Fork::Kind::Exit});
  state_.path = terms_.truth(stays);
  if (stays)
    for (Jumped& other : pending_) other.state.path = terms_.truth(false);
}

bool Rank::choose(Fork fork) {
  shareFacts();
  fork.condition = Substitution()(fork.condition);
  fork.closing = !openLoops_.empty() && openLoops_.back().closing;
  if (fork.kind == Fork::Kind::Exit && !openLoops_.empty()) {
    fork.kind = Fork::Kind::LoopExit;
    openLoops_.back().open = true;
  }
  return decide(fork);
}

Term Rank::scoped(const Node& node) {
  const std::size_t variables = frame().variables.size();
  const Term value = Executor::eval(node);
  if (frame().variables.size() <= variables || state_.dead()) return value;
  for (const Term ended : llvm::drop_begin(frame().variables, variables)) memory_.erase(state_, ended);
  frame().variables.resize(variables);
  if (isCertain()) settled();
  return value;
}

Term Rank::select(const Node& node) {
  Term condition = nonZero(eval(node.kids[0]));
  const unsigned sources = marks_;
  if ((sources & ByRank) != 0 && !condition.constant()) stage_.personal.insert_range(leaves(condition));
  const bool inFirst = stage_.reach.communicates(node.kids[1]);
  const bool inSecond = stage_.reach.communicates(node.kids[2]);
  const bool statement = node.type.kind == ir::TypeKind::Void;
  const bool firstLeaves = statement && holdsJump(node.kids[1]);
  const bool secondLeaves = statement && holdsJump(node.kids[2]);
  const Site test = site(node.span.line != 0 ? node : node.kids[0]);

  if (!condition.constant() && (inFirst || inSecond) && merging_ == 0) {
    commit(node);
    if (state_.dead()) return constant(0);
    condition = terms_.truth(choose(firstLeaves != secondLeaves
                                        ? Fork{condition, test, Fork::Kind::Exit, secondLeaves}
                                        : Fork{condition, test, Fork::Kind::Branch, inFirst}));
  }
  if ((firstLeaves && !condition.isFalse()) || (secondLeaves && !condition.isTrue())) {
    if (merging_ == 0 && (!condition.constant() || (sources & ByRank) != 0)) lastExit_ = test;
    if (quietLoops_ > 0) loopMarks_ |= sources & ByRank;
  }

  // The thread that is followed is the master, so a test of the thread's number singles it out.
  const bool singlesOut = (sources & ByThread) != 0 && threads_ == Threads::Many;
  if (singlesOut && (condition.isTrue() ? inSecond : inFirst))
    giveUp(test, "threads other than the master make MPI calls of their own");
  const SaveAndRestore threads(threads_, singlesOut ? Threads::Master : threads_);
  const SaveAndRestore control(controlMarks_, controlMarks_ | (sources & ByRank));
  const SaveAndRestore enclosing(branch_, (sources & ByRank) != 0 && statement ? test : branch_);
  const SaveAndRestore merging(merging_, merging_ + (condition.constant() ? 0 : 1));
  marks_ = 0;
  const Term value =
      branch(condition, [&] { return eval(node.kids[1]); }, [&] { return eval(node.kids[2]); });
  // In `rank == 0 && verbose`, what remains open does not depend on the rank.
  if (!condition.constant() || value.constant() || node.type != ir::boolType || quietLoops_ > 0)
    marks_ |= sources;
  return value;
}

Term Rank::follow(const Node& node) {
  const ir::Routine* routine = callee(node);
  TermList arguments;
  llvm::SmallVector<unsigned> marks;
  for (const Node& argument : llvm::drop_begin(node.kids)) {
    marks_ = 0;
    arguments.push_back(eval(argument));
    marks.push_back(std::exchange(marks_, 0));
  }
  if (state_.dead()) return constant(0);
  // Reach does not look through virtual calls, so one that communicates must stay out of view.
  if (const auto choices = overridersFor(node, arguments);
      choices.size() == 1 && !choices.front().routine->reachesMpi) {
    routine = choices.front().routine;
    arguments[node.kids.front().value - 1] = choices.front().object;
  }
  const bool recurs =
      llvm::any_of(llvm::drop_begin(frames_), [&](const Frame& each) { return each.routine == routine; });
  if (!routine || frames_.size() >= maxCallDepth ||
      (recurs && (merging_ > 0 || !stage_.reach.communicates(*routine)))) {
    if (!routine || routine->reachesMpi) unseenCalls.push_back(site(node));
    if (llvm::any_of(marks, [](unsigned each) { return (each & ByRank) != 0; })) marks_ = ByRank;
    if (!routine || routine->reachesMpi || !effectsOf(*routine).changed.empty())
      return opaqueCall(node, arguments);
    // Globals often hold the rank, so a recursion that leaves them alone must not cost their values.
    const SaveAndRestore globals(mutableGlobals_, decltype(mutableGlobals_)());
    const SaveAndRestore clobbered(globalsClobbered_);
    return opaqueCall(node, arguments);
  }
  for (const auto [slot, each] : llvm::enumerate(marks)) slotMarks_[{frames_.size() + 1, slot}] = each;
  const SaveAndRestore<unsigned*> library(callMarks_, nullptr);
  const SaveAndRestore loops(loopMarks_);
  const Term result = activate(node, *routine, arguments);
  if (isCertain()) settled();
  return result;
}

} // namespace parcheck::exec::mpi
