// Requests: that each is completed, and that its buffers are left alone until then.
#include "checks/mpi/process.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace parcheck::checks::mpi {

using namespace model;
using llvm::formatv;

namespace {

constexpr Int maxRequestsInCall = 512;
constexpr const char* misuse = "mpi-request-misuse";

bool isPersistent(const Call& call) { return call.signature.name.ends_with("_init"); }

/// Null unless the buffer surely lies in one object.
Term objectOf(const Buffer& buffer) { return exec::objectOf(buffer.address); }

/// When two objects are one; null if that is not known. Rows that are loaded from one table are the same if
/// their indices are.
Term sameObject(Term a, Term b) {
  if (a == b) return a.of(1);
  if (a.is(Meaning::Load) && b.is(Meaning::Load)) {
    const Term table = sameObject(a[0], b[0]);
    return table ? table & eq(a[1], b[1]) : table;
  }
  const auto mayChoose = [](Term chosen, Term other) {
    return chosen.is(Meaning::Approximate) && mentions(chosen, other);
  };
  return mayChoose(a, b) || mayChoose(b, a) ? Term() : a.of(0);
}

bool mayLieIn(const Buffer& buffer, Term object) {
  return llvm::any_of(targets(buffer.address), [&](const Target& target) {
    const Term same = target.object ? sameObject(target.object, object) : Term();
    return !same || !same.isFalse();
  });
}

std::string describeUse(const Call& call, const Buffer& buffer) {
  return call.name() + (buffer.role == 's' ? " may still be reading it" : " may still be writing it");
}

} // namespace

void Process::checkRoom(const Call& call, char role, Int bytes) {
  const auto places = targets(call[role]);
  const Term extent = places.size() == 1 && places[0].object ? extentOf(places[0].object) : Term();
  if (extent && gt(places[0].offset + bytes, extent).isTrue())
    reject(call, formatv("{0} has no room for the {1} of rank {2}'s {3}", call.quoted(role),
                         role == 'R' ? "request" : "statuses", rank_, call.name()));
}

void Process::begin(const Call& call, Request request) {
  const Term earlier = call['R'].constant() ? Term() : read(call['R'], abi_->handle);
  if (const auto number =
          numberOf(earlier ? earlier.constant().value_or(0) : 0, Handle::Request, requests_.size()))
    requests_[*number].overwritten = call.site;
  if (!request.buffers.empty()) request.uses = ownerOf(objectOf(request.buffers.front())).second;
  active_.push_back(requests_.size());
  requests_.push_back(std::move(request));
  putHandle(call['R'], Handle::Request, active_.back());
  checkRoom(call, 'R', abi_->handle.size);
}

/// Nothing stands for a null request.
std::optional<std::vector<std::optional<std::size_t>>> Process::requestsOf(const Call& call) {
  const std::optional<Int> count = call.has('k') ? needed(call, call['k'], "the number of requests") : 1;
  if (!count) return std::nullopt;
  if (*count > maxRequestsInCall) {
    giveUp(call.site, call.name() + " has more requests than the limit");
    return std::nullopt;
  }
  std::vector<std::optional<std::size_t>> numbers;
  for (Int index = 0; index < *count; ++index) {
    const Term handle = read(call['R'] + index * abi_->handle.size, abi_->handle);
    const Object* home = handle.is(Meaning::Load) && handle[2].isFalse() ? run_.find(handle[0]) : nullptr;
    if (home && home->site &&
        (home->space == ir::Space::Stack || (home->space == ir::Space::Heap && home->extent))) {
      Finding& finding = play_.report(
          Basis::Messages, misuse, call,
          formatv("rank {0} gives {1} {2}, which no call has started", rank_, call.name(),
                  call.has('k') ? formatv("element {0} of {1}", toString(index), call.quoted('R')).str()
                                : call.quoted('R')));
      addNote(finding, home->site,
              "fix: start it as MPI_REQUEST_NULL, or count only the requests that were made");
      play_.halt(rank_);
      return std::nullopt;
    }
    const std::optional<Int> value = needed(call, handle, "a request");
    if (!value) return std::nullopt;
    numbers.push_back(numberOf(*value, Handle::Request, requests_.size()));
  }
  return numbers;
}

