// The symbolic executor. Paths are merged, never forked, and a loop's body runs for one symbolic trip.
// Its methods are spread over the files of this folder by subject.
#pragma once

#include "exec/classes.h"
#include "exec/memory.h"
#include "exec/rows.h"
#include "exec/run.h"

#include <llvm/ADT/DenseSet.h>

namespace parcheck::exec {

using ir::Node;
using model::Scope;
using model::ScopeKind;
using model::Site;

/// Limits on the work for one root; docs/limits.md states them.
inline constexpr long maxHostSteps = 200'000;
inline constexpr long maxSideSteps = 12'000; ///< For one call, outside regions, that leads to none.
inline constexpr long maxRegionSteps = 400'000;
inline constexpr long maxRegionEffort = 1'500'000; ///< On terms, which stay in memory.
inline constexpr long maxRootEffort = 4'000'000;
inline constexpr std::size_t maxAccesses = 20'000;
inline constexpr std::size_t maxCallDepth = 24;
inline constexpr std::size_t maxOverriders = 4;
inline constexpr unsigned maxTermDepth = 40;

/// The executor's own counts, kept in memory so that branches and loops treat them like any variable.
/// One for each part of a warp follows the last.
enum class Clock : std::uint8_t { Phase, GridPhase, WarpPhase, Spawned, Waits, MaxThreads, FirstPart };

class Executor {
public:
  Executor(const ir::Program& program, const Options& options, model::Run& run);
  virtual ~Executor() = default;

  void runRoot(const ir::Routine& root);

protected: // An MPI rank is an executor that keeps to one path; see mpi/rank.h.
  friend class LoopSummary;

  struct Frame {
    const ir::Routine* routine = nullptr;
    std::vector<Term> slots;
    TermList arguments;
    TermList variables; ///< The objects that end with the call.
  };
  /// A state that has jumped, and waits for execution to reach its label.
  struct Jumped {
    std::size_t frame = 0;
    std::int64_t label = 0;
    State state;
  };
  struct Handler {
    std::size_t frame = 0;
    std::int64_t label = 0;
    const Node* node = nullptr;
    const Scope* scope = nullptr;
  };
  struct Lock {
    Term address;
    const Scope* holder = nullptr;
    Site site;
  };
  /// What a failed attempt at a loop or region must undo.
  struct Checkpoint {
    State state;
    std::size_t pending = 0;
    std::size_t journal = 0;
    std::size_t objects = 0;
    std::size_t regions = 0;
    std::size_t transfers = 0;
    std::size_t rows = 0;
    std::size_t hostUses = 0;
    std::size_t accesses = 0;
    std::size_t acquisitions = 0;
    std::size_t rendezvous = 0;
    std::size_t hazards = 0;
    std::size_t gaps = 0;
    std::size_t tasks = 0;
    std::size_t branches = 0;
    std::size_t locks = 0;
    unsigned sinks = 0;
    bool afterSource = false;
    bool launchesBlindly = false;
  };

  /// What earlier executions showed of a loop, which saves attempts at the next.
  struct LoopMemo {
    struct Written {
      Slot slot;
      const ir::Function* function = nullptr; ///< A variable is found again in the newest call of this.
      std::int64_t variable = 0;
      bool rebased = false; ///< A pointer that moves from one object to another.
    };
    std::vector<Written> written;

    bool unroll = false;
  };
  /// What a routine and its callees may do to global variables.
  struct Effects {
    llvm::StringSet<> changed;
    bool anything = false;
  };
  struct PrivateCopy {
    const Node* clause = nullptr;
    Term original;
    Term copy;
    Term start; ///< Of a linear variable.
    Term step;
    Term section;            ///< The offset of one.
    std::size_t journal = 0; ///< Its length once the copy had been set up.
  };
  struct Recorded {
    model::Mode mode = model::Mode::Read;
    Term stored;
    Term previous;
    std::optional<ir::Operator> combiner;
    bool vague = false;
  };
  using Body = llvm::function_ref<Term()>;

  // values.cpp
  virtual Term eval(const Node& node);
  TermList evalAll(llvm::ArrayRef<Node> nodes);
  Term pure(const std::string& name, ir::Type type, llvm::ArrayRef<Term> arguments);
  Term offset(const Node& node);
  Term binary(const Node& node);
  Term atLeastZero(Term difference);
  Term divide(const Node& node, Term left, Term right);
  Term convert(const Node& node);
  Term realToInteger(const Node& node, Term value);
  Term query(const Node& node);
  /// A value of which nothing is known but that it follows from what `sources` follow from.
  Term approximate(ir::Type type, llvm::ArrayRef<Term> sources);
  TermList varyingSymbols(llvm::ArrayRef<Term> sources) const;

  // objects.cpp
  Term newObject(model::Object object);
  Term declare(const Node& node);
  Term allocate(const Node& node);
  Term global(const Node& node);
  Term newGlobal(const Node& node, const ir::Global& global);
  bool isSetForOne(const ir::Global& variable);
  Term functionAddress(const Node& node);
  Term parameter(const ir::Variable& variable);
  bool isSharedIn(Term object, const Scope* fork) const;

