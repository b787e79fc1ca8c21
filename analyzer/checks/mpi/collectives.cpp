// Collective calls: that all members make the same one, and what each gets from it.
#include "checks/mpi/process.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace parcheck::checks::mpi {

using namespace model;
using ir::mpi::Family;
using ir::mpi::Reduction;
using llvm::formatv;

namespace {

constexpr unsigned maxReducedDepth = 8;

bool scatters(const Call& call) { return call.signature.name.starts_with("Scatter"); }
bool gathers(const Call& call) { return call.signature.name.contains_insensitive("gather"); }
bool exchanges(const Call& call) { return call.signature.name.starts_with("Alltoall"); }

/// What one member sends to another, or expects from it.
const Buffer* pieceFor(const std::vector<Buffer>& pieces, int member) {
  return pieces.empty() ? nullptr : &pieces[pieces.size() == 1 ? 0 : member];
}

bool isDefinedFor(Reduction reduction, Family family) {
  const bool whole = family == Family::Signed || family == Family::Unsigned || family == Family::Character;
  switch (reduction) {
  case Reduction::Max:
  case Reduction::Min: return whole || family == Family::Real || family == Family::Bytes;
  case Reduction::Sum:
  case Reduction::Product: return family != Family::Pair && family != Family::Logical;
  case Reduction::LogicalAnd:
  case Reduction::LogicalOr:
  case Reduction::LogicalXor: return whole || family == Family::Logical || family == Family::Bytes;
  case Reduction::MinLocation:
  case Reduction::MaxLocation: return family == Family::Pair;
  default: return whole || family == Family::Bytes;
  }
}

/// Null for an operator whose result is not followed.
Term combine(Reduction reduction, Term a, Term b) {
  switch (reduction) {
  case Reduction::Max:
  case Reduction::MaxLocation: return max(a, b);
  case Reduction::Min:
  case Reduction::MinLocation: return min(a, b);
  case Reduction::Sum: return a + b;
  case Reduction::LogicalAnd: return nonZero(a) & nonZero(b);
  case Reduction::LogicalOr: return nonZero(a) | nonZero(b);
  case Reduction::BitAnd: return bitwise(Meaning::BitAnd, a, b);
  case Reduction::BitOr: return bitwise(Meaning::BitOr, a, b);
  default: return {};
  }
}

} // namespace

void Process::collective(const Call& call) {
  const std::optional<View> view = viewOf(call);
  std::optional<Share> share = view ? shareOf(call, *view) : std::nullopt;
  if (!share) return;
  Request request{.call = &call, .self = view->self};
  // Parts that are sent come first, so that a buffer that is both counts as received.
  for (const Buffer& piece : llvm::concat<Buffer>(share->sent, share->received)) {
    checkConflicts(call, piece);
    request.buffers.push_back(piece);
  }
  request.collective = join(*view, std::move(*share));
  if (!request.collective) return;
  if (call.has('R')) return begin(call, std::move(request));
  if (play_.await(call, request.awaited(), true)) conclude(*request.collective, view->self);
}

/// With `each`, the buffer has a piece for each member.
std::optional<std::vector<Buffer>> Process::piecesOf(const Call& call, const View& view, char role,
                                                     bool each) {
  const char counts = role == 's' ? 'C' : 'N';
  const char offsets = role == 's' ? 'd' : 'e';
  std::vector<Buffer> pieces;
  if (!call.has(counts)) {
    const std::optional<Buffer> buffer = bufferOf(call, role, call[role == 'r' ? 'n' : 'c']);
    if (!buffer) return std::nullopt;
    for (int member = 0; member < (each ? view.size : 1); ++member)
      pieces.push_back(buffer->part(buffer->count * Int{member}, buffer->count));
    checkExtent(call, buffer->part(constant(0), buffer->count * Int(pieces.size())),
                each ? formatv(" for {0} ranks", view.size).str() : "");
    return pieces;
  }
  if (call[counts].isFalse() || (call.has(offsets) && call[offsets].isFalse())) {
    reject(call, formatv("the counts or offsets of {0} are a null pointer on rank {1}", call.name(), rank_));
    return std::nullopt;
  }
  Term next = constant(0);
  for (int member = 0; member < view.size; ++member) {
    const std::optional<Buffer> buffer = bufferOf(call, role, intAt(call[counts], member));
    if (!buffer) return std::nullopt;
    pieces.push_back(buffer->part(call.has(offsets) ? intAt(call[offsets], member) : next, buffer->count));
    next = next + buffer->count;
    checkExtent(call, pieces.back(), formatv(" for rank {0}", member));
    const Buffer& last = pieces.back();
    for (int other = 0; other < member && role == 'r' && last.type->isDense() && !play_.isFaulty(call);
         ++other)
      if (pieces[other].meets(last, last.address - pieces[other].address).isTrue())
        play_.report(Basis::Rank, "mpi-invalid-argument", call,
                     formatv("the offsets {0} make the data of ranks {1} and {2} overlap in {3}",
                             call.quoted(offsets), other, member, call.quoted(role)));
  }
  return pieces;
}

