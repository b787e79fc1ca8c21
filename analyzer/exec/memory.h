// Symbolic memory: what each object holds on one set of paths.
#pragma once

#include "model/region.h"

#include <llvm/ADT/IntrusiveRefCntPtr.h>

#include <functional>

namespace parcheck::exec {

using model::Int;
using model::Term;
using model::TermList;

/// The bytes [offset, offset + size) of an object, and with a stride, all those a multiple of it away.
struct Slot {
  Term object;
  Int stride = 0;
  Int offset = 0;
  ir::Type type;         ///< Of size 1 and kind Void for bytes of no known type.
  bool computed = false; ///< Of such bytes: the code in view decides them, as it does all that have a type.

  static Slot at(Term object, Term offset, ir::Type type);
  static Slot whole(Term object) { return {object, 1, 0, {ir::TypeKind::Void, 1}}; }
  bool overlaps(const Slot& other) const;
  bool operator==(const Slot&) const = default;
};

struct Cell {
  Int offset = 0;
  ir::Type type;
  Term value;

  bool operator==(const Cell&) const = default;
};

/// Writes at offsets that are not constant. Only the latest value, or a loop's whole fill, is remembered.
struct Smear {
  Slot slot;
  Term version;
  Term at; ///< With a counter, the first offset.
  Term value;
  Term counter; ///< `value` is stored at `at + step * counter`, for each counter below `count`.
  Int step = 0;
  Term count;

  bool operator==(const Smear&) const = default;
};

/// A copy of the object was written, and the object itself was not.
struct Loss {
  std::size_t region = 0;
  model::Site clause;
  Term copy;
};

struct Contents : llvm::RefCountedBase<Contents> {
  Contents(Term source, Term version) : source(source), version(version) {}

  llvm::SmallVector<Cell, 1> cells; ///< By offset; they hide the smears.
  std::vector<Smear> smears;        ///< Oldest first.
  Term source;                      ///< The object whose unknown bytes these are.
  Term version;
  Term blank; ///< The value of every scalar that was not written, if there is one.
  std::optional<Loss> loss;
};

struct State {
  Term path;
  Term given;
  llvm::SmallVector<std::pair<Term, llvm::IntrusiveRefCntPtr<Contents>>, 0>
      objects; ///< In the order of terms.

  bool dead() const { return path.isFalse(); }
};

class Memory {
public:
  /// `varies` says whether a term differs between the instances of an open region.
  Memory(model::Run& run, std::function<bool(Term)> varies)
      : run_(run), terms_(run.terms), varies_(std::move(varies)) {}

  Term read(const State& state, Term object, Term offset, ir::Type type,
            ir::LoadKind kind = ir::LoadKind::Plain);
  void write(State& state, Term object, Term offset, ir::Type type, Term value);
  /// Gives the slot unknown contents, which `version` stands for.
  void forget(State& state, const Slot& slot, Term version);
  /// What stands for the unknown contents of the slot.
  Term version(const State& state, const Slot& slot);

  /// Whether nothing is known of the slot, and no integer or pointer has ever depended on its object.
  bool holdsOnlyUnknownReals(const State& state, const Slot& slot);
  /// Says that an integer depends on these floating-point values.
  void noteRounding(llvm::ArrayRef<Term> values);

  const Contents& contents(const State& state, Term object);
  /// The pointers that the object is known to hold.
  model::TermList pointersIn(const State& state, Term object);
  /// Those that were read from memory of unknown contents.
  llvm::ArrayRef<Term> loadedPointers() const { return loadedPointers_.getArrayRef(); }
  Contents& edit(State& state, Term object);
  void erase(State& state, Term object) const;
  /// Makes what `state` holds the contents of every state that has not touched those objects.
  void setInitial(const State& state);

  /// The state that is `a` where `selector` holds and `b` elsewhere. Paths are the caller's.
  void merge(State& a, const State& b, Term selector);
  void substitute(State& state, Term object, model::Substitution& substitution);

  /// Any value of the type.
  Term unknown(ir::Type type, model::Role role = model::Role::Unknown, std::string name = "?");
  Term newVersion() { return terms_.symbol("v", model::Role::Unknown); }

  /// Every slot written so far, in order.
  std::vector<Slot>& journal() { return journal_; }

private:
  Term readFrom(const Contents& contents, Term offset, ir::Type type, ir::LoadKind kind);
  Term underneath(const Contents& contents, Term offset, ir::Type type, ir::LoadKind kind);
  Term load(Term source, Term offset, Term version, ir::Type type, ir::LoadKind kind);
  Term forgotten(Term loaded, ir::Type type);
  Term reinterpret(Term value, ir::Type from, ir::Type to);
  Term lookUp(llvm::ArrayRef<Cell> cells, Term offset, ir::Type type, Term otherwise);
  llvm::IntrusiveRefCntPtr<Contents> merged(const Contents& a, const Contents& b, Term selector);

  model::Run& run_;
  model::Terms& terms_;
  std::function<bool(Term)> varies_;
  llvm::DenseMap<Term, llvm::IntrusiveRefCntPtr<Contents>> initial_;
  std::vector<Slot> journal_;
  llvm::SetVector<Term> loadedPointers_;
  llvm::DenseMap<std::pair<unsigned, unsigned>, unsigned>
      loads_;                     ///< One more than the function for each type.
  llvm::DenseSet<Term> integral_; ///< Objects on whose unknown bytes an integer or a pointer depends.
};

model::Range rangeOf(ir::Type type);
model::Sort sortOf(ir::Type type);
/// A short name for the type, which keeps functions of different types apart.
std::string suffixOf(ir::Type type);

} // namespace parcheck::exec