  // accesses.cpp
  Term load(const Node& node);
  Term store(const Node& node);
  Term update(const Node& node);
  Term copy(const Node& node);
  Term touch(const Node& node);
  void deallocate(const Node& node, Term address);
  /// Whether nothing has been stored in an object that the code in view made.
  bool isUntouched(const State& state, Term object);
  Term read(Term address, ir::Type type, ir::LoadKind kind = ir::LoadKind::Plain);
  void write(Term address, ir::Type type, Term value);
  void assign(const Node& node, Term address, Recorded what);
  /// With `computed`, the code in view says what the bytes hold, though that is not followed.
  void overwrite(Term address, Term bytes, bool computed = false);
  virtual void record(const Node& node, Term address, Term bytes, const Recorded& what);
  model::Access event(const Node& node, Term address, Term bytes);
  void noteRead(const Node& node, Term address, Term value);
  void hazard(model::Hazard::Kind kind, Site site, Site other, Term condition, Term value = {});
  void gap(const Node& node, std::string reason);

  // control.cpp
  Term block(const Node& node);
  Term branch(Term condition, Body then, Body otherwise);
  void join(State& into, const State& other);
  void jump(std::size_t frame, std::int64_t label);
  void land(std::int64_t label);
  Term cleanup(const Node& node);
  void raise(const Node& node);
  void attempt(const Node& node);
  void stop();
  Checkpoint checkpoint();
  void rollBack(const Checkpoint& to);
  Scope& enter(ScopeKind kind, const Node& node);
  void leave() { scope_ = scope_->parent; }
  Scope* innermost(llvm::function_ref<bool(const Scope&)> wanted) const;
  const Scope* innermost(ScopeKind kind) const;
  const Scope* innermostFork() const;

  // calls.cpp
  Term call(const Node& node);
  /// Sets `pointer`, if that is given, for a call through one.
  const ir::Routine* callee(const Node& node, Term* pointer = nullptr);
  Term dispatch(const Node& node, llvm::ArrayRef<Classes::Choice> choices, TermList arguments);
  /// Empty unless each function that a pointer may lead to is in view.
  std::vector<Classes::Choice> functionsAt(Term pointer);
  /// Empty unless it is a virtual call of an object that was built in view.
  std::vector<Classes::Choice> overridersFor(const Node& node, const TermList& arguments);
  Term invoke(const Node& node, const ir::Routine& routine, TermList arguments);
  Term activate(const Node& node, const ir::Routine& routine, const TermList& arguments);
  void generalize(const ir::Routine& routine, TermList& arguments);
  /// Those of the frame's variables from number `first` on.
  void endVariables(const Node& node, std::size_t firstAccess, std::size_t first = 0);
  const Effects& effectsOf(const ir::Routine& routine);
  /// `routine` is the callee, if it is in view though not followed.
  Term opaqueCall(const Node& node, llvm::ArrayRef<Term> arguments, const ir::Routine* routine = nullptr);
  void clobber(Term pointer, llvm::DenseSet<Term>& done);

  // loops.cpp
  void loop(const Node& node);
  bool unroll(const Node& node);

  // regions.cpp
  void inRegion(Site site, const ir::Routine& routine, llvm::function_ref<void()> body);
  /// Ends the path, with a gap, once the open region has had its share of work.
  bool abandons(const Node& node);
  void finish();

  // openmp.cpp
  void directive(const Node& node);
  void construct(const Node& node);
  void team(const Node& node, ScopeKind kind, llvm::function_ref<void()> body, bool implied = false);
  void share(const Node& node);
  void once(const Node& node, Term condition);
  void lanes(const Node& node, ScopeKind kind);
  void task(const Node& node);
  Term isDeferred(const Node& node);
  void ordered(const Node& node);
  void iteration(const Node& node);
  Term owns(const Scope& share, const std::string& schedule, TermList work);
  Term clauseValue(const Node& directive, ir::ClauseKind kind);
  void structured(const Node& body);

  // sharing.cpp
  std::vector<PrivateCopy> privatize(const Node& directive, llvm::function_ref<Scope&()> open);
  void copyIn(const Node& clause);
  void deprivatize(const Node& directive, llvm::ArrayRef<PrivateCopy> copies);

  // mappings.cpp
  void target(const Node& node);
  void moveData(const Node& node);
  void updateMapping(const Node& directive, ir::ClauseKind kind, Term object);
  void unmap(std::size_t keep);
  void loseChanges(const model::Mapping& mapping);
  void noteHostAccess(const Node& node, Term address, const Recorded& what);
  void doubtMappings();
  void noteHostUse(const Node& node, Term address, Term bytes, model::HostUse::Kind kind);