std::optional<Share> Process::shareOf(const Call& call, const View& view) {
  Share share{&call};
  if (call.is("Barrier")) return share;
  if (call.has('o')) {
    const std::optional<int> root = rankIn(call, view, 'o', {});
    if (!root) return std::nullopt;
    share.root = *root;
  }
  const bool served = share.root < 0 || share.root == view.self;
  const bool spreads = scatters(call) || call.is("Bcast");
  const bool splits = call.signature.name.starts_with("Reduce_scatter");
  const auto isInPlace = [&](char role) { return call[role].constant().value_or(0) != 0; };
  const bool inPlace = isInPlace(spreads ? 'r' : 's');
  if (inPlace && !served) {
    reject(call, formatv("rank {0} gives {1} MPI_IN_PLACE, which only the root may", rank_, call.name()));
    return std::nullopt;
  }
  if (spreads ? served : !inPlace) {
    auto pieces = piecesOf(call, view, 's', scatters(call) || exchanges(call) || splits);
    if (!pieces) return std::nullopt;
    share.sent = std::move(*pieces);
  }
  if (call.is("Bcast") ? !served : spreads ? !inPlace : served) {
    std::optional<std::vector<Buffer>> pieces;
    if (!call.is("Reduce_scatter"))
      pieces = piecesOf(call, view, 'r', gathers(call) || exchanges(call));
    else if (const auto buffer = bufferOf(call, 'r', intAt(call['C'], view.self)))
      checkExtent(call, pieces.emplace(1, *buffer).front());
    if (!pieces) return std::nullopt;
    share.received = std::move(*pieces);
  }
  if (inPlace && !spreads && !splits) {
    share.sent = share.received;
    if (gathers(call)) share.sent = {share.received[view.self]};
  } else if (!share.sent.empty() && !share.received.empty() && call['s'] == call['r'] &&
             !call['s'].constant() && !call.has('d') && !call.has('e') && !share.sent[0].count.isFalse() &&
             share.sent[0].type->isDense() && !play_.isFaulty(call)) {
    addNote(
        play_.report(Basis::Rank, "mpi-invalid-argument", call,
                     formatv("{0} sends from and receives into {1} at once", call.name(), call.quoted('r'))),
        call.site, "fix: pass MPI_IN_PLACE for one of them");
  }
  if (!share.sent.empty()) share.payload = payloadOf(share.sent.front());
  if (call.has('O')) {
    share.reduction = play_.oracle.settle(rank_, call['O'], call.site);
    if (!checkReduction(call, share.reduction,
                        *(share.sent.empty() ? share.received : share.sent).front().type))
      return std::nullopt;
  }
  return share;
}

bool Process::checkReduction(const Call& call, Term reduction, const Datatype& type) {
  if (!reduction.constant()) return true;
  const auto handle = static_cast<std::int64_t>(*reduction.constant());
  const llvm::StringRef name = ir::mpi::operatorName(handle);
  if (handle == 0 || handle == ir::mpi::operatorNull)
    reject(call, call.name() + " is given a null operator");
  else if (!name.empty() && static_cast<Reduction>(handle) >= Reduction::Replace)
    reject(call, formatv("{0} is for one-sided calls, and no operator for {1}", name, call.name()));
  else if (!name.empty() && type.predefined &&
           !isDefinedFor(static_cast<Reduction>(handle), type.basic->family))
    reject(call, formatv("{0} is not defined for {1}", name, type.name));
  return !stage_.halted;
}

Collective* Process::join(const View& view, Share share) {
  std::deque<Collective>& all = play_.communicators[view.number].collectives;
  const std::size_t number = collectivesMade_[view.number]++;
  if (number == all.size()) all.emplace_back(view.number, view.size);
  Collective& joined = all[number];
  play_.record.communicated = true;
  play_.noteProgress();
  joined.shares[view.self] = std::move(share);
  for (const auto& [member, other] : llvm::enumerate(joined.shares))
    if (other.call && !agrees(joined.shares[view.self], view.self, other, static_cast<int>(member))) {
      joined.shares[view.self].call = nullptr;
      play_.halt(rank_);
      return nullptr;
    }
  return stage_.halted ? nullptr : &joined;
}

