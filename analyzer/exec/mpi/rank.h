// One MPI rank: the executor, kept to a single path wherever other ranks are involved. Code that does not
// communicate has its paths merged and its loops summarised as usual.
#pragma once

#include "exec/executor.h"
#include "exec/mpi/reach.h"

#include <map>

namespace parcheck::exec::mpi {

/// What all ranks of one play share.
struct Stage {
  Stage(const ir::Program& program, const Reach& reach) : program(program), reach(reach) {}

  const ir::Program& program;
  const Reach& reach;
  int ranks = 2;
  /// With 0, one symbolic trip stands for the later trips of a long loop. Otherwise every trip is played,
  /// and a loop whose end is open makes this many.
  int openTrips = 0;
  long steps = 0;       ///< That are left.
  bool unrolls = false; ///< Even long loops that do not communicate are played trip by trip, if they can be.
  bool couldUnroll = false; ///< Such a loop has been summarised.
  bool halted = false;
  Options options;
  model::Run run;

  llvm::DenseSet<Term> inputs;           ///< What the user chooses freely: `argc` and the numbers in `argv`.
  llvm::DenseSet<Term> trips;            ///< The numbers of symbolic trips.
  llvm::DenseSet<Term> personal;         ///< Unknown values that follow from the rank.
  Term asserted = run.terms.truth(true); ///< The first few things that ranks abort without.
  Term argumentVector;
  llvm::DenseMap<Term, Term> parsed; ///< The number in each of the program's arguments.
  /// What the library returned, by call and by how often a rank had made it before.
  llvm::DenseMap<std::pair<const Node*, unsigned>, Term> results;
  /// A symbolic trip, by its loop's length or else the loop, and by how many such a rank had made before.
  llvm::DenseMap<std::pair<const void*, unsigned>, Term> tripOf;
  llvm::DenseSet<const Node*> longLoops;
  llvm::DenseSet<const Node*> shortLoops;
};

/// A condition that the code does not settle.
struct Fork {
  enum class Kind : std::uint8_t {
    Branch,
    Operand,  ///< It selects an argument of a call.
    Exit,     ///< The way that is not preferred leaves a function early.
    LoopExit, ///< The way that is not preferred leaves a loop or one of its trips.
  };
  Term condition;
  Site site;
  Kind kind = Kind::Branch;
  bool preferred = true;
  bool closing =
      false; ///< The loop around it has made enough trips, so the way that was taken so far is not open.
};

/// Which of a team's threads make a call.
enum class Threads : std::uint8_t { Master, AnyOne, OneAtATime, Many };

class Rank : public Executor {
public:
  explicit Rank(Stage& stage) : Executor(stage.program, stage.options, stage.run), stage_(stage) {}

  /// Values for a root's parameters, which serve every rank.
  TermList inputsOf(const ir::Routine& root);

  TermList symbolicTrips;        ///< All that it has begun.
  Term trip;                     ///< The symbolic trip that it is in, if any.
  std::vector<Site> unseenCalls; ///< Of functions that may communicate out of view.

protected:
  /// Where a value comes from.
  enum Mark : std::uint8_t { ByRank = 1, ByThread = 2 };

  /// Gives the function's result, or null if the rank ended the program.
  Term runFrom(const ir::Routine& root, const TermList& arguments);

  Term eval(const Node& node) override;

  virtual bool decide(const Fork& fork) = 0;
  virtual void learn(Term fact) = 0;
  virtual Term message(const Node& node, const TermList& arguments) = 0;
  virtual void touched(const Node& node, Term address, Term bytes, const Recorded& what) = 0;
  /// The rank is on a single path, and variables may have ended.
  virtual void settled() = 0;
  /// Whether, in this play, tests fail for as long as the program lets them.
  virtual bool isSlow() = 0;
  virtual std::vector<std::size_t> requestsInFlight() const = 0;
  virtual void giveUp(Site site, std::string reason) = 0;