  // synchronization.cpp
  Term clock(Clock which);
  void setClock(Clock which, Term value);
  model::Clocks clocks();
  void setClocks(const model::Clocks& to);
  Term barrier(const Node& node, ir::BarrierKind kind);
  Term warpBarrier(const Node& node, const Scope* block);
  std::optional<model::WarpPart> warpPart(const Node& node, const Scope* block);
  void rendezvous(const Node& node, const Scope* fork);
  void publish(const Scope* fork, bool agreed = true);
  TermList agreement(const Scope* fork);
  bool shareObjectsMadeOnce(const Scope* fork);
  bool isUniform(Term value, const Scope* fork) const;
  Term atomic(const Node& node);
  Term lockOffset(const Node& node, Term address);
  void acquire(const Node& node, Term address);
  void release(const Node& node, Term address);
  std::vector<model::HeldLock> heldLocks();

  // cuda.cpp
  void launch(const Node& node);
  void runKernels(const Node& node, llvm::ArrayRef<Classes::Choice> kernels, const TermList& arguments,
                  const model::Launch& launch);
  void runKernel(const Node& node, const ir::Routine& kernel, const TermList& arguments,
                 model::Launch launch);
  void runKernelAlone(const ir::Routine& kernel, const TermList& arguments);
  /// The kernels and copies so far may have ended.
  void awaitDevice();
  Term launchQuery(ir::Query query);

  // sycl.cpp
  void require(const Node& node);
  model::Launch rangeLaunch(const Node& node);
  TermList enterWorkItem(const Node& call, Term functionObject);
  void makeGroupLocal(Term object);
  Term rangeQuery(ir::Query query);

  Frame& frame() { return frames_.back(); }
  Site site(const Node& node) const { return {frames_.back().routine->unit, &node}; }
  Term constant(Int value) { return terms_.constant(value); }

  const ir::Program& program_;
  const Options& options_;
  model::Run& run_;
  model::Terms& terms_;
  Memory memory_;
  Classes classes_;
  Rows rows_;

  State state_;
  std::deque<Frame> frames_;
  std::vector<Jumped> pending_;
  std::vector<Handler> handlers_;
  Scope* scope_ = nullptr;
  std::int64_t nextHandlerLabel_ = -1;
  long hostSteps_ = 0;
  std::size_t blindLaunches_ = 0; ///< Through a pointer that is not known to hold one kernel.
  long regionSteps_ = 0;
  long hostLimit_ = maxHostSteps;
  long rootEffort_ = terms_.effort; ///< When the root, or the open region, began.
  long regionEffort_ = 0;
  long stops_ = 0;
  llvm::DenseMap<const Node*, LoopMemo> loops_;
  llvm::DenseSet<Term> uniformPlaceholders_;
  llvm::DenseSet<Term> published_; ///< Values that some instance of a fork left in a shared variable.

  llvm::StringMap<Term> globals_;
  std::vector<std::pair<Term, const ir::Global*>> mutableGlobals_;
  llvm::DenseMap<const ir::Routine*, Effects> effects_;
  bool globalsClobbered_ = false;
  bool choosing_ = false;          ///< Between overriders; choices inside that one would multiply.
  llvm::StringSet<> setByThreads_; ///< Thread-local variables to which a team has given values.
  llvm::DenseMap<Term, const ir::Routine*> functions_;
  std::size_t awaited_ = 0; ///< The regions before the latest call that may have waited for kernels.
  /// The source of the latest asynchronous copy to the host, and where it goes, until a call that may wait.
  std::optional<std::pair<model::Transfer, Term>> arriving_;
  Term clocks_;
  Term lockCounts_;
  std::vector<model::Mapping> mapped_; ///< What the device holds, by `target data` and `target enter data`.
  /// The host's stores to `declare target` variables that no update has followed; `value` is the address.
  std::vector<model::Hazard> notUpdated_;

  // Of the access being evaluated.
  llvm::DenseMap<Term, Term> inRows_; ///< For an address, what Access::inRows says.
  Term old_;
  Term atomicAddress_;
  bool atomicInBlockOnly_ = false;
  bool implicit_ = false;

  // Of the open region.
  struct OpenRegion {
    model::Region* region = nullptr;
    std::vector<Lock> locks;
    std::vector<Slot> lockedSlots;   ///< What some instance writes while it holds a lock.
    llvm::StringMap<Term> variables; ///< Those with a copy in each thread or block.

    std::vector<PrivateCopy> linear;
    std::array<bool, 6> axesRead{};
    bool tasks = false;
    bool abandoned = false;
    bool waited = false;
    unsigned sinks = 0;
    bool afterSource = false;
  } open_;
};

/// The one object that the address points into; null if there may be several, or none is known.
inline Term objectOf(Term address) {
  const auto places = model::targets(address);
  return places.size() == 1 ? places.front().object : Term();
}
/// The operator by which `stored` follows from `previous`, if it does so as in a reduction.
std::optional<ir::Operator> combinerOf(Term stored, Term previous, Term guard);
/// Narrows the hazard's guard to where the value that was read is the copy's first.
void resolveUninitializedRead(model::Hazard& hazard);

} // namespace parcheck::exec
