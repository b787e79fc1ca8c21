#include "checks/mpi/programs.h"

#include "checks/mpi/process.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <array>

namespace parcheck::checks::mpi {

using namespace model;
using ir::mpi::Action;
using llvm::formatv;
using Ending = Record::Ending;

namespace {

// Limits on the work for one program; docs/mpi.md states them.
constexpr std::array usualCounts{2, 3, 4, 5, 6, 7, 8};
constexpr std::array largerCounts{9, 12, 16}; ///< For a program that accepts none of the usual ones.
constexpr long maxSteps = 2'000'000;
constexpr long maxStepsPerPlay = 400'000;
constexpr long maxStepsUnrolled = 200'000;
constexpr long maxStepsBeforeUnrolling =
    25'000; ///< Of a play that stopped short, and so is only a beginning.
constexpr std::size_t maxPlaysPerCount = 96;
/// Once a proof is out of reach, only this many ranks are searched for a fault, and only near the first path.
constexpr int searchedRanks = 4;
constexpr std::size_t maxSearchedPlays = 16;
constexpr long maxSearchedSteps = 400'000;
constexpr long maxRefusedSteps = 50'000; ///< In the search for a number of ranks that the program accepts.
constexpr int openTripsPlayed = 6;
constexpr std::size_t maxReasons = 4;

bool makes(const ir::Routine& routine, Action action) {
  bool found = false;
  ir::walk(routine.function->body, [&](const Node& node) {
    found |= node.op == ir::Op::Message && ir::mpi::signatureOf(node.text).action == action;
  });
  return found;
}

std::string countList(const std::vector<int>& counts) {
  return llvm::StringRef(rankList(counts)).split(' ').second.str() + " ranks";
}

bool sharePlace(const Finding& a, const Finding& b) {
  const auto mentions = [](const Finding& finding, const Location& place) {
    return !finding.related.empty() && finding.related.front().location == place;
  };
  return a.location == b.location || mentions(a, b.location) || mentions(b, a.location);
}

class Exploration {
public:
  Exploration(const ir::Program& program, const exec::mpi::Reach& reach, const ir::Routine& root)
      : setup_{program, reach, root}, called_(ir::closure(root)) {
    for (const ir::Routine& other : program.routines()) {
      if (!other.reachesMpi || other.isMain() || called_.contains(&other)) continue;
      setup_.startsOutOfSight |= makes(other, Action::Start);
      setup_.endsOutOfSight |=
          makes(other, Action::Finalize) && (other.addressTaken || other.callers.empty());
    }
    const ir::Function& function = *root.function;
    outcome_.verdict = {locate(*root.unit, function.span), function.lastLine,
                        root.isMain() ? "mpi program" : "mpi function", function.name};
  }

  Outcome run(const Options& options) {
    explore(usualCounts);
    if (!isSearching() && llvm::none_of(counts_, std::mem_fn(&Count::accepted))) explore(largerCounts);
    // A rank that does not exist may only mean that the program needs more of them.
    if (llvm::any_of(seen_, [&](const Seen& seen) {
          return seen.fault.halts && seen.fault.finding.rule == "mpi-invalid-argument" &&
                 seen.counts.size() == usualCounts.size();
        }))
      explore(largerCounts.back());
    // Only exact values can clear a fault that summarised ones showed.
    if (isSearching() && seen_.empty())
      for (auto& [fault, count] : unconfirmed_) add(std::move(fault), *count);
    if (isSearching()) checkText();
    conclude();
    std::erase_if(outcome_.findings, [&](const Finding& finding) {
      if (options.rules.contains(finding.rule)) return false;
      undecided(
          {finding.location, "a fault of the rule " + finding.rule + ", which is off, may hide others"});
      return true;
    });
    return std::move(outcome_);
  }

private:
  /// The plays of one number of ranks.
  struct Count {
    int ranks = 0;
    Detail detail;
    std::deque<std::vector<unsigned>> scripts{{}};
    std::size_t plays = 0;
    bool accepted = false; ///< Some play got past the program's own checks.
    bool halted = false;

