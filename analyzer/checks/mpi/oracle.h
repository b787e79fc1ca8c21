// Settles what a program leaves open during one play, by a script, and remembers what that implies. It also
// says whether a fault that was reached by those choices can be believed.
#pragma once

#include "exec/mpi/rank.h"
#include "solve/solver.h"

namespace parcheck::checks::mpi {

using exec::mpi::Fork;
using model::Int;
using model::Site;
using model::Term;
using model::TermList;

/// What a fault rests on. Each level needs more of the play to be true than the one before.
enum class Basis : std::uint8_t {
  Text,        ///< The call, however it is reached.
  Rank,        ///< One rank's path.
  Collectives, ///< The paths of all ranks to their collective calls.
  Messages,    ///< Every path, and every message.
};

struct Choice {
  unsigned options = 2;
  bool ofOrder = false; ///< It is the library's to make, not the program's.
};

struct Risk {
  enum class Level : std::uint8_t { None, Unknown, Possible, Certain };
  Level level = Level::Certain;
  Term condition;
  solve::Valuation values;

  explicit operator bool() const { return level >= Level::Possible; }
  std::string text(Term value) const { return model::toString(values(value)); }
};

/// The unknown values that both terms are computed from.
TermList commonSizes(Term a, Term b);

class Oracle {
public:
  /// `script` gives the option for each of the first choices; later ones take the first option.
  Oracle(exec::mpi::Stage& stage, llvm::ArrayRef<unsigned> script);

  unsigned pick(Choice choice);
  bool decide(int rank, const Fork& fork);
  /// The value, with every selection in it made.
  Term settle(int rank, Term value, Site site);
  /// The only value that the term can have.
  std::optional<Int> pinned(Term value);
  /// One of the values below `count` that the term can have.
  std::optional<Int> enumerate(int rank, Term value, Int count, Site site);
  void learn(Term fact);

  /// Values in `sizes` count as freely chosen, as inputs do.
  Risk assess(Term fault, llvm::ArrayRef<Term> sizes = {});
  /// Whether the term follows from inputs, trip counts and `sizes` alone.
  bool isExact(Term value, llvm::ArrayRef<Term> sizes = {}) const;
  /// Whether it follows from values of which no rank has a vaguer copy.
  bool isOriginal(Term condition) const;
  /// A decision that the real program may be unable to make, if a fault of this basis rests on one.
  Site doubt(Basis basis) const;
  /// Small inputs that lead to the decisions so far and to the risk. Nothing if none are found.
  std::optional<std::vector<model::Binding>> witness(const Risk& risk);
  /// Whether some decision was on a value that is not fully understood.
  bool hasGuessed() const;
  /// Whether each decision so far only kept a rank in its loop or function.
  bool isPlain() const;

  /// The result of a reduction: unknown, but known to be one value for all who get it.
  llvm::DenseSet<Term> reduced;
  std::vector<Choice> choices;
  bool mayBeReplicated = false; ///< Data that seems to follow from the rank may be the same on all.
  bool assumedSizes = false;
  bool assumedAgreement = false;
  Site closedLoop; ///< A test that was made to end its loop.

private:
  using Occasion = std::pair<const ir::Node*, unsigned>;
  struct Decision {
    Fork fork;
    Occasion occasion;
    bool outcome = false;
    bool personal = false;
    bool possible = true; ///< False if the solver could not show that the facts allow it.
  };
  struct Vote {
    std::optional<bool> first;
    int ranks = 0;
    bool personal = false; ///< For some rank.
  };

  /// Sets `complete`, if it is given, to whether no fact that bears on them was left out.
  TermList withFacts(llvm::ArrayRef<Term> conditions, bool decisionsToo = true,
                     bool* complete = nullptr) const;
  bool isPossible(Term condition);
  solve::Solution answer(llvm::ArrayRef<Term> conditions);
  bool isImpossible(llvm::ArrayRef<Term> conditions) { return answer(withFacts(conditions)).impossible(); }

  bool isCredible(const Decision& decision, Basis basis) const;
  /// That the inputs and sizes in the fault are at least this, and its other values not negative.
  Term atLeast(Int least, Term fault, llvm::ArrayRef<Term> sizes) const;

  struct Fact {
    Term condition;
    TermList leaves;
    bool decided = false;
  };
  void add(Term condition, bool decided);

  exec::mpi::Stage& stage_;
  llvm::ArrayRef<unsigned> script_;
  solve::Solver solver_;
  std::vector<Fact> facts_;
  llvm::DenseSet<Term> known_;
  std::vector<Decision> decisions_;
  llvm::DenseMap<std::pair<const ir::Node*, int>, unsigned> visits_;
  llvm::DenseMap<Occasion, Vote> votes_;
  llvm::DenseMap<Term, std::uint64_t> testedBy_; ///< A bit for each rank whose path depends on the value.
};

} // namespace parcheck::checks::mpi
