// Why a play cannot go on: who waits for whom, and what would mend it.
#include "checks/mpi/process.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace parcheck::checks::mpi {

using llvm::formatv;

namespace {

/// Puts a note before those that say how the call was reached.
void lead(Finding& finding, std::size_t position, Site site, std::string message) {
  if (site && site.node->span.line != 0)
    finding.related.insert(finding.related.begin() +
                               static_cast<std::ptrdiff_t>(std::min(position, finding.related.size())),
                           {site.location(), std::move(message)});
}

} // namespace

Awaited Play::obstacleOf(int rank) const {
  const std::vector<Awaited>& things = waiting_[rank].things;
  const auto found = llvm::find_if(things, [](const Awaited& thing) { return !thing.isDone(); });
  return found == things.end() ? Awaited() : *found;
}

std::vector<int> Play::awaitedRanks(const Awaited& thing) const {
  std::vector<int> ranks;
  if (thing.collective) {
    for (const auto& [share, member] :
         llvm::zip(thing.collective->shares, communicators[thing.collective->communicator].members))
      if (!share.call) ranks.push_back(member);
    return ranks;
  }
  const Envelope& envelope = network[thing.operation->number];
  if (envelope.peer != anyRank) return {envelope.peer};
  for (const int member : communicators[envelope.communicator].members)
    if (member != envelope.owner) ranks.push_back(member);
  if (ranks.empty()) ranks.push_back(envelope.owner);
  return ranks;
}

std::string Play::describe(const Awaited& thing) const {
  if (thing.collective) return formatv("{0} for {1}", thing.call->name(), rankList(awaitedRanks(thing)));
  const Envelope& envelope = network[thing.operation->number];
  return formatv("{0} {1} {2}", thing.call->name(), envelope.kind == Envelope::Kind::Send ? "to" : "from",
                 envelope.peer == anyRank ? "any rank" : rankList(envelope.peer));
}

/// A pending operation of the peer's that would match but for its tag or communicator.
std::optional<std::pair<const Operation*, std::string>> Play::nearMiss(const Operation& operation) const {
  const bool sends = network[operation.number].kind == Envelope::Kind::Send;
  for (const std::size_t number : sends ? network.receives() : network.sends()) {
    const Operation& other = operations_[number];
    const Operation& send = sends ? operation : other;
    const Operation& receive = sends ? other : operation;
    const Envelope& from = network[send.number];
    const Envelope& to = network[receive.number];
    if (from.peer != to.owner || (to.peer != anyRank && to.peer != from.owner)) continue;
    if (from.communicator != to.communicator)
      return std::pair(&other, formatv("rank {0} sends on {1}, but rank {2} receives on {3}", from.owner,
                                       send.call->quoted('m'), to.owner, receive.call->quoted('m'))
                                   .str());
    return std::pair(&other, formatv("rank {0} sends with tag {1}, but rank {2} waits for tag {3}",
                                     from.owner, toString(send.tag), to.owner, toString(receive.tag))
                                 .str());
  }
  return std::nullopt;
}

void Play::explainStall() {
  std::vector<int> chain{static_cast<int>(
      llvm::find_if(waiting_, [](const Waiting& each) { return each.call; }) - waiting_.begin())};
  for (;;) {
    const Awaited thing = obstacleOf(chain.back());
    const std::vector<int> ranks = awaitedRanks(thing);
    // A collective is held up by any member that has left, but a wildcard only by all.
    const auto left = [&](int rank) { return !waiting_[rank].call; };
    const auto gone = llvm::find_if(ranks, left);
    if (thing.collective ? gone != ranks.end() : llvm::all_of(ranks, left)) {
      explainAbsence(thing, *gone);
      break;
    }
    const int next = *llvm::find_if_not(ranks, left);
    if (const auto again = llvm::find(chain, next); again != chain.end()) {
      explainCycle({again, chain.end()});
      break;
    }
    chain.push_back(next);
  }
  record.faults.back().halts = faulted_ = true;
  // Tags that differ as terms may yet be equal.
  for (const std::size_t number : llvm::concat<const std::size_t>(network.sends(), network.receives()))
    if (const Operation& operation = operations_[number]; !operation.tag.constant() && nearMiss(operation))
      hiddenTraffic = operation.call->site;
}