    bool isFresh() const { return plays == 0 && !detail.unrolls && detail.openTrips == 0; }
  };
  struct Seen {
    Fault fault;
    std::vector<int> counts;
    bool plain = true;
  };

  void explore(llvm::ArrayRef<int> numbers) {
    const std::size_t first = counts_.size();
    for (const int ranks : numbers) counts_.push_back({ranks});
    // Every number gets its first play before any gets a second.
    for (Count& count : llvm::drop_begin(counts_, first))
      for (count.detail = detail_; count.plays == 0;) playNext(count);
    for (Count& count : llvm::drop_begin(counts_, first))
      while (!count.scripts.empty() && !count.halted) {
        if (isSearching() && count.plays > 0 &&
            (count.ranks > searchedRanks || count.plays >= maxSearchedPlays))
          break;
        if (count.plays >= maxPlaysPerCount) {
          undecided({{}, "the program has more paths than the limit"});
          break;
        }
        playNext(count);
      }
  }

  bool isSearching() const { return !outcome_.verdict.reasons.empty() || !seen_.empty(); }

  void playNext(Count& count) {
    const bool refused =
        !isSearching() && count.isFresh() && llvm::none_of(counts_, std::mem_fn(&Count::accepted));
    if (maxSteps - steps_ >= (refused ? maxRefusedSteps : isSearching() ? maxSearchedSteps : maxSteps)) {
      count.scripts.clear();
      ++count.plays;
      cutShort_ = true;
      if (refused) steps_ = 0; // Plays that end early find no fault either.
      if (!isSearching())
        undecided({{},
                   refused ? "no number of ranks that the program accepts was found within the limit"
                           : "the limit on the work for one MPI program was reached"});
      return;
    }
    setup_.script = std::move(count.scripts.front());
    count.scripts.pop_front();
    setup_.ranks = count.ranks;
    setup_.detail = count.detail;
    setup_.steps = std::min(steps_, count.detail.unrolls ? maxStepsUnrolled : maxStepsPerPlay);
    Record record = Play(setup_, fibers_).run();
    steps_ -= record.steps;
    if (retries(count, record)) return;
    // More ranks would only take longer.
    if (record.steps >= setup_.steps) steps_ = 0;
    for (Fault& fault : record.faults) add(std::move(fault), count);

    ++count.plays;

    count.accepted |= record.ending != Ending::Aborted &&
                      (record.communicated || record.ending == Ending::Faulted || !hasTraffic());
    assumptions_.insert(record.assumptions.begin(), record.assumptions.end());
    for (Note& reason : record.reasons) undecided(std::move(reason));
    branch(count, record.choices);
  }

  /// Starts the number of ranks afresh, if its loops are better played in another way.
  bool retries(Count& count, Record& record) {
    Detail wanted = count.detail;
    const bool tooLong =
        record.ending == Ending::Abandoned && record.faults.empty() && record.steps > maxStepsBeforeUnrolling;
    if (wanted.unrolls && record.steps >= setup_.steps) {
      wanted.unrolls = mayUnroll_ = false;
    } else if (record.needsEveryTrip && wanted.openTrips == 0 &&
               llvm::none_of(record.faults, std::mem_fn(&Fault::halts))) {
      wanted.openTrips = openTripsPlayed;
    } else if (record.needsUnrolling && !wanted.unrolls && mayUnroll_ && seen_.empty() && !tooLong) {
      wanted.unrolls = true;
      for (Fault& fault : record.faults) unconfirmed_.emplace_back(std::move(fault), &count);
    } else {
      return false;
    }
    if (setup_.script.empty() || wanted.unrolls != count.detail.unrolls) detail_ = wanted;
    for (Count& other : counts_)
      if (&other == &count || (other.ranks > count.ranks && other.detail.unrolls != wanted.unrolls))
        other = {.ranks = other.ranks, .detail = wanted, .accepted = other.accepted};
    return true;
  }