bool Process::agrees(const Share& mine, int self, const Share& other, int theirs) {
  const Call& call = *mine.call;
  const Call& first = *other.call;
  play_.align(call, first);
  const auto differ = [&](std::string message) {
    Finding& finding = play_.report(Basis::Collectives, "mpi-collective-mismatch", first, std::move(message));
    if (call.site.node != first.site.node)
      finding.related.insert(finding.related.begin(),
                             {call.site.location(), formatv("rank {0} calls {1} here", rank_, call.name())});
    else if (!call.callers.empty() && call.callers.front().node != first.callers.front().node)
      addNote(finding, call.callers.front(),
              formatv("rank {0} calls '{1}' here", rank_, call.callers.front().text()));
    return false;
  };
  if (call.name() != first.name())
    return differ(
        formatv("rank {0} calls {1} where rank {2} calls {3}", first.rank, first.name(), rank_, call.name()));
  if (mine.root != other.root)
    return differ(formatv("the ranks disagree on the root of {0}: rank {1} gives {2}, and rank {3} gives {4}",
                          call.name(), first.rank, other.root, rank_, mine.root));
  if (mine.reduction && mine.reduction.constant() && other.reduction.constant() &&
      mine.reduction != other.reduction) {
    const auto name = [](Term reduction) {
      return ir::mpi::operatorName(static_cast<std::int64_t>(*reduction.constant()));
    };
    return differ(
        formatv("the ranks disagree on the operator of {0}: rank {1} gives {2}, and rank {3} gives {4}",
                call.name(), first.rank, name(other.reduction), rank_, name(mine.reduction)));
  }
  const auto suits = [&](const Share& from, int sender, const Share& to, int receiver) {
    const Buffer* sent = pieceFor(from.sent, receiver);
    const Buffer* received = pieceFor(to.received, sender);
    return !sent || !received || play_.compare(*from.call, *sent, *to.call, *received);
  };
  return suits(other, theirs, mine, self) && (self == theirs || suits(mine, self, other, theirs));
}

void Process::conclude(Collective& collective, int self) {
  const Share& mine = collective.shares[self];
  const Call& call = *mine.call;
  if (call.is("Bcast") && mine.received.empty()) {
    const Buffer& sent = mine.sent.front();
    setMarks(sent.address, sent.span() ? sent.span() : memory_.unknown(ir::sizeType), 0, true);
  }
  if (mine.received.empty()) return;
  if (call.has('O')) return reduce(collective, self);
  // What every member gets alike no longer follows from the rank.
  const unsigned marks = call.is("Bcast") || call.signature.name.starts_with("Allgather") ? 0 : ByRank;
  if (mine.received.size() > 1 && !call.has('N'))
    setMarks(mine.received.front().address, memory_.unknown(ir::sizeType), marks, true);
  for (const auto& [member, other] : llvm::enumerate(collective.shares))
    if (const Buffer* sent = pieceFor(other.sent, self))
      deliver(other.payload, *sent, *pieceFor(mine.received, static_cast<int>(member)), marks);
}

void Process::reduce(Collective& collective, int self) {
  const Share& mine = collective.shares[self];
  const Call& call = *mine.call;
  const Buffer& result = mine.received.front();
  const unsigned marks = call.is("Allreduce") ? 0 : ByRank;
  const std::vector<Datatype::Scalar> scalars = scalarsOf(result);
  const bool scans = call.is("Scan") || call.is("Exscan");
  const auto shares = llvm::ArrayRef(collective.shares)
                          .take_front(scans ? self + (call.is("Scan") ? 1 : 0) : collective.shares.size());
  if (shares.empty()) return;
  if (scalars.empty() || call.signature.name.starts_with("Reduce_scatter")) return spoil(result, marks);

  const auto reduction = static_cast<Reduction>(mine.reduction.constant().value_or(0));
  const bool locates = reduction == Reduction::MinLocation || reduction == Reduction::MaxLocation;
  TermList keys;
  Term best;
  for (const auto& [index, scalar] : llvm::enumerate(scalars)) {
    TermList values;
    for (const Share& share : shares)
      values.push_back(valueIn(share.payload, share.sent.front().address + scalar.offset, scalar.type));
    Term value = values.front();
    if (locates && index % 2 == 1) {
      // The least location among those that hold the best value.
      value = best.constant() ? constant(INT32_MAX) : Term();
      for (const auto [key, location] : llvm::zip(keys, values))
        if (value && key == best) value = min(value, location);
    } else {
      for (const Term next : llvm::drop_begin(values))
        value = value && scalar.type.isInteger() ? combine(reduction, value, next) : Term();
    }
    if (!value || value->depth > maxReducedDepth || !play_.oracle.isExact(value)) {
      Term& shared = collective.values[index + (scans ? scalars.size() * self : 0)];
      if (!shared)
        play_.oracle.reduced.insert(shared =
                                        memory_.unknown(scalar.type, Role::Unknown, call.operand('r').text));
      value = shared;
      if (locates && index % 2 == 1)
        learn(any(terms_, llvm::map_to_vector(values, [&](Term each) { return eq(value, each); })));
      if (scalar.type.isInteger() && (reduction == Reduction::Max || reduction == Reduction::Min) && !scans)
        learn(reduction == Reduction::Max ? ge(value, values[self]) : le(value, values[self]));
    }
    keys = std::move(values);
    put(result.address + scalar.offset, scalar.type, best = value, marks);
  }
}

} // namespace parcheck::checks::mpi