  unsigned marksAt(Term address, Term bytes) const;
  /// With `surely`, the bytes lose their earlier marks.
  void setMarks(Term address, Term bytes, unsigned marks, bool surely);
  /// In bytes; null where it is not known. That of a container's storage is what its elements fill.
  Term extentOf(Term object);
  /// The address of the container whose storage the object is, if any, and how often that has been used.
  std::pair<Term, unsigned> ownerOf(Term object) const;
  bool isAlive(Term variable) const;
  /// Whether execution is on one path, which nothing will undo.
  bool isCertain() const { return merging_ == 0 && state_.path.isTrue(); }
  /// Hands what the program has asserted on to `learn`.
  void shareFacts();
  /// Notes that a test has failed.
  void notePoll() {
    if (!openLoops_.empty()) openLoops_.back().polls = true;
  }
  bool isStarved() const { return !openLoops_.empty() && openLoops_.back().starved; }
  const Node* innermostLoop() const { return openLoops_.empty() ? nullptr : openLoops_.back().node; }

  Stage& stage_;
  Threads threads_ = Threads::Master;
  Site team_;
  Site branch_;               ///< The innermost test of the rank that encloses the present call.
  Site lastExit_;             ///< The latest test by which control could jump ahead.
  unsigned marks_ = 0;        ///< Of the value being computed.
  unsigned controlMarks_ = 0; ///< Of the conditions under which it is.
  bool untested_ = false;     ///< In a loop that tests at its end, so the path allows a trip too many.

private:
  struct OpenLoop {
    const Node* node = nullptr;
    bool open = false; ///< Its end has been a matter of choice.
    bool closing = false;
    bool brief = false;
    bool polls = false;
    bool starved = false; ///< It gives up after a count of trips, and all its tests fail.
  };
  /// The summary of a loop's remaining trips, in which no message is sent.
  struct Rehearsal {
    const Node* body = nullptr;
    const Scope* scope = nullptr;
    State head;
  };
  struct Container {
    Term address;
    Int elementSize = 0;
  };

  // rank.cpp

  Term step(const Node& node);
  void commit(const Node& node);
  bool choose(Fork fork);
  Term select(const Node& node);
  Term follow(const Node& node);

  // origins.cpp
  void record(const Node& node, Term address, Term bytes, const Recorded& what) override;
  /// The value that the first rank got, the time that it made this call as often.
  Term shared(const Node& node, Term fresh);
  Term libraryCall(const Node& node);
  Term input(const Node& node);
  Term allocation(const Node& node);

  // trips.cpp
  bool mayEndWithin(const Node& node, int most);
  void quietLoop(const Node& node);
  /// Summarises the remaining trips without sending a message. The caller undoes it.
  Rehearsal rehearse(const Node& node);
  bool endsUnanswered(const Node& node);
  void playLoop(const Node& node);
  /// Evaluates a part with which its variables end.
  Term scoped(const Node& node);
  /// Plays one symbolic trip for all that remain. False if they are better played one by one.
  bool generalize(const Node& node, bool evenUncounted);

  // threads.cpp
  void serially(const Node& node);

  std::vector<OpenLoop> openLoops_;
  llvm::DenseSet<const Node*> polledLoops_; ///< Each is starved only once, since a loop around it may insist.
  Rehearsal rehearsal_;

  unsigned merging_ = 0; ///< The enclosing branches and loops that do not keep to one path.
  unsigned quietLoops_ = 0;
  unsigned loopMarks_ = 0;        ///< Of the conditions that end the enclosing quiet loops.
  unsigned* callMarks_ = nullptr; ///< Of all that the present library call has been given.
  llvm::DenseMap<Term, std::map<Int, unsigned>> objectMarks_; ///< By offset; -1 for any.
  llvm::DenseMap<std::pair<std::size_t, std::int64_t>, unsigned> slotMarks_;
  llvm::DenseMap<const void*, unsigned> repeats_; ///< Of the keys of Stage::results and Stage::tripOf.
  llvm::DenseMap<Term, Container> containers_;    ///< By their storage.
  llvm::DenseMap<Term, unsigned> containerUses_;  ///< By address.
  Term lastText_;                                 ///< The string that a library function read last.
};

} // namespace parcheck::exec::mpi