  /// Queues each play that differs from the last in one choice that its script left open.
  void branch(Count& count, const std::vector<Choice>& choices) const {
    constexpr std::size_t maxOrderChoices = 3;
    std::vector<unsigned> script = setup_.script;
    std::size_t ofOrder = 0;
    for (const Choice& choice : llvm::drop_begin(choices, std::min(script.size(), choices.size()))) {
      script.push_back(0);
      // The orders of arrival are too many to try, so a few stand for all, by an assumption.
      if (choice.ofOrder &&
          (!setup_.script.empty() || count.ranks > searchedRanks || ++ofOrder > maxOrderChoices))
        continue;
      for (unsigned option = 1; option < choice.options && count.scripts.size() <= maxPlaysPerCount;
           ++option) {
        count.scripts.push_back(script);
        count.scripts.back().back() = option;
      }
    }
  }

  void add(Fault fault, Count& count) {
    count.halted |= fault.halts;
    count.accepted = true;
    // One mistake often stops the program in different places for different numbers of ranks.
    auto twin = llvm::find_if(seen_, [&](const Seen& other) {
      const Finding& a = fault.finding;
      const Finding& b = other.fault.finding;
      return sharePlace(a, b) || (!a.subject.empty() && a.subject == b.subject) ||
             (fault.halts && other.fault.halts && a.rule == b.rule);
    });
    const bool plain = fault.plain;
    if (twin == seen_.end()) twin = seen_.insert(twin, {std::move(fault)});
    if (llvm::is_contained(twin->counts, count.ranks)) return;
    twin->counts.insert(llvm::upper_bound(twin->counts, count.ranks), count.ranks);
    twin->plain &= plain;
  }

  bool hasTraffic() const {
    return llvm::any_of(called_, [](const ir::Routine* routine) {
      return routine->reachesMpi &&
             (makes(*routine, Action::Transfer) || makes(*routine, Action::Collective));
    });
  }

  /// A datatype can be held against its buffer even in a call that no play reached.
  void checkText() {
    for (const ir::Routine* routine : called_)
      if (routine->reachesMpi && !routine->function->pattern)
        checkText(*routine->unit, routine->function->body);
  }

  void checkText(const ir::Unit& unit, const Node& node) {
    bool varies = node.op != ir::Op::Select;
    if (!varies) ir::walk(node.kids.front(), [&](const Node& part) { varies |= part.op == ir::Op::Local; });
    // A test of types alone, as in a template, may guard the call.
    if (!varies && node.kids.front().op != ir::Op::Binary) return;
    for (const Node& kid : node.kids) checkText(unit, kid);
    if (node.op != ir::Op::Message) return;
    const Call call{{&unit, &node}, ir::mpi::signatureOf(node.text)};
    for (const char role : {'s', 'r', 'b'}) {
      if (!call.has(role)) continue;
      const Node& handle = call.operand(role == 'r' ? 'y' : 't').kids.back();
      const BasicType* type = handle.op == ir::Op::Int ? ir::mpi::basicType(handle.value) : nullptr;
      const std::optional<Finding> finding = type ? checkElements(call, role, *type, {}) : std::nullopt;
      if (finding &&
          llvm::none_of(seen_, [&](const Seen& other) { return sharePlace(*finding, other.fault.finding); }))
        seen_.push_back({{*finding}});
    }
  }

  void undecided(Note reason) {
    std::vector<Note>& reasons = outcome_.verdict.reasons;
    if (reason.location.line == 0) reason.location = outcome_.verdict.location;
    if (reasons.size() < maxReasons && std::ranges::count(reasons, reason.location, &Note::location) == 0)
      reasons.push_back(std::move(reason));
  }

