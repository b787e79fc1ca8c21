#include "checks/mpi/play.h"

#include "checks/mpi/process.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace parcheck::checks::mpi {

using namespace model;
using ir::mpi::Family;
using llvm::formatv;

namespace {

constexpr std::size_t maxPending = 600;

bool isSameType(const BasicType* a, const BasicType* b) {
  const auto fitsAny = [](const BasicType* type) {
    return !type || type->family == Family::Bytes || type->family == Family::Pair;
  };
  return fitsAny(a) || fitsAny(b) || (a->size == b->size && (a->family == b->family || a->size == 1));
}

} // namespace

std::string rankList(llvm::ArrayRef<int> ranks) {
  if (ranks.size() == 1) return formatv("rank {0}", ranks.front());
  if (ranks.size() > 3 && ranks.back() - ranks.front() + 1 == static_cast<int>(ranks.size()))
    return formatv("ranks {0} to {1}", ranks.front(), ranks.back());
  return formatv("ranks {0} and {1}", llvm::make_range(ranks.begin(), ranks.end() - 1), ranks.back());
}

void addNote(Finding& finding, Site site, std::string message) {
  if (site && site.node->span.line != 0) finding.related.push_back({site.location(), std::move(message)});
}

void addOrigin(Finding& finding, const Call& call) {
  constexpr std::size_t maxCallers = 3;
  for (const Site& caller : llvm::ArrayRef(call.callers).take_front(maxCallers))
    addNote(finding, caller, formatv("rank {0} calls '{1}' here", call.rank, caller.text()));
  addNote(finding, call.branch, "this test depends on the rank");
}

bool Collective::isComplete() const {
  return llvm::all_of(shares, [](const Share& share) { return share.call != nullptr; });
}

bool Play::Waiting::isOver() const {
  const auto done = [](const Awaited& thing) { return thing.isDone(); };
  return !stopped && (all ? llvm::all_of(things, done) : llvm::any_of(things, done));
}

Play::Play(const Setup& setup, std::deque<Fiber>& fibers)
    : setup(setup), stage(setup.program, setup.reach), oracle(stage, setup.script), fibers_(fibers),
      waiting_(setup.ranks) {
  stage.run.root = &setup.root;
  stage.ranks = setup.ranks;
  stage.openTrips = setup.detail.openTrips;
  stage.unrolls = setup.detail.unrolls;
  stage.steps = setup.steps;
  llvm::append_range(communicators.emplace_back().members, llvm::seq(setup.ranks));
}

Play::~Play() = default;

std::size_t Play::newCommunicator(Communicator communicator) {
  communicators.push_back(std::move(communicator));
  return communicators.size() - 1;
}

Record Play::run() {
  for (const int rank : llvm::seq(setup.ranks)) processes_.push_back(std::make_unique<Process>(*this, rank));
  const TermList arguments = processes_.front()->inputsOf(setup.root);
  fibers_.resize(std::max(fibers_.size(), processes_.size()));
  for (const int rank : llvm::seq(setup.ranks))
    fibers_[rank].start([&, rank] { processes_[rank]->run(arguments); });
  while (!stage.halted && advance()) {
  }

  const auto unfinished =
      llvm::filter_to_vector(llvm::seq(setup.ranks), [&](int rank) { return !fibers_[rank].hasEnded(); });
  if (!stage.halted && !faulted_) unfinished.empty() ? explainLeftovers() : explainStall();
  judge();
  stage.halted = true;
  for (const int rank : unfinished) fibers_[rank].resume();
  record.steps = setup.steps - stage.steps;
  return std::move(record);
}

/// False if nothing can happen.
bool Play::advance() {
  const auto resume = [&](std::size_t rank) {
    waiting_[rank] = {};
    fibers_[rank].resume();
    return true;
  };
  for (const std::size_t rank : llvm::seq(processes_.size()))
    if (!fibers_[rank].hasEnded() && waiting_[rank].isOver()) return resume(rank);
  if (std::optional<Match> match = network.forcedMatch()) {
    for (; match; match = network.forcedMatch()) deliver(*match);
    return true;
  }
  // A wildcard waits until all its senders have had their turn.
  if (const std::vector<Match> matches = network.openMatches(); !matches.empty()) {
    assume(Convention::ArrivalOrder);
    deliver(matches[oracle.pick({static_cast<unsigned>(matches.size()), true})]);
    return true;
  }
  for (std::size_t turn = 0; turn < processes_.size(); ++turn)
    if (const std::size_t rank = nextPoller_++ % processes_.size(); waiting_[rank].polls) return resume(rank);
  return false;
}

