// A rank's loops. One that communicates plays its first trip, and then one symbolic trip for all the others.
#include "exec/mpi/rank.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace parcheck::exec::mpi {

using namespace model;
using llvm::SaveAndRestore;

namespace {

constexpr int maxQuietTrips = 17; ///< Enough for a loop over the ranks.
constexpr long maxQuietSteps = 4000;
constexpr int maxUnrolledTrips = 2048; ///< With Stage::unrolls.
constexpr long maxUnrolledSteps = 100'000;
constexpr int fewTrips = 6;
constexpr int maxUncountedTrips = 64;

/// Null for a loop that does not start with its test.
const Node* testOf(const Node& loop) {
  const auto first = llvm::find_if(loop.kids[0].kids, [](const Node& part) { return !part.kids.empty(); });
  return first != loop.kids[0].kids.end() && first->op == ir::Op::Select ? first->kids.data() : nullptr;
}

} // namespace

bool Rank::mayEndWithin(const Node& node, int most) {
  const Node* test = testOf(node);
  while (test && test->op == ir::Op::Convert) test = test->kids.data();
  if (!test || test->op != ir::Op::Binary || test->kids[0].type.kind == ir::TypeKind::Float) return true;
  const Checkpoint start = checkpoint();
  const Term distance = eval(test->kids[1]) - eval(test->kids[0]);
  rollBack(start);
  if (!distance.constant()) return distance->range.high <= most;
  // A loop with no counter most often steps a pointer.
  const Int trips = *distance.constant() / (node.kids.size() > 1 ? 1 : ir::longType.size);
  stage_.couldUnroll |= trips >= most && trips < maxUnrolledTrips && !rehearsal_.body;
  return trips < most;
}

void Rank::quietLoop(const Node& node) {
  const SaveAndRestore merging(merging_, merging_ + 1);
  const SaveAndRestore depth(quietLoops_, quietLoops_ + 1);
  const SaveAndRestore marks(loopMarks_);
  // Counts and offsets for each rank are computed in short loops, whose results must be exact.
  const bool unrolls = stage_.unrolls && !rehearsal_.body;
  const int mostTrips = unrolls ? maxUnrolledTrips : maxQuietTrips;
  const long mostSteps = unrolls ? maxUnrolledSteps : maxQuietSteps;
  if (!stage_.longLoops.contains(&node) && !state_.dead() && mayEndWithin(node, mostTrips)) {
    const Checkpoint start = checkpoint();
    const long steps = stage_.steps;
    for (int made = 0; made < mostTrips && steps - stage_.steps < mostSteps; ++made) {
      eval(node.kids[0]);
      if (state_.dead()) return;
      // A way out that depends on data leaves the path open, but the count may still end the loop.
      if (state_.path != start.state.path && made >= stage_.ranks) break;
    }
    stage_.couldUnroll |= state_.path == start.state.path && !rehearsal_.body;
    rollBack(start);
    if (!rehearsal_.body) stage_.longLoops.insert(&node);
  }
  const SaveAndRestore untested(untested_, untested_ || !testOf(node));
  loop(node);
}

void Rank::playLoop(const Node& node) {
  const std::vector<std::size_t> inFlight = requestsInFlight();
  openLoops_.push_back({&node});
  bool triedOpen = false;
  for (int made = 0; commit(node), !state_.dead() && !stage_.halted; ++made) {
    if (made == 1 && openLoops_.back().polls && polledLoops_.insert(&node).second) {
      const bool starved = endsUnanswered(node) && isSlow();
      openLoops_.back().starved = starved;
    }
    const OpenLoop seen = openLoops_.back();
    const bool due = (made == 1 && !stage_.shortLoops.contains(&node)) || (seen.open && !triedOpen) ||
                     made == maxUncountedTrips;
    // Requests that a trip leaves to the next would be lost in the summary.
    if (due && stage_.openTrips == 0 && requestsInFlight() == inFlight) {
      triedOpen = seen.open;
      if (generalize(node, seen.open || made == maxUncountedTrips)) break;
    }
    openLoops_.back().closing = !seen.brief && made >= std::max(stage_.openTrips, stage_.ranks + 2);
    eval(node.kids[0]);
  }
  openLoops_.pop_back();
}

Rank::Rehearsal Rank::rehearse(const Node& node) {
  const std::size_t unseen = unseenCalls.size();
  {
    const SaveAndRestore merging(merging_, merging_ + 1);
    const SaveAndRestore depth(quietLoops_, quietLoops_ + 1);
    const SaveAndRestore marks(loopMarks_);
    rehearsal_ = {node.kids.data()};
    loop(node);
  }
  unseenCalls.resize(unseen);
  return std::exchange(rehearsal_, {});
}

/// Whether the loop runs out of trips if no test in it succeeds.
bool Rank::endsUnanswered(const Node& node) {
  shareFacts();
  const Checkpoint start = checkpoint();
  const std::uint32_t age = terms_.age();
  openLoops_.back().starved = true;
  const Scope* scope = rehearse(node).scope;
  const bool exits = pending_.size() > start.pending;
  rollBack(start);
  const Term left = !stage_.halted && scope && scope->size ? Substitution()(scope->size) : Term();
  return exits && left && left->newest <= age && !left.has(Approximate);
}

bool Rank::generalize(const Node& node, bool evenUncounted) {
  shareFacts();
  const Checkpoint start = checkpoint();
  const std::uint32_t age = terms_.age();
  Rehearsal rehearsal = rehearse(node);
  // A loop that the executor unrolls has no summary, and is short.
  const bool summarised = !stage_.halted && rehearsal.scope && !rehearsal.scope->ids.front().constant();
  const Term left = summarised ? Substitution()(rehearsal.scope->size) : constant(0);
  const bool counted = left->newest <= age && !left.has(Approximate);
  const bool brief = left->range.high <= std::max(stage_.ranks, fewTrips);
  std::vector<Jumped> exits(pending_.begin() + static_cast<std::ptrdiff_t>(start.pending), pending_.end());
  llvm::SetVector<Term> changed;
  for (const Slot& slot : llvm::drop_begin(memory_.journal(), start.journal)) changed.insert(slot.object);
  rollBack(start);
  if (brief || (!counted && !evenUncounted)) {
    stage_.shortLoops.insert(&node);
    openLoops_.back().brief = brief;
    return false;
  }
  if (counted && !left.constant() && !choose({ge(left, 1), lastExit_, Fork::Kind::Exit})) return false;

  // Ranks that run loops of one length share the trip's number, even if each has a loop of its own.
  const void* key = counted ? static_cast<const void*>(left.data()) : node.kids.data();
  Term& shared = stage_.tripOf[{key, repeats_[key]++}];
  if (!shared)
    stage_.trips.insert(shared = terms_.symbol("trip", Role::Unknown,
                                               {0, std::min<Int>(left->range.high, INT32_MAX) - 1},
                                               Sort::Integer, false));
  const SaveAndRestore within(trip, shared);
  symbolicTrips.push_back(trip);
  if (counted) learn(lt(trip, left));
  Substitution atTrip(rehearsal.scope->ids.front(), trip);
  for (const Term object : changed) memory_.substitute(rehearsal.head, object, atTrip);
  state_.objects = std::move(rehearsal.head.objects);

  eval(node.kids[0]);
  commit(node);
  // A trip that leaves the loop goes on by itself. For one that does not, the summary says how the loop ends.
  if (!state_.dead()) llvm::move(exits, std::back_inserter(pending_));
  state_.path = terms_.truth(false);
  return true;
}

} // namespace parcheck::exec::mpi
