// The model: a region is many instances of one body, and its events are those of one symbolic instance.
#pragma once

#include "ir/program.h"
#include "model/finding.h"
#include "model/substitution.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SetVector.h>

#include <array>
#include <set>

namespace parcheck::model {

/// Where in the source something is.
struct Site {
  const ir::Unit* unit = nullptr;
  const ir::Node* node = nullptr;

  explicit operator bool() const { return node != nullptr; }
  const std::string& text() const { return node->text; }
  Location location() const;
  /// The leaves of a combined directive share their pragma.
  bool samePlace(const Site& other) const;
};

Location locate(const ir::Unit& unit, const ir::Span& span);

/// Counts of what an instance has passed. Two instances with equal counts are between the same barriers.
struct Clocks {
  Term phase;
  Term gridPhase;
  Term warpPhase;                        ///< Of the whole warp, or a part of it.
  Term spawned;                          ///< Child tasks.
  Term waits;                            ///< Waits for all child tasks.
  llvm::SmallVector<Term, 0> partPhases; ///< By Launch::warpParts; those that are missing are zero.
};

enum class ScopeKind : std::uint8_t {
  Call,
  Loop,
  Share, ///< Work that the enclosing fork's instances divide: a loop, `single`, `sections`.
  Task,
  TaskGroup,
  Target,
  // Forks: their instances run at the same time.
  Team,
  League,
  Lanes,
  TaskLoop,
  Grid,
  Block,
};

struct Dependence {
  ir::ClauseKind kind;
  Term address;
};

/// What an iteration of an `ordered` loop waits for.
struct Sink {
  TermList distance; ///< Back to one iteration, in each loop's variable; empty for all earlier ones.
  Term guard;
};

/// One level of the nesting of calls, loops and constructs around an event.
struct Scope {
  ScopeKind kind = ScopeKind::Call;
  Scope* parent = nullptr;
  Site site;
  unsigned depth = 0;
  std::uint32_t age = 0; ///< Symbols from this number on belong to one instance or trip of the scope.
  TermList ids;          ///< What tells the instances of a fork apart; a loop's trip count; a task's thread.
  Clocks entry;          ///< As the parent sees them.
  Clocks exit;           ///< Of a task, as it sees them.
  Term guard;            ///< Under which it is entered.
  Term size;             ///< Of a team, a loop or a chunk. Of lanes, the most that run together, or null.
  Term deferred;         ///< Whether a task may run later.
  Term includes;         ///< Whether the tasks that a task creates all run at once, as under `final`.
  Term usualOwner; ///< For a loop with no schedule: that a static one gives the instance this iteration.
  Term index;      ///< The value of a loop's own variable.
  std::string indexName;
  unsigned loopsToDivide = 0; ///< Of the loops directly inside.
  bool divided = false;       ///< A loop whose trips go to different instances.
  bool once = false;          ///< Work that one instance does.
  bool implied = false;       ///< A team that a caller out of view may provide.
  std::vector<Dependence> dependences;
  std::vector<Sink> sinks;

  bool isFork() const { return kind >= ScopeKind::Team; }
  /// Whether `inner` is this scope or lies in it.
  bool contains(const Scope* inner) const;
};

/// The scopes from `inner` out to, but without, `outer`; innermost first.
llvm::SmallVector<const Scope*, 8> scopesBetween(const Scope* inner, const Scope* outer = nullptr);

struct Object {
  std::string name;
  ir::Space space = ir::Space::Unknown;
  Term extent;                  ///< In bytes; null where the allocation is out of view.
  const Scope* scope = nullptr; ///< Where it was made.
  Site site;
  Location declared; ///< Of a global, which has no site.
  std::size_t serial = 0;
  bool array = false;
  bool synchronized = false;
  bool readAfterRegion = false; ///< The program uses a value that a region left in it.
  bool setForOne = false; ///< Of a thread's own variable: serial code has changed only the primary thread's.
  bool escaped = false;   ///< Code that is out of view has had its address.
  bool mapped = false;    ///< A map clause has named it.
  bool bookkeeping = false; ///< Holds the executor's own counts.
  Site directive;           ///< The directive of which it is a private copy.
  Site clause;
  Site setBy;        ///< The construct in which one thread gave its own copy the first value.
  Term sectionStart; ///< In bytes, where the clause copies only a section.
  Term sectionBytes;
  const ir::Function* function = nullptr; ///< For a variable, with its slot.
  std::int64_t slot = 0;
};

enum class Mode : std::uint8_t { Read, Write, Update };

struct HeldLock {
  Term address;
  Term held;
  const Scope* holder; ///< The fork or task that took it.
};

struct Access {
  Site site;
  const Scope* scope = nullptr;
  Term object; ///< Null where the pointer's origin was lost.
  Term offset;
  Term size;
  Term guard;
  Term given;  ///< What asserts and the ranges of ids say at this point.
  Term inRows; ///< That each subscript on the way is inside its own array; null if there are none.
  Clocks clocks;
  Term stored;   ///< Null for a read, and for bytes of unknown value.
  Term previous; ///< What the location held.
  std::vector<HeldLock> locks;
  Mode mode = Mode::Read;
  std::optional<ir::Operator> combiner; ///< How the stored value comes from the previous one.
  bool atomic = false;
  bool inBlockOnly = false; ///< It is not atomic for other blocks.
  bool vague = false;       ///< It touches some of its bytes, or none.
  bool afterWait = false;   ///< The instance has waited in a loop for another.
  unsigned sinks = 0;       ///< How many of its loop's sinks come before it.
  bool afterSource = false;
  bool implicit = false; ///< A clause makes it, or the end of the variable's life.