  void conclude() {
    std::vector<int> accepted;
    for (const Count& count : counts_)
      if (count.accepted) accepted.push_back(count.ranks);
    if (accepted.empty() && outcome_.verdict.reasons.empty())
      undecided({{}, "with each number of ranks that was tried, the program ends early"});

    for (Seen& seen : seen_) {
      Finding& finding = outcome_.findings.emplace_back(std::move(seen.fault.finding));
      const bool always = (seen.counts == accepted && !cutShort_) || seen.fault.basis == Basis::Text;
      if (!always || !seen.plain || (!setup_.root.isMain() && seen.fault.basis != Basis::Text))
        finding.severity = Severity::Warning;
      finding.region = outcome_.verdict.location;
      finding.function = finding.witness.entry = outcome_.verdict.function;
      if (seen.fault.basis == Basis::Text) continue;
      std::string note = formatv("shown with {0} ranks", finding.witness.values.front().value);
      for (const Binding& input : llvm::drop_begin(finding.witness.values))
        note += formatv(", {0} = {1}", input.name, input.value);
      if (seen.counts.size() > 1) note += "; it happens with " + countList(seen.counts);
      finding.related.push_back({finding.location, std::move(note)});
    }
    if (accepted.empty()) return;
    outcome_.verdict.details.push_back("played with " + countList(accepted));
    assumptions_.insert(Convention::RankCounts);
    if (!setup_.root.isMain()) assumptions_.insert(Convention::SameArguments);
    for (const Convention convention : assumptions_)
      outcome_.verdict.assumptions.push_back(
          {std::string(conventionNames[static_cast<std::size_t>(convention)]),
           explain(convention, accepted)});
  }

  std::string explain(Convention convention, const std::vector<int>& accepted) const {
    switch (convention) {
    case Convention::RankCounts: return "it runs on " + countList(accepted);
    case Convention::SameArguments:
      return setup_.root.isMain() ? "every rank gets the same arguments and reads the same input"
                                  : "every rank of its communicator calls it, with the same sizes";
    case Convention::TripsAlike: return "the ranks make each later trip of a long loop together";
    case Convention::ArrivalOrder:
      return "the orders of arrival that were not tried are as harmless as those that were";
    case Convention::DistinctRows: return "the rows of a table of pointers do not overlap";
    case Convention::BufferCovers: return "buffers whose allocation is out of view hold what the calls move";
    case Convention::IndicesInRange: return "ranks that come from the input or the data are valid";
    default: return "sizes that come from the input are not tiny, and do not overflow";
    }
  }

  Setup setup_;
  const llvm::SetVector<const ir::Routine*> called_;
  std::deque<Fiber> fibers_;
  std::deque<Count> counts_;
  std::vector<Seen> seen_;
  std::set<Convention> assumptions_;
  Outcome outcome_;

  long steps_ = maxSteps;
  Detail detail_; ///< That earlier numbers of ranks have needed.
  std::vector<std::pair<Fault, Count*>> unconfirmed_;
  bool mayUnroll_ = true;
  bool cutShort_ = false;
};

} // namespace

std::vector<Outcome> checkPrograms(const ir::Program& program, const Options& options) {
  std::vector<Outcome> outcomes;
  if (llvm::none_of(program.routines(), [](const ir::Routine& routine) { return routine.reachesMpi; }) ||
      llvm::none_of(options.rules, [](llvm::StringRef rule) { return rule.starts_with("mpi-"); }))
    return outcomes;
  const exec::mpi::Reach reach(program);
  // A function that a header gives to many units, or a template's instances, is played once.
  std::map<Location, const ir::Routine*> roots;
  std::set<Location> called;
  const bool whole = llvm::any_of(
      program.routines(), [&](const ir::Routine& each) { return each.isMain() && reach.communicates(each); });
  for (const ir::Routine& routine : program.routines()) {
    if (!reach.communicates(routine)) continue;
    // What a header offers and a whole program leaves unused is no part of that program.
    if (whole && routine.callers.empty() && routine.function->span.file != 0 && !routine.isMain()) continue;
    const Location place = locate(*routine.unit, routine.function->span);
    if (!routine.callers.empty() || (routine.addressTaken && whole)) called.insert(place);
    if (const ir::Routine*& root = roots[place]; !root || root->function->pattern) root = &routine;
  }
  for (const auto& [place, root] : roots)
    if (place.line != 0 && !called.contains(place))
      outcomes.push_back(Exploration(program, reach, *root).run(options));
  return outcomes;
}

} // namespace parcheck::checks::mpi
