// A rank's life from MPI_Init to MPI_Finalize, and the dispatch of its calls.
#include "checks/mpi/process.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <array>

namespace parcheck::checks::mpi {

using namespace model;
using exec::mpi::Threads;
using ir::mpi::Action;
using llvm::formatv;

namespace {

constexpr std::array threadLevels = {"MPI_THREAD_SINGLE", "MPI_THREAD_FUNNELED", "MPI_THREAD_SERIALIZED",
                                     "MPI_THREAD_MULTIPLE"};
constexpr Int serialized = 2;
constexpr Int multiple = 3;

/// One-sided calls and those on files match no send, receive or collective that is followed.
bool keepsToItself(llvm::StringRef name) {
  return llvm::any_of(std::array{"Win_", "File_", "Put", "Get", "Accumulate", "Fetch_", "Compare_"},
                      [&](const char* start) { return name.starts_with(start); });
}

} // namespace

Process::Process(Play& play, int rank) : Rank(play.stage), play_(play), rank_(rank) {}

void Process::run(const TermList& arguments) {
  const ir::Routine& root = play_.setup.root;
  const Term returned = runFrom(root, arguments);
  const Term result = exit_.first ? exit_.second : returned;
  if (stage_.halted || finalized_) return;
  // The launcher ends all ranks when one fails.
  if (!result || ((root.isMain() || exit_.first) && result.constant().value_or(0) != 0))
    return play_.end(Record::Ending::Aborted);
  const Site end = exit_.first ? exit_.first : Site{root.unit, &root.function->body.kids.back()};
  if (!root.isMain() || !started_) return checkAllCompleted(end);
  // The other ranks get as far as they can, which the notes show.
  if (!play_.await(*started_, {}, false, true)) return;
  if (play_.setup.endsOutOfSight ||
      (!unseenCalls.empty() && unseenCalls.back().node->type.kind != ir::TypeKind::Float))
    return play_.undecided(end, "the call of MPI_Finalize is not in view");
  Finding& finding =
      play_.report(Basis::Collectives, "mpi-lifecycle", *started_,
                   formatv("rank {0} starts MPI here, and ends without calling MPI_Finalize", rank_));
  addNote(finding, end, exit_.first ? "it exits here" : "'main' ends here");
  addNote(finding, lastExit_, "it last jumps ahead at this test");
  for (const Call& other : llvm::reverse(play_.calls))
    if (other.rank != rank_ && other.signature.action != Action::Start &&
        other.signature.action != Action::Finalize) {
      addNote(finding, other.site, formatv("rank {0} has got as far as this {1}", other.rank, other.name()));
      break;
    }
  play_.halt(rank_);
}

bool Process::isSlow() {
  if (!play_.slow) play_.slow = play_.oracle.pick({}) == 1;
  return *play_.slow;
}

void Process::giveUp(Site site, std::string reason) {
  play_.undecided(site, std::move(reason));
  play_.end(Record::Ending::Abandoned);
}

Term Process::message(const Node& node, const TermList& arguments) {
  abi_ = &abiOf(node.as<ir::mpi::Library>());
  Call call{site(node), ir::mpi::signatureOf(node.text), arguments, rank_};
  const Action action = call.signature.action;
  if (llvm::StringRef(node.text).contains("_attach")) attached_ = true;
  if (call.is("Buffer_detach") && isCertain()) attached_ = false;
  if (action == Action::Quiet || action == Action::Anytime) {
    const Term result = eval(node.kids.back());
    return node.type == ir::intType ? constant(0) : result;
  }
  if (action == Action::Abort || action == Action::Exit) {
    if (isCertain() && action == Action::Abort) play_.end(Record::Ending::Aborted);
    if (isCertain() && action == Action::Exit) exit_ = {site(node), arguments.front()};
    return eval(node.kids.back());
  }
  if (!isCertain() && call.signature.involvesOthers()) {
    rehearseCall(call);
    return constant(0);
  }

  for (const Scope* scope : scopesBetween(scope_))
    if (scope->kind == ScopeKind::Call && scope->site.node->op == ir::Op::Call)
      call.callers.push_back(scope->site);
  call.branch = branch_;
  call.trip = trip;
  if (isCertain()) {
    shareFacts();
    call.arguments = Substitution()(call.arguments);
    settled();
  }
  // Requests and pending messages refer to their calls.
  const Call& kept = call.signature.involvesOthers() ? play_.calls.emplace_back(std::move(call)) : call;
  if (!isCertain() || isAllowed(kept)) perform(kept);
  return constant(0);
}

void Process::perform(const Call& call) {
  switch (call.signature.action) {
  case Action::Ask: return ask(call);
  case Action::Free: return freeMemory(call);
  case Action::Datatype: return manageDatatype(call);
  case Action::Pack: return pack(call);
  case Action::Group: return manageGroup(call);
  case Action::Topology: return askTopology(call);
  case Action::Start: return start(call);
  case Action::Finalize: return finalize(call);
  case Action::Transfer: return transfer(call);
  case Action::Probe: return probe(call);
  case Action::Request: return manageRequests(call);
  case Action::Collective: return collective(call);
  case Action::NewCommunicator: return makeCommunicator(call);
  case Action::FreeCommunicator: return freeCommunicator(call);
  default:
    play_.undecided(call.site, call.name() + " is not modelled");
    if (!keepsToItself(call.signature.name)) play_.hiddenTraffic = call.site;
    blur(call);
  }
}

/// Only the effects on memory, for the summary of a loop.
void Process::rehearseCall(const Call& call) {
  const Action action = call.signature.action;
  if (action != Action::Transfer && action != Action::Collective && action != Action::Request &&
      action != Action::Probe)
    return blur(call);
  for (const auto [role, address] : llvm::zip(call.signature.parameters, call.arguments)) {
    if (address.constant()) continue;
    const bool several = call.has('k') && call.signature.name.ends_with("some");
    if (isStarved() && (role == 'f' || role == 'x') &&
        (call.signature.name.starts_with("Test") || call.is("Iprobe")))
      put(address, ir::intType, constant(0), ByRank);
    else if (role == 'f' || role == 'x' || role == 'i')
      overwrite(address, several && role == 'i' ? memory_.unknown(ir::sizeType) : constant(ir::intType.size));
    if (role == 'S')
      overwrite(address, call.has('k') ? memory_.unknown(ir::sizeType) : constant(abi_->statusSize));
    if (role != 'r' && role != 'b') continue;
    const BasicType* type = ir::mpi::basicType(static_cast<std::int64_t>(call['y'].constant().value_or(0)));
    const bool once = !call.has('N') && !call.has('C') &&
                      (action != Action::Collective || !call.has('n') || call.is("Scatter"));
    const Term bytes = type && once ? call['n'] * Int{type->size} : memory_.unknown(ir::sizeType);
    overwrite(address, bytes);
    if (action == Action::Collective && (call.is("Bcast") || call.signature.name.starts_with("All")))
      setMarks(address, bytes, call.signature.name.starts_with("Alltoall") ? ByRank : 0, true);
  }
}

bool Process::isAllowed(const Call& call) {
  const Action action = call.signature.action;
  if (action == Action::Free || call.is("Initialized") || call.is("Finalized")) return true;
  const bool early = !started_ && action != Action::Start && play_.setup.root.isMain() &&
                     !play_.setup.startsOutOfSight && unseenCalls.empty();
  const bool again = started_ && action == Action::Start;
  if (finalized_ || early || again) {
    Finding& finding =
        play_.report(Basis::Rank, "mpi-lifecycle", call,
                     call.name() + (early        ? " is called before MPI_Init"
                                    : finalized_ ? " is called after MPI_Finalize"
                                                 : " is called when MPI has been started already"));
    if (!early)
      finding.related.insert(finding.related.begin(), {(finalized_ ? finalized_ : started_->site).location(),
                                                       finalized_ ? "MPI ends here" : "MPI starts here"});
    play_.halt(rank_);
    return false;
  }
  for (const auto [role, address] : llvm::zip(call.signature.parameters, call.arguments))
    if (llvm::StringRef("Rfix").contains(role) && !(call.has('k') && role != 'f') &&
        play_.oracle.settle(rank_, address, call.site).isFalse()) {
      reject(call, formatv("{0} is given a null pointer for its {1}", call.name(),
                           role == 'R'   ? "request"
                           : role == 'f' ? "flag"
                                         : "result"));
      return false;
    }
  if (threads_ == Threads::Master || !call.signature.involvesOthers()) return true;

  if (threads_ != Threads::AnyOne) {
    play_.hiddenTraffic = call.site;
    play_.undecided(call.site, "several threads make this call, and only one of them was followed");
  }
  const Int wanted = threads_ == Threads::Many ? multiple : serialized;
  if (const auto level = threadLevel_ ? threadLevel_.constant() : std::nullopt;
      level && *level >= 0 && *level < wanted && !play_.isFaulty(call)) {
    Finding& finding = play_.report(
        Basis::Text, "mpi-lifecycle", call,
        formatv("{0} is called by {1}, which needs {2}, but the program asks for {3}", call.name(),
                threads_ == Threads::Many ? "several threads at once" : "threads other than the master",
                threadLevels[wanted], threadLevels[*level]));
    finding.subject = "the thread level";
    finding.related.clear();
    addNote(
        finding, started_->site,
        formatv("fix: ask for {0} with MPI_Init_thread, and test what it provides", threadLevels[wanted]));
    addNote(finding, team_, "the threads start here");
  }
  return true;
}

void Process::start(const Call& call) {
  started_ = &call;

  threadLevel_ = call.is("Init") ? constant(0) : call.arguments[2];
  if (call.has('x')) put(call['x'], ir::intType, threadLevel_);
}

void Process::finalize(const Call& call) {
  checkAllCompleted(call.site);
  finalized_ = call.site;
}

void Process::ask(const Call& call) {
  const bool inSight = started_ || (play_.setup.root.isMain() && !play_.setup.startsOutOfSight);
  if (call.has('m')) {
    const std::optional<View> view = viewOf(call);
    if (!view) return blur(call);
    const bool ofWorld = view->size == stage_.ranks;
    return put(call['x'], ir::intType, constant(call.is("Comm_rank") ? view->self : view->size),
               call.is("Comm_rank") || !ofWorld ? ByRank : 0);
  }
  if (call.is("Initialized")) return put(call['x'], ir::intType, terms_.truth(started_ || !inSight));
  if (call.is("Finalized")) return put(call['x'], ir::intType, terms_.truth(bool(finalized_)));
  if (call.is("Query_thread")) return threadLevel_ ? put(call['x'], ir::intType, threadLevel_) : blur(call);
  if (!call.is("Get_count")) return put(call['x'], ir::longType, call.arguments[0]);

  const Datatype* type = datatypeOf(call, call['t']);
  const Term status = call.arguments[0];
  if (!type || !type->size || type->size.constant().value_or(0) <= 0 || status.constant()) return blur(call);
  const Term bytes = read(status + abi_->statusBytes, ir::longType);
  put(call['x'], ir::intType, div(bytes, type->size), marksAt(status + abi_->statusBytes, constant(1)));
}

void Process::reject(const Call& call, std::string message, Risk risk) {
  if (!isCertain()) return;
  play_.report(Basis::Rank, "mpi-invalid-argument", call, std::move(message), std::move(risk));
  play_.halt(rank_);
}

std::optional<Int> Process::known(const Call& call, Term value) {
  if (value.constant() || !isCertain()) return value.constant();
  value = play_.oracle.settle(rank_, value, call.site);
  return value->sort == Sort::Pointer ? value.constant() : play_.oracle.pinned(value);
}

std::optional<Int> Process::needed(const Call& call, Term value, const llvm::Twine& what) {
  const std::optional<Int> found = known(call, value);
  if (!found && isCertain()) giveUp(call.site, (what + " of " + call.name() + " is not known").str());
  return found;
}

std::optional<std::vector<Int>> Process::neededInts(const Call& call, Term array, Int count,
                                                    const llvm::Twine& what) {
  constexpr Int mostInts = 256;
  std::vector<Int> values;
  for (Int index = 0; index < std::min(count, mostInts); ++index) {
    const std::optional<Int> value = needed(call, intAt(array, index), what);
    if (!value) return std::nullopt;
    values.push_back(*value);
  }
  return values;
}

void Process::put(Term address, ir::Type type, Term value, unsigned marks) {
  if (address.constant()) return;
  write(address, type, value);
  setMarks(address, constant(type.size), marks | controlMarks_, isCertain());
}

void Process::putHandle(Term address, Handle kind, std::size_t number) {
  put(address, abi_->handle, constant(static_cast<Int>(kind) + number));
}

std::optional<std::size_t> Process::numberOf(Int handle, Handle kind, std::size_t count) {
  const Int number = handle - static_cast<Int>(kind);
  return number >= 0 && number < count ? std::optional<std::size_t>(number) : std::nullopt;
}

} // namespace parcheck::checks::mpi