bool Play::await(const Call& call, llvm::ArrayRef<Awaited> things, bool all, bool polls) {
  // Even a rank that could go on lets lower ranks pass, since it is rank 0 that usually checks the input.
  if (!stage.halted) {
    waiting_[call.rank] = {&call, things, all, polls};
    fibers_[call.rank].pause();
  }
  return !stage.halted;
}

void Play::halt(int rank) {
  if (stage.halted) return;
  if (!std::exchange(faulted_, true) && !record.faults.empty()) record.faults.back().halts = true;
  waiting_[rank] = {.stopped = true};
  fibers_[rank].pause();
}

void Play::end(Record::Ending ending) {
  if (!std::exchange(stage.halted, true)) record.ending = ending;
}

Operation& Play::post(Operation operation, Envelope envelope) {
  record.communicated = true;
  if (network.sends().size() + network.receives().size() > maxPending) {
    undecided(operation.call->site, "more messages are in flight than the limit");
    end(Record::Ending::Abandoned);
  }
  operation.number = network.post(envelope);
  return operations_.emplace_back(std::move(operation));
}

void Play::deliver(Match match) {
  Operation& send = operations_[match.send];
  Operation& receive = operations_[match.receive];
  network.take(match);
  noteProgress();
  align(*send.call, *receive.call);
  receive.done = true;
  receive.partner = &send;
  if (network[match.receive].kind == Envelope::Kind::Probe) return;
  send.done = true;
  compare(*send.call, send.buffer, *receive.call, receive.buffer);
}

void Play::align(const Call& a, const Call& b) {
  if (a.trip == b.trip) return;
  record.needsEveryTrip = true;
  undecided(a.site, "the ranks' loops are not in step, and not all their trips were checked");
  end(Record::Ending::Abandoned);
}

bool Play::compare(const Call& from, const Buffer& sent, const Call& to, const Buffer& received) {
  if (isFaulty(from) || isFaulty(to) || (sent.count == received.count && sent.type == received.type))
    return true;
  const bool collective = to.signature.action == ir::mpi::Action::Collective;
  const Term bytes = sent.bytes();
  const Term room = received.bytes();
  const bool typesAgree = isSameType(sent.type->basic, received.type->basic);
  const Risk found = risk(!bytes || !room ? Term()
                          : !typesAgree   ? bytes.of(bytes.isFalse() ? 0 : 1)
                          : collective    ? ne(bytes, room)
                                          : gt(bytes, room),
                          to.site, "the data that " + to.name() + " receives suits what is sent",
                          bytes && room ? commonSizes(bytes, room) : TermList());
  if (!found) return true;
  const auto data = [&](const Buffer& buffer) { return found.text(buffer.count) + " " + buffer.type->name; };
  Finding& finding = report(collective ? Basis::Collectives : Basis::Messages,
                            collective ? "mpi-collective-mismatch" : "mpi-message-mismatch", to,
                            formatv("{0} of rank {1} {2} {3}, but rank {4} sends {5}", to.name(), to.rank,
                                    collective || !typesAgree ? "expects" : "has room for", data(received),
                                    from.rank, data(sent)),
                            found);
  if (from.site.node != to.site.node)
    finding.related.insert(finding.related.begin(), {from.site.location(), "they are sent here"});
  return false;
}

Risk Play::risk(Term fault, Site site, const llvm::Twine& whether, llvm::ArrayRef<Term> sizes) {
  Risk found = fault ? oracle.assess(fault, sizes) : Risk{Risk::Level::Unknown};
  if (found.level == Risk::Level::Unknown) undecided(site, ("it is not known whether " + whether).str());
  return found;
}

bool Play::isFaulty(const Call& call) const {
  return llvm::any_of(record.faults, [&](const Fault& fault) {
    return fault.finding.location.offset == call.site.node->span.offset &&
           fault.finding.location == call.site.location();
  });
}