void Process::manageRequests(const Call& call) {
  const auto numbers = requestsOf(call);
  if (!numbers) return;
  if (call.signature.name.starts_with("Wait") || call.signature.name.starts_with("Test"))
    return complete(call, *numbers);
  for (const std::optional<std::size_t> number : *numbers) {
    if (!number) return reject(call, call.name() + " is given a null request");
    Request& request = requests_[*number];
    const Call& origin = *request.call;
    const bool active = llvm::is_contained(active_, *number);
    if (call.is("Cancel")) {
      play_.assume(Convention::ArrivalOrder);
      if (!request.operation) continue;
      request.operation->done = true;
      play_.network.withdraw(request.operation->number);
    } else if (call.is("Request_free")) {
      if (active && origin.has('q') && request.operation && !request.operation->done && !play_.isFaulty(call))
        addNote(
            play_.report(
                Basis::Rank, misuse, call,
                formatv("the request of an active {0} is freed, so nothing can tell when {1} has its data",
                        origin.name(), origin.quoted('r'))),
            origin.site, "the receive starts here");
      std::erase(active_, *number);
      put(call['R'], abi_->handle, constant(ir::mpi::requestNull));
    } else if (active || !isPersistent(origin)) {
      addNote(
          play_.report(Basis::Messages, misuse, call,
                       call.name() + (isPersistent(origin) ? " starts a request that is still active"
                                                           : " is given a request that is not persistent")),
          origin.site, "the request is made here");
      return play_.halt(rank_);
    } else {
      Call& again = play_.calls.emplace_back(origin);
      again.trip = trip;
      std::optional<Request> posted =
          post(again, origin.has('p') ? Envelope::Kind::Send : Envelope::Kind::Receive);
      if (!posted) return;
      request = std::move(*posted);
      active_.push_back(*number);
    }
  }
}

void Process::complete(const Call& call, const std::vector<std::optional<std::size_t>>& numbers) {
  std::vector<std::size_t> places;
  std::vector<Awaited> things;
  bool untested = false;
  for (const auto& [place, number] : llvm::enumerate(numbers))
    if (number && llvm::is_contained(active_, *number)) {
      places.push_back(place);
      things.push_back(requests_[*number].awaited());
      untested |= (!std::exchange(requests_[*number].tested, true) || isStarved()) &&
                  (things.back().operation || things.back().collective);
    }
  // A program that tries again a fixed number of times may come too early each time.
  if (call.signature.name.starts_with("Test") && polled_.insert(call.site.node).second && !untested &&
      llvm::any_of(things, [](const Awaited& thing) { return thing.operation || thing.collective; }))
    untested = isSlow();
  if (call.signature.name.ends_with("all")) checkRoom(call, 'S', Int(numbers.size()) * abi_->statusSize);
  const bool one = call.signature.name.ends_with("any");
  const bool some = call.signature.name.ends_with("some");
  const bool all = (!one && !some) || things.empty();
  if (!all) play_.assume(Convention::ArrivalOrder);
  bool done = true;
  if (call.signature.name.starts_with("Wait")) {
    if (!play_.await(call, things, all)) return;
  } else if (untested) {
    // A test may always come too early, and a program must be right when it does.
    done = false;
    notePoll();
    play_.assume(Convention::ArrivalOrder);
  } else if (const std::optional<bool> polled = poll(call, things, all)) {
    done = *polled;
  } else {
    return;
  }

  if (one && done && !things.empty()) {
    // The last comes first, since a program that counts on an order expects the opposite.
    std::erase_if(places, [&](std::size_t place) { return !requests_[*numbers[place]].awaited().isDone(); });
    places = {places.rbegin()[play_.oracle.pick({static_cast<unsigned>(places.size()), true})]};
  }
  Int finished = 0;
  if (one) put(call['i'], ir::intType, constant(ir::mpi::undefined), ByRank);
  for (const std::size_t place : done ? places : std::vector<std::size_t>()) {
    Request& request = requests_[*numbers[place]];
    if (!request.awaited().isDone()) continue;
    std::erase(active_, *numbers[place]);
    if (request.collective)
      conclude(*request.collective, request.self);
    else
      receive(request, call['S'].constant()
                           ? Term()
                           : call['S'] + (one || some ? finished : Int(place)) * abi_->statusSize);
    if (!isPersistent(*request.call))
      put(call['R'] + Int(place) * abi_->handle.size, abi_->handle, constant(ir::mpi::requestNull));
    if (one || some) put(call['i'] + finished * ir::intType.size, ir::intType, constant(place), ByRank);
    ++finished;
    play_.noteProgress();
  }
  if (call.has('f')) put(call['f'], ir::intType, terms_.truth(done), ByRank);
  if (some) put(call['x'], ir::intType, constant(things.empty() ? ir::mpi::undefined : finished), ByRank);
}

