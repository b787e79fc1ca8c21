// One execution of an MPI program on a given number of ranks. No send is buffered unless it asks to be, and
// every collective waits for all its members, which is the least that MPI promises.
#pragma once

#include "checks/mpi/call.h"
#include "checks/mpi/fiber.h"
#include "checks/mpi/network.h"
#include "checks/mpi/oracle.h"
#include "model/assumptions.h"

#include <llvm/ADT/Twine.h>

#include <set>

namespace parcheck::checks::mpi {

using model::Finding;

/// How much of its loops a play goes through trip by trip; see Stage.
struct Detail {
  int openTrips = 0;
  bool unrolls = false;
};

struct Setup {
  const ir::Program& program;
  const exec::mpi::Reach& reach;
  const ir::Routine& root;
  bool startsOutOfSight = false; ///< MPI_Init may be called by code that the root does not call by name.
  bool endsOutOfSight = false;
  int ranks = 2;
  Detail detail;
  long steps = 0;
  std::vector<unsigned> script;
};

struct Fault {
  Finding finding;
  Basis basis = Basis::Text;
  Risk risk;
  bool halts = false;

  Term trip;         ///< The symbolic trip in which it happened.
  bool plain = true; ///< It needs no particular input.
};

struct Record {
  enum class Ending : std::uint8_t { Finished, Aborted, Faulted, Abandoned };
  Ending ending = Ending::Finished;
  std::vector<Fault> faults; ///< Their terms have ended with the play.
  std::vector<model::Note> reasons;
  std::set<model::Convention> assumptions;
  std::vector<Choice> choices;
  long steps = 0;
  bool communicated = false;
  bool needsUnrolling = false; ///< Values that summarised loops left may have decided it.
  bool needsEveryTrip = false; ///< Symbolic trips have left it undecided.
};

/// A send, receive or probe that has been posted.
struct Operation {
  const Call* call = nullptr;
  std::size_t number = 0; ///< In the network.
  Buffer buffer;
  Payload payload;
  Term tag;
  int self = 0; ///< The caller's rank in the communicator.
  bool done = false;

  const Operation* partner = nullptr;
};

/// One member's part in a collective call.
struct Share {
  const Call* call = nullptr;
  int root = -1;
  Term reduction;
  std::vector<Buffer> sent; ///< To each member, or one for all.
  std::vector<Buffer> received;
  Payload payload;
  TermList values; ///< Of a call that makes a communicator.
};

struct Collective {
  Collective(std::size_t communicator, int members) : communicator(communicator), shares(members) {}

  std::size_t communicator;
  std::vector<Share> shares;                ///< By rank in the communicator.
  llvm::DenseMap<std::size_t, Term> values; ///< Unknown results, which all members get alike.
  std::map<std::vector<int>, std::size_t> made;

  bool isComplete() const;
};

struct Communicator {
  std::vector<int> members;
  std::vector<Int> dimensions;
  std::vector<Int> periodic;
  std::deque<Collective> collectives;
};

/// Something that a rank waits for.
struct Awaited {
  const Call* call = nullptr;
  const Operation* operation = nullptr;
  const Collective* collective = nullptr;

  bool isDone() const { return operation ? operation->done : !collective || collective->isComplete(); }
};

class Process;

class Play {
public:
  /// `fibers` grows to one for each rank, and serves later plays too.
  Play(const Setup& setup, std::deque<Fiber>& fibers);
  ~Play();

  Record run();

  /// Lets other ranks run until all or one of the things are done. With `polls`, it also returns once no
  /// other rank can go on. False if the play is over.
  bool await(const Call& call, llvm::ArrayRef<Awaited> things, bool all, bool polls = false);
  Operation& post(Operation operation, Envelope envelope);
  std::size_t newCommunicator(Communicator communicator);
  void noteProgress() { ++progress_; }
  long progress() const { return progress_; }

  /// Assesses a fault, and notes it as undecided if that is all that can be said. It may be null.
  Risk risk(Term fault, Site site, const llvm::Twine& whether, llvm::ArrayRef<Term> sizes = {});
  /// The finding is dropped later if the play that led to it cannot be believed.
  Finding& report(Basis basis, llvm::StringRef rule, const Call& call, std::string message, Risk risk = {});
  /// Makes the latest fault the end of the play. The other ranks go on for as long as they can.
  void halt(int rank);
  void end(Record::Ending ending);
  void undecided(Site site, std::string reason);
  void assume(model::Convention convention) { record.assumptions.insert(convention); }
  bool isFaulty(const Call& call) const;
  /// Notes that two calls met which different trips may make.
  void align(const Call& a, const Call& b);
  /// False, with a finding, if what `from` sends does not suit what `to` receives.
  bool compare(const Call& from, const Buffer& sent, const Call& to, const Buffer& received);

  const Setup& setup;
  exec::mpi::Stage stage;
  Oracle oracle;
  Network network;
  Record record;
  std::deque<Call> calls;
  std::deque<Communicator> communicators;
  llvm::StringMap<std::size_t> givenCommunicators; ///< Those that a root's callers supply.
  std::optional<bool> slow;                        ///< See Rank::isSlow; chosen when it first matters.
  Site hiddenTraffic;                              ///< A call whose messages are not followed.

private:
  struct Waiting {
    const Call* call = nullptr;
    std::vector<Awaited> things;
    bool all = true;
    bool polls = false;
    bool stopped = false;

    bool isOver() const;
  };

  bool advance();
  void deliver(Match match);
  void judge();
  Site doubt(const Fault& fault) const;

  // stalls.cpp
  void explainStall();
  void explainLeftovers();
  std::vector<int> awaitedRanks(const Awaited& thing) const;
  Awaited obstacleOf(int rank) const;
  std::optional<std::pair<const Operation*, std::string>> nearMiss(const Operation& operation) const;
  std::string describe(const Awaited& thing) const;
  void explainAbsence(const Awaited& thing, int absent);
  void explainCycle(const std::vector<int>& cycle);

  std::deque<Fiber>& fibers_;
  std::vector<std::unique_ptr<Process>> processes_;
  std::vector<Waiting> waiting_;
  std::deque<Operation> operations_;
  std::size_t nextPoller_ = 0;
  long progress_ = 0;
  bool faulted_ = false;
};

/// "rank 2", "ranks 0, 1 and 3", "ranks 0 to 5".
std::string rankList(llvm::ArrayRef<int> ranks);
void addNote(Finding& finding, Site site, std::string message);
/// Adds the notes that say how a call was reached.
void addOrigin(Finding& finding, const Call& call);

} // namespace parcheck::checks::mpi