Finding& Play::report(Basis basis, llvm::StringRef rule, const Call& call, std::string message, Risk risk) {
  Fault& fault = record.faults.emplace_back(Fault{{.rule = rule.str(),
                                                   .severity = Severity::Error,
                                                   .message = std::move(message),
                                                   .location = call.site.location()},
                                                  basis,
                                                  std::move(risk)});
  fault.trip = call.trip;
  // What other ranks run into once one has stopped may only follow from that.
  if (faulted_) fault.finding.rule.clear();
  addOrigin(fault.finding, call);
  return fault.finding;
}

void Play::undecided(Site site, std::string reason) {
  Note note{site ? site.location() : Location(), std::move(reason)};
  if (!stage.halted && !llvm::is_contained(record.reasons, note)) record.reasons.push_back(std::move(note));
}

Site Play::doubt(const Fault& fault) const {
  if (const Site decision = oracle.doubt(fault.basis)) return decision;
  if (fault.basis < Basis::Collectives) return {};
  if (hiddenTraffic && fault.basis == Basis::Messages) return hiddenTraffic;
  // A function out of view may make the missing call, unless it computes a number or all ranks call it alike.
  const std::vector<Site>& first = processes_.front()->unseenCalls;
  for (const auto& process : processes_) {
    const std::vector<Site>& own = process->unseenCalls;
    const bool alike = std::ranges::equal(first, own, {}, &Site::text, &Site::text) && !hiddenTraffic;
    for (const Site& call : llvm::concat<const Site>(first, own))
      if (call.node->type.kind != ir::TypeKind::Float && (!alike || fault.basis == Basis::Messages))
        return call;
  }
  return {};
}

void Play::judge() {
  const bool aborted = record.ending == Record::Ending::Aborted;
  if (faulted_ && !aborted) record.ending = Record::Ending::Faulted;
  const bool inStep = llvm::all_of(processes_, [&](const auto& process) {
    return !process->trip && process->symbolicTrips == processes_.front()->symbolicTrips;
  });
  stage.halted = false;
  llvm::erase_if(record.faults, [&](Fault& fault) {
    Finding& finding = fault.finding;
    // A program that refuses its input or its number of ranks would have ended first.
    if (finding.rule.empty() || (aborted && fault.halts && oracle.isPlain())) return true;
    const bool byTrips = fault.basis >= Basis::Collectives
                             ? fault.trip || !inStep
                             : fault.basis == Basis::Rank && fault.trip && doubt(fault);
    record.needsEveryTrip |= byTrips;
    const Site cause = doubt(fault);
    const auto inputs = cause || byTrips ? std::nullopt : oracle.witness(fault.risk);
    if (!inputs) {
      record.reasons.push_back(
          {finding.location,
           formatv("a fault could be neither shown nor ruled out{0}: {1}",
                   cause ? formatv(", for what is not known of line {0}", cause.node->span.line).str() : "",
                   finding.message)});
      return true;
    }

    finding.witness.entry = setup.root.function->name;
    finding.witness.values = {{"ranks", setup.ranks}};
    llvm::append_range(finding.witness.values, *inputs);
    fault.plain = fault.basis == Basis::Text ||
                  (fault.risk.level == Risk::Level::Certain && oracle.isPlain() && setup.script.empty());
    return false;
  });

  const bool guessed = oracle.hasGuessed() && llvm::any_of(record.faults, [](const Fault& fault) {
                         return fault.basis != Basis::Text;
                       });
  record.needsUnrolling = stage.couldUnroll && !hiddenTraffic && processes_.front()->unseenCalls.empty() &&
                          (guessed || record.assumptions.contains(Convention::BufferCovers) ||
                           (!record.reasons.empty() && !record.needsEveryTrip));
  for (const auto& process : processes_) {
    for (const Site& call : llvm::ArrayRef(process->unseenCalls).take_front(1))
      undecided(call, call.node->op == ir::Op::Gap
                          ? call.text()
                          : "'" + call.text() + "' was not followed, and may communicate");
    if (!process->symbolicTrips.empty()) assume(Convention::TripsAlike);
  }
  if (oracle.closedLoop) undecided(oracle.closedLoop, "only the first trips of this loop were checked");
  if (oracle.assumedSizes) assume(Convention::SizesFit);
  if (oracle.assumedAgreement || !stage.parsed.empty() || (!stage.results.empty() && oracle.hasGuessed()))
    assume(Convention::SameArguments);
  record.choices = oracle.choices;
}

} // namespace parcheck::checks::mpi