void Process::checkAllCompleted(Site end) {
  for (const std::size_t number : active_) {
    const Request& request = requests_[number];
    const Call& call = *request.call;
    if ((!request.operation && !request.collective) || play_.isFaulty(call)) continue;
    // The caller of any other root may complete what it can still reach.
    const Object* home = run_.find(targets(call['R']).front().object);
    if (end.node->op != ir::Op::Message &&
        !(home && home->space == ir::Space::Stack && request.overwritten)) {
      play_.undecided(call.site, "the wait for this request is not in view");
      continue;
    }
    Finding& finding =
        play_.report(Basis::Messages, misuse, call,
                     formatv("the request {0} of {1} is {2}", call.quoted('R'), call.name(),
                             request.overwritten ? "overwritten before it is completed" : "never completed"));
    finding.related.insert(
        finding.related.begin(),
        {(request.overwritten ? request.overwritten : end).location(),
         request.overwritten
             ? "a later request takes its place here"
             : formatv("rank {0} gets here without a wait or a successful test", rank_).str()});
    return play_.halt(rank_);
  }
}

void Process::touched(const Node& node, Term address, Term bytes, const Recorded& what) {
  if (node.op == ir::Op::Touch && node.kids[1].text == "reserve") reserved_.insert(address);
  if (active_.empty()) return;
  if (node.op == ir::Op::Update) checkGrowth(node, address - Int{ir::pointerType.size});
  const bool writes = what.mode != Mode::Read;
  for (const Target& target : targets(address))
    for (const std::size_t number : active_)
      if (target.object && llvm::any_of(requests_[number].buffers, [&](const Buffer& buffer) {
            return (writes || buffer.role != 's') && mayLieIn(buffer, target.object);
          }))
        suspects_.push_back({number,
                             site(node),
                             {writes ? 'r' : 's', target.object + target.offset, bytes},
                             state_.path & target.condition,
                             what.vague || untested_});
  stage_.steps -= static_cast<long>(active_.size());
  if (isCertain()) settled();
}

/// An update of a container's size appends to it, which may move its storage.
void Process::checkGrowth(const Node& node, Term container) {
  for (const std::size_t number : active_)
    for (const Buffer& buffer : requests_[number].buffers) {
      const Call& call = *requests_[number].call;
      const Term storage = objectOf(buffer);
      if (!storage || ownerOf(storage).first != container || reserved_.contains(container) ||
          buffer.count.isFalse() || play_.isFaulty(call) ||
          read(container, ir::pointerType, ir::LoadKind::Owned) != storage)
        continue;
      const std::string what = formatv("'{0}' grows, which may move its elements, while {1}", node.text,
                                       describeUse(call, buffer));
      if (!isCertain() || untested_) return play_.undecided(site(node), what);
      Finding& finding = play_.report(Basis::Rank, misuse, call, what);
      finding.severity = Severity::Warning;
      finding.location = site(node).location();
      addNote(finding, call.site, "fix: wait for this request first, or reserve the room before it starts");
    }
}

void Process::checkConflicts(const Call& call, const Buffer& buffer) {
  for (const std::size_t number : active_)
    if (!play_.isFaulty(call)) judge({number, call.site, buffer, terms_.truth(true)}, &call);
}

void Process::settled() {
  Substitution resolved;
  for (Suspect suspect : std::exchange(suspects_, {})) {
    for (Term* term : {&suspect.used.address, &suspect.used.count, &suspect.path}) *term = resolved(*term);
    // Attempts at a loop that were undone have left placeholders without a value.
    if (!suspect.used.address.has(Pending) && !suspect.path.has(Pending) && !suspect.path.isFalse())
      judge(suspect, nullptr);
  }
  for (const std::size_t number : active_) checkLifetimes(requests_[number]);
}

void Process::checkLifetimes(const Request& request) {
  const Call& call = *request.call;
  for (const Buffer& buffer : request.buffers) {
    Term variable = objectOf(buffer);
    // Storage that its container has been asked for since may have been moved to another.
    if (const auto [container, uses] = ownerOf(variable); container && uses == request.uses)
      variable = container;
    const Object* home = variable ? run_.find(variable) : nullptr;
    if (!home || !home->function || isAlive(variable) || buffer.count.isFalse() || play_.isFaulty(call))
      continue;
    addNote(play_.report(Basis::Messages, misuse, call,
                         formatv("the life of {0} ends while {1}", call.quoted(buffer.role),
                                 describeUse(call, buffer))),
            home->site, "fix: wait for the request before this variable goes out of scope");
    return play_.halt(rank_);
  }
}