  bool writes() const { return mode != Mode::Read; }
  bool reads() const { return mode != Mode::Write; }
};

/// A point that all instances of a fork must reach, or none.
struct Rendezvous {
  Site site;
  const Scope* scope = nullptr;
  const Scope* fork = nullptr;
  Term guard;
  Term given;
};

/// An `if` in a kernel. Only the advice reads it, so its terms keep their placeholders until then.
struct Decision {
  Site site;
  const Scope* scope = nullptr;
  Term guard;
  Term condition;
};

/// A fault that the executor can state on its own, if the condition can hold.
struct Hazard {
  enum class Kind : std::uint8_t {
    UninitializedRead, ///< `other` is the clause that made the copy.
    LostValue,         ///< The original is read after only a copy was written; `other` is the clause.
    SetByOne,          ///< As the first, for a variable that only the thread that ran `other` has set.
    UninitializedSum,  ///< The original of the reduction `other` has no value.
    CounterChanged,    ///< An iteration changes the variable of the divided loop.
    LockNotSetUp,
    LockLeftHeld,
    LockTakenTwice,
    LockHandedOver, ///< Held across a barrier, or released by another: the lock signals.
    EscapingException,
    NarrowIndex, ///< `value` is computed in 32 bits and then widened.
    // Between a region and the host, while the map clause `other` holds. `value` is the host's offset.
    HostReadsOld,   ///< The host reads after the region wrote, with no update between.
    DeviceReadsOld, ///< The host wrote before the region, with no update between.
  };
  Kind kind;
  Site site;
  Site other;
  const Scope* scope = nullptr;
  Term guard;
  Term given;
  Term value; ///< For a lost value the copy; for an uninitialized read, when it is one.
};

struct Gap {
  Site site;
  std::string reason;
  Term guard;
};

struct Mapping {
  Site clause;
  Term address;
  Term bytes;
  bool filled = false;  ///< The device's copy has been given values before this region.
  bool changed = false; ///< The device's copy is newer than the host's.
  bool inherited = false;
  const Scope* device = nullptr;   ///< The construct of the region that runs on the device's copy.
  unsigned entries = 0;            ///< The `enter data` directives that hold it.
  std::size_t writer = 0;          ///< The last region to change it.
  std::optional<Hazard> hostWrite; ///< The last one since the device's copy was updated.
};

/// The lanes that a barrier joins which is not for the whole warp.
struct WarpPart {
  Term key;    ///< The same in lanes that wait for each other.
  Term member; ///< That a lane takes part.

