// Sends, receives and probes.
#include "checks/mpi/process.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace parcheck::checks::mpi {

using namespace model;
using llvm::formatv;

namespace {

/// A rank that polls this often, while nothing happens anywhere, is waiting.
constexpr int maxIdlePolls = 48;
/// A tag that is not constant travels as its term's number past this.
constexpr std::int64_t firstSymbolicTag = std::int64_t{1} << 40;

} // namespace

std::optional<Process::Request> Process::post(const Call& call, Envelope::Kind kind) {
  const bool sends = kind == Envelope::Kind::Send;
  const std::optional<View> view = viewOf(call);
  if (!view) return std::nullopt;
  const std::optional<int> peer = sends ? rankIn(call, *view, 'p', abi_->noRank)
                                        : rankIn(call, *view, 'q', {abi_->noRank, abi_->anySource});
  if (!peer) return std::nullopt;
  Operation operation{.call = &call,
                      .tag = play_.oracle.settle(rank_, call[sends ? 'g' : 'h'], call.site),
                      .self = view->self};
  const bool anyTagWanted = !sends && operation.tag.constant() == abi_->anyTag;
  if (!anyTagWanted)
    if (const Risk risk =
            play_.risk(le(operation.tag, -1), call.site, "the tag of " + call.name() + " is negative")) {
      reject(call,
             operation.tag.constant() == abi_->anyTag && abi_->anyTag != -1
                 ? "a send cannot have the tag MPI_ANY_TAG"
                 : formatv("the tag of {0} is {1}, and tags cannot be negative", call.name(),
                           risk.text(operation.tag))
                       .str(),
             risk);
      return std::nullopt;
    }
  Request request{&call};
  if (*peer == abi_->noRank) return request;

  if (kind != Envelope::Kind::Probe) {
    const std::optional<Buffer> buffer = bufferOf(call, sends ? 's' : 'r', call[sends ? 'c' : 'n']);
    if (!buffer) return std::nullopt;
    checkExtent(call, *buffer);
    checkConflicts(call, *buffer);
    request.buffers = {operation.buffer = *buffer};
    if (sends) operation.payload = payloadOf(*buffer);
  }
  operation.done = sends && call.signature.name.contains_insensitive("bsend");
  if (operation.done && !attached_ && play_.setup.root.isMain() && !play_.isFaulty(call)) {
    if (play_.setup.startsOutOfSight || !unseenCalls.empty())
      play_.undecided(call.site, "the call of MPI_Buffer_attach is not in view");
    else
      addNote(play_.report(Basis::Rank, "mpi-invalid-argument", call,
                           formatv("rank {0} calls {1} with no buffer attached", rank_, call.name())),
              call.site,
              "fix: call MPI_Buffer_attach first, with room for each message and MPI_BSEND_OVERHEAD");
  }
  const std::int64_t tag = anyTagWanted ? anyTag
                                        : static_cast<std::int64_t>(operation.tag.constant().value_or(
                                              firstSymbolicTag + operation.tag->id));
  const int other = *peer == abi_->anySource ? anyRank : play_.communicators[view->number].members[*peer];
  request.operation = &play_.post(std::move(operation), {kind, rank_, other, tag, view->number});
  return request;
}

void Process::transfer(const Call& call) {
  if (call.signature.name.ends_with("_init")) {
    requests_.push_back({&call});
    return putHandle(call['R'], Handle::Request, requests_.size() - 1);
  }
  std::vector<Request> parts;
  for (const auto& [role, kind] :
       {std::pair('q', Envelope::Kind::Receive), std::pair('p', Envelope::Kind::Send)}) {
    if (!call.has(role)) continue;
    std::optional<Request> part = post(call, kind);
    if (!part) return;
    parts.push_back(std::move(*part));
  }
  if (call.has('R')) return begin(call, std::move(parts.front()));
  if (call.is("Sendrecv") && parts[0].operation && parts[1].operation && call['s'] == call['r'] &&
      parts[0].buffers[0].type->isDense() && !call['c'].isFalse() && !call['n'].isFalse() &&
      !play_.isFaulty(call))
    addNote(
        play_.report(Basis::Rank, "mpi-invalid-argument", call,
                     formatv("{0} sends from and receives into {1} at once", call.name(), call.quoted('r'))),
        call.site, "fix: use MPI_Sendrecv_replace");

  const auto things = llvm::map_to_vector(parts, std::mem_fn(&Request::awaited));
  if (play_.await(call, things, true) && call.has('S')) receive(parts.front(), call['S']);
}

void Process::receive(const Request& request, Term status) {
  const Operation* operation = request.operation;
  const Operation* sender = operation ? operation->partner : nullptr;
  if (sender && operation->buffer.type)
    deliver(sender->payload, sender->buffer, operation->buffer, sender->payload.marks);
  // An array that goes whole to its namesake may be a broadcast by hand.
  if (sender && operation->buffer.type && sender->payload.marks != 0 && !request.call->has('p')) {
    const Object* from = run_.find(sender->buffer.address);
    const Object* to = run_.find(operation->buffer.address);
    play_.oracle.mayBeReplicated |=
        from && to && from->array && from->name == to->name && from->extent == sender->buffer.bytes();
  }
  if (!status || status.constant() || (!sender && !request.call->has('q'))) return;
  const Term bytes = sender ? sender->buffer.bytes() : constant(0);
  put(status + abi_->statusSource, ir::intType, constant(sender ? sender->self : abi_->noRank), ByRank);
  put(status + (abi_->statusSource + ir::intType.size), ir::intType,
      sender ? sender->tag : constant(abi_->anyTag));
  put(status + abi_->statusBytes, ir::longType, bytes ? bytes : memory_.unknown(ir::longType));
}

std::optional<bool> Process::poll(const Call& call, llvm::ArrayRef<Awaited> things, bool all) {
  play_.assume(Convention::ArrivalOrder);
  idlePolls_ = std::exchange(progressSeen_, play_.progress()) == play_.progress() ? idlePolls_ + 1 : 0;
  // A loop with a counter may end by itself, and then make the call that the others wait for.
  const bool waits = idlePolls_ >= maxIdlePolls && innermostLoop() && innermostLoop()->kids.size() == 1;
  if (!play_.await(call, things, all, !waits)) return std::nullopt;
  const auto done = [](const Awaited& thing) { return thing.isDone(); };
  return all ? llvm::all_of(things, done) : llvm::any_of(things, done);
}

void Process::probe(const Call& call) {
  const std::optional<Request> request = post(call, Envelope::Kind::Probe);
  if (!request) return;
  if (call.has('f')) {
    const bool early =
        request->operation && (isStarved() || (polled_.insert(call.site.node).second && isSlow()));
    const std::optional<bool> found = early ? false : poll(call, request->awaited(), true);
    if (found == false) notePoll();
    if (!found) return;
    put(call['f'], ir::intType, terms_.truth(*found), ByRank);
    if (!*found) return play_.network.withdraw(request->operation->number);
  } else if (!play_.await(call, request->awaited(), true)) {
    return;
  }
  receive(*request, call['S']);
}

} // namespace parcheck::checks::mpi