void Process::judge(const Suspect& suspect, const Call* by) {
  const Request& request = requests_[suspect.request];
  const Call& call = *request.call;
  Buffer used = suspect.used;
  if (!used.type) used.type = datatypeOf(call, constant(ir::mpi::byteType));
  if (suspect.vague && !used.count.constant()) used.count = constant(1);
  const auto mine = targets(used.start());
  for (const Buffer& buffer : request.buffers) {
    const auto theirs = targets(buffer.start());
    if ((used.role == 's' && buffer.role == 's') || play_.isFaulty(call) ||
        llvm::none_of(mine, [&](const Target& a) { return a.object && mayLieIn(buffer, a.object); }))
      continue;
    Term overlap = terms_.truth(false);
    TermList sizes;
    for (const Target& a : mine)
      for (const Target& b : theirs) {
        const Term same = a.object && b.object ? sameObject(a.object, b.object) : Term();
        if (!overlap || (same && same.isFalse())) continue;
        if (same && !same.constant()) play_.assume(Convention::DistinctRows);
        overlap = same && used.span() && buffer.span()
                      ? overlap | (same & a.condition & b.condition & used.meets(buffer, b.offset - a.offset))
                      : Term();
        for (const Term size : {b.offset, buffer.count, b.object ? extentOf(b.object) : Term()})
          if (size && !size.has(Approximate | Pending)) llvm::append_range(sizes, leaves(size));
      }
    if (overlap && overlap.isFalse() && !suspect.vague) continue;
    // A test of floating-point data can go either way, whatever the indices are.
    for (const Term leaf : leaves(suspect.path))
      if (leaf.is(Meaning::Pure) && !leaf->args.empty() && leaf[0]->sort == Sort::Real) sizes.push_back(leaf);
    const std::string name = by ? by->quoted(used.role) : "'" + suspect.site.text() + "'";
    const std::string whether = name + " is in the buffer of an unfinished " + call.name();
    const Risk risk = play_.risk(overlap ? overlap & suspect.path : Term(), suspect.site, whether, sizes);
    const bool sure =
        risk && used.isExact() && buffer.isExact() && !(suspect.vague && !suspect.path.isTrue());
    if (!sure && (risk || (suspect.vague && risk.level == Risk::Level::None)))
      play_.undecided(suspect.site, "it is not known whether " + whether);
    if (!sure) continue;
    Risk certain = risk;
    if (!risk.condition.has(Input)) certain.level = Risk::Level::Certain;
    Finding& finding = play_.report(Basis::Rank, misuse, by ? *by : call,
                                    formatv("{0} is {1} while {2}", name,
                                            by                 ? "given to " + by->name()
                                            : used.role == 's' ? "read"
                                                               : "changed",
                                            describeUse(call, buffer)),
                                    certain);
    finding.location = suspect.site.location();
    finding.subject = formatv("the request of line {0}", call.site.node->span.line);
    finding.witness.touches = {
        {finding.location, {}, {}, call.operand(buffer.role).text, {}, used.role != 's'}};
    finding.related.insert(
        finding.related.begin(),
        {call.site.location(), formatv("rank {0} starts the request {1} here", rank_, call.quoted('R'))});
    addNote(finding, suspect.site, "fix: wait for the request first, or use another buffer");
    requests_[suspect.request].buffers.clear();
    return;
  }
}

void Process::freeMemory(const Call& call) {
  const Term pointer = call.arguments.front();
  for (const std::size_t number : isCertain() && !pointer.constant() ? active_ : std::vector<std::size_t>()) {
    Request& request = requests_[number];
    const auto held = llvm::find_if(request.buffers, [&](const Buffer& buffer) {
      return objectOf(buffer) == pointer && !buffer.count.isFalse();
    });
    if (held == request.buffers.end()) continue;
    Finding& finding =
        play_.report(Basis::Rank, misuse, call,
                     formatv("{0} is freed while {1}", call.quoted('-'), describeUse(*request.call, *held)));
    finding.related.insert(finding.related.begin(), {request.call->site.location(),
                                                     formatv("rank {0} starts the request here", rank_)});
    return play_.halt(rank_);
  }
}

} // namespace parcheck::checks::mpi