  bool operator==(const WarpPart&) const = default;
};

struct Launch {
  Site site;                ///< Null for a kernel with no launch in view.
  std::array<Term, 3> grid; ///< As the kernel sees them.
  std::array<Term, 3> block;
  std::array<Term, 3> askedGrid; ///< As the host computed them; null where nothing is known.
  std::array<Term, 3> askedBlock;
  std::array<Term, 3> blockIndex;
  std::array<Term, 3> threadIndex;
  TermList arguments;
  std::vector<std::pair<std::string, Term>>
      namedIds;    ///< The kernel's variables that hold a thread's position.
  TermList limits; ///< Differences that the kernel tests, and that this launch never lets fall below zero.
  Term sharedBytes;
  std::int64_t staticSharedBytes = 0;
  Term warpWidth;
  std::vector<WarpPart> warpParts;
  const Scope* gridScope = nullptr;
  const Scope* blockScope = nullptr;
  const ir::Routine* host = nullptr;
  std::size_t divisionsBefore = 0; ///< Of Run::divisions.
  /// The size and the id of each axis that the kernel ignores and the host says nothing of.
  std::vector<std::pair<Term, Term>> unusedAxes;

  // Of SYCL alone. A plain range is a grid of blocks with one thread each.
  unsigned dimensions = 0;
  bool grouped = false;
  bool usesSubGroups = false;
  std::array<Term, 3> global; ///< As the host asked for them.
  std::array<Term, 3> offset;

  /// A thread's number in its block.
  Term rank() const { return threadIndex[0] + block[0] * (threadIndex[1] + block[1] * threadIndex[2]); }
};

/// One execution of a construct or kernel.
struct Region {
  Site site; ///< For a kernel, its body.
  const ir::Routine* routine = nullptr;
  const Scope* outside = nullptr;
  std::uint32_t age = 0; ///< Older symbols have one value throughout.
  Term context;          ///< What holds where it starts.
  std::vector<Access> accesses;
  std::vector<Access> acquisitions; ///< Of locks, by instances that hold another already.
  std::vector<Rendezvous> rendezvous;
  std::vector<Hazard> hazards;
  std::vector<Gap> gaps;
  std::set<std::string> dispatched; ///< Virtual methods whose calls went to each overrider in view.
  std::vector<Decision> branches;
  std::vector<const Scope*> tasks;
  std::vector<Mapping> mappings;
  std::optional<Launch> launch;
};

struct Division {
  Site site;
  Term dividend;
  Term divisor;
  Term result;
};

/// A copy or fill of device memory by the host.
struct Transfer {
  Site site;
  Term address;
  Term bytes;
  Term context;
};

/// What the host itself does with memory that was allocated for a device.
struct HostUse {
  /// An early read is one of the copy of this memory, which is still on its way to the host.
  enum class Kind : std::uint8_t { Read, Write, Free, EarlyRead };
  Kind kind = Kind::Read;
  Transfer what;
  std::size_t launched = 0; ///< The regions before it.
  std::size_t awaited = 0;  ///< Those of them that it may have waited for.
};

/// All that came of executing one function symbolically.
struct Run {
  Terms terms;
  const ir::Routine* root = nullptr;
  std::deque<Scope> scopes;
  std::deque<Object> objects;
  llvm::DenseMap<Term, Object*> objectOf;
  llvm::DenseMap<Term, std::string> spellings; ///< Of values that were loaded.
  std::deque<Region> regions;
  std::vector<Division> divisions;
  std::vector<Transfer> transfers;
  /// The storage of containers that the host's allocator serves, and whether it has since been pinned.
  llvm::DenseMap<Term, bool> hostStorage;
  /// Arrays to which the code stores remainders, quotients or the like, so that an entry may well repeat.
  llvm::DenseSet<Term> repeating;
  llvm::DenseMap<Term, Term>
      hostRows; ///< For a pointer out of a table, the host's allocation that filled it.
  std::vector<HostUse> hostUses;
  llvm::DenseSet<Term> byteCounts;        ///< Products that have a `sizeof` among their factors.
  llvm::DenseSet<const ir::Node*> nested; ///< Directives that were met inside another region.
  bool raisesSharedLimit = false; ///< The host asks for more shared memory than a kernel gets by default.
  bool launchesBlindly = false;   ///< Through a pointer that may lead to any kernel whose address is taken.
  llvm::SetVector<const ir::Routine*> skipped; ///< Reach regions, but a call to them was not followed.

  /// Null for memory that is reached through a pointer of unknown value.
  const Object* find(Term object) const { return objectOf.lookup(object); }
  /// The object itself, or the container whose storage it is.
  const Object* owner(Term object) const;
};

/// The object from which a chain of loaded pointers starts.
Term rootOf(Term object);

/// Whether it is what a variable holds to which nothing was ever stored.
bool isUnset(const Run& run, Term value);

std::string print(const Run& run);

} // namespace parcheck::model