void Play::explainAbsence(const Awaited& thing, int absent) {
  const Call& call = *thing.call;
  const Process& other = *processes_[absent];
  Finding* finding = nullptr;
  if (thing.collective) {
    std::vector<int> present;
    for (const Share& share : thing.collective->shares)
      if (share.call) present.push_back(share.call->rank);
    llvm::sort(present);
    finding = &report(
        Basis::Collectives, "mpi-collective-mismatch", call,
        formatv("{0} is called by {1}, but never by rank {2}", call.name(), rankList(present), absent));
    if (other.lastExit().node != call.branch.node)
      lead(*finding, 1, other.lastExit(), formatv("rank {0} last jumps ahead at this test", absent));
    addNote(*finding, call.site,
            "fix: make the call on every rank of the communicator, or give those that make it a communicator "
            "of their own with MPI_Comm_split");
  } else {
    const bool sends = network[thing.operation->number].kind == Envelope::Kind::Send;
    const auto miss = nearMiss(*thing.operation);
    finding = &report(Basis::Messages, "mpi-deadlock", call,
                      formatv("rank {0}'s {1} never completes: {2}", call.rank, describe(thing),
                              miss    ? miss->second
                              : sends ? "no receive matches it"
                                      : "no send matches it"));
    if (miss) lead(*finding, 0, miss->first->call->site, "this call does not match it");
    // A message that went astray is the likeliest cause of one that is missing.
    for (const std::size_t number : sends ? network.receives() : network.sends())
      if (const Operation& stray = operations_[number]; !miss && stray.call->site.node != call.site.node) {
        lead(*finding, 0, stray.call->site,
             formatv("rank {0}'s {1} finds no partner either", stray.call->rank,
                     describe({stray.call, &stray})));
        break;
      }
    // A caller out of view may run other code on the other ranks.
    if (!setup.root.isMain()) hiddenTraffic = call.site;
  }
  if (const Call* waits = waiting_[call.rank].call; waits != &call)
    lead(*finding, 1, waits->site, formatv("rank {0} waits for it here", call.rank));
  addNote(*finding, other.finalization(), formatv("rank {0} has gone on to MPI_Finalize", absent));
}

void Play::explainCycle(const std::vector<int>& cycle) {
  auto things = llvm::map_to_vector(cycle, [&](int rank) { return obstacleOf(rank); });
  const auto sends = [&](const Awaited& thing) {
    return thing.operation && network[thing.operation->number].kind == Envelope::Kind::Send;
  };
  const auto receives = [&](const Awaited& thing) { return thing.operation && !sends(thing); };
  const auto message = llvm::find_if(things, [](const Awaited& thing) { return thing.operation; });
  const bool ofCollectives = message == things.end();
  std::rotate(things.begin(), ofCollectives ? things.begin() : message, things.end());
  const Awaited& first = things.front();
  const Call& call = *first.call;
  const auto miss = ofCollectives ? std::nullopt : nearMiss(*first.operation);

  std::vector<int> ranks = cycle;
  llvm::sort(ranks);
  const std::string who =
      static_cast<int>(ranks.size()) == setup.ranks ? "every rank" : "each of " + rankList(ranks);
  std::string text;
  std::string remedy = "use MPI_Sendrecv, post the receive first with MPI_Irecv, or let one rank take the "
                       "opposite order";
  if (cycle.size() == 1) {
    text = formatv("rank {0} waits for itself in {1}", call.rank, call.name());
    if (!setup.root.isMain()) hiddenTraffic = call.site;
  } else if (miss) {
    text = formatv("rank {0}'s {1} never completes: {2}", call.rank, describe(first), miss->second);
    remedy = "give the send and its receive the same tag and communicator, in the same order";
  } else if (llvm::all_of(things, sends)) {
    text = who + " sends before it receives, so they wait for each other";
  } else if (llvm::all_of(things, receives)) {
    text = who + " receives before it sends, so they wait for each other";
  } else {
    text = formatv("rank {0} waits in {1}, while rank {2} waits in {3}", call.rank, describe(first),
                   things[1].call->rank, describe(things[1]));
    remedy = ofCollectives
                 ? "make the collective calls on the same communicators and in the same order on every rank"
                 : "make the calls in an order in which each finds its partner, or use non-blocking calls";
  }
  Finding& finding =
      report(ofCollectives ? Basis::Collectives : Basis::Messages,
             ofCollectives ? "mpi-collective-mismatch" : "mpi-deadlock", call, std::move(text));

  // One note for each place where ranks wait, and one for each call that they wait for.
  std::vector<const ir::Node*> noted{call.site.node};
  std::size_t position = 0;
  const auto note = [&](const Call& each, std::string words) {
    if (llvm::is_contained(noted, each.site.node)) return;
    noted.push_back(each.site.node);
    lead(finding, position++, each.site, std::move(words));
  };
  if (miss) note(*miss->first->call, "this call does not match it");
  for (const Awaited& thing : things)
    note(*thing.call, formatv("rank {0} waits in {1}", thing.call->rank, describe(thing)));
  for (const Awaited& thing : things)
    note(*waiting_[thing.call->rank].call,
         formatv("rank {0} waits here for its {1}", thing.call->rank, thing.call->name()));
  if (!miss && llvm::any_of(things, [&](const Awaited& thing) {
        return sends(thing) && !llvm::StringRef(thing.call->name()).contains_insensitive("ssend");
      }))
    addNote(finding, call.site,
            "a run can pass while the library buffers the message, and hang once it is larger");
  addNote(finding, call.site, "fix: " + remedy);
}

void Play::explainLeftovers() {
  if (network.sends().empty()) return;
  const Operation& send = operations_[network.sends().front()];
  if (!setup.root.isMain()) return undecided(send.call->site, "the receive for this message is not in view");
  report(Basis::Messages, "mpi-message-mismatch", *send.call,
         formatv("the message of rank {0}'s {1} is never received", send.call->rank,
                 describe({send.call, &send})));
}

} // namespace parcheck::checks::mpi
