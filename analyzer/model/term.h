// Symbolic integers and conditions. Terms are interned, so equal normal forms compare equal. Integers are
// unbounded, and wrap only where a Wrap says so. A pointer is its object's symbol plus an offset.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/Allocator.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <vector>

namespace parcheck::model {

__extension__ using Int = __int128;

/// Stands for no bound; sums of two such values still fit.
inline constexpr Int unbounded = Int{1} << 100;

Int floorDiv(Int a, Int b);
Int gcd(Int a, Int b);
inline Int floorMod(Int a, Int b) { return a - b * floorDiv(a, b); }
/// Arithmetic on 128 bits is a slow call, and few numbers need it.
inline bool isNarrow(Int value) { return value == static_cast<std::int64_t>(value) && value != INT64_MIN; }
/// A product that stops at `unbounded`.
inline Int saturatedProduct(Int a, Int b) {
  Int product = 0;
  if (a == 1 || a == -1 || (isNarrow(a) && isNarrow(b)))
    product = a * b;
  else if (__builtin_mul_overflow(a, b, &product))
    return (a < 0) == (b < 0) ? unbounded : -unbounded;
  return std::clamp(product, -unbounded, unbounded);
}
std::string toString(Int value);

struct Range {
  Int low = -unbounded;
  Int high = unbounded;

  static Range ofWidth(unsigned bits, bool isSigned);
  bool within(Range other) const { return low >= other.low && high <= other.high; }
  Range operator*(Range other) const;
};

enum class Kind : std::uint8_t {
  Sum,     ///< value + monomials. A constant has no args.
  Product, ///< Of two or more atoms.
  Symbol,
  Apply, ///< A function that `value` numbers.
  Div,   ///< Rounds down; the divisor is positive.
  Mod,
  Wrap, ///< Into the range of an integer type.
  Ite,
  Ge, ///< args[0] >= 0. Conditions are the integers 0 and 1.
  Eq,
  Ne,
  And,
  Or,
};

/// What a term contains.
enum Trait : std::uint16_t {
  Open = 1,          ///< A size that is out of view, so that its range says little.
  Pending = 2,       ///< A placeholder.
  Uninitialized = 4, ///< The first value of a private copy.
  Partial = 8,       ///< A thread's share of a reduction.
  Synchronized = 16, ///< A value that another instance may have stored under a lock or atomically.
  Approximate = 32,  ///< A value of which less is known than the code says.
  Data = 64,         ///< The contents of memory.
  Input = 128,       ///< A parameter or an input of the program.
  Instance = 256,    ///< The id of a thread or block.
  Floating = 512,    ///< A value that is no integer or pointer.
};

enum class Role : std::uint8_t {
  Input,
  Object,
  Instance,
  Counter,     ///< The trips that a loop has made.
  Placeholder, ///< A value at the head of a loop, defined once the body is known.
  Unknown,
  Synchronized,
  Uninitialized,
  Partial,
};

enum class Meaning : std::uint8_t {
  Pure,        ///< Equal arguments give equal results; nothing more is known.
  Load,        ///< Of (object, offset, version).
  Approximate, ///< Like Pure, but the code says more than is known.
  Monotone,    ///< Approximate, and does not fall as its first argument rises.
  Owner,       ///< The instance that a schedule gives a piece of work to.
  Table,
  BitAnd,
  BitOr,
  BitXor,
  PowerOfTwo,
};

enum class Sort : std::uint8_t { Integer, Real, Pointer };

class Terms;
struct TermData;

class Term {
public:
  Term() = default;
  explicit Term(const TermData* data) : data_(data) {}

  explicit operator bool() const { return data_ != nullptr; }
  const TermData* operator->() const { return data_; }
  const TermData* data() const { return data_; }
  bool operator==(const Term&) const = default;

  Term operator[](std::size_t index) const;
  bool is(Kind kind) const;
  bool is(Role role) const;
  bool is(Meaning meaning) const;
  bool has(unsigned traits) const;
  bool isCondition() const;
  std::optional<Int> constant() const;
  bool isTrue() const { return constant() == 1; }
  bool isFalse() const { return constant() == 0; }
  /// The constant `value` from this term's pool.
  Term of(Int value) const;

private:
  const TermData* data_ = nullptr;
};

using TermList = llvm::SmallVector<Term, 4>;

struct Monomial {
  Int coefficient = 0;
  Term part; ///< An atom or a Product.

  bool operator==(const Monomial&) const = default;
};
using Monomials = llvm::ArrayRef<Monomial>;
using MonomialList = llvm::SmallVector<Monomial, 8>;

/// A hash table of the terms that have one newest argument. Work keeps to recent terms, whose small tables
/// stay in the processor's cache, where one table for all would miss it on nearly every lookup.
struct Users {
  struct Bucket {
    std::uint32_t hash = 0;
    const TermData* term = nullptr;
  };
  Bucket* buckets = nullptr;
  std::uint32_t capacity = 0;
  std::uint32_t count = 0;
};

struct TermData {
  Int value = 0;
  Range range;
  Terms* pool = nullptr;
  llvm::ArrayRef<Term> args;
  Monomials monomials; ///< In the order of their parts. Any term but a Sum is its own only one.
  std::uint32_t id = 0;
  std::uint32_t newest = 0; ///< One more than the number of its newest symbol; objects do not count.
  std::uint16_t traits = 0;
  std::uint16_t depth = 0;
  Kind kind = Kind::Sum;
  Sort sort = Sort::Integer;
  mutable std::uint32_t visited = 0; ///< The number of the last walk that came here.
  mutable Term negation;
  mutable Users users;
};

struct SymbolInfo {
  std::string name;
  Role role = Role::Unknown;
  Term definition; ///< Of a placeholder.
  Term twin;       ///< The same symbol in a second instance.
  Term model;      ///< The first symbol that this one was made like, if any.
};

/// One trip of a loop, as it moves a value that has no closed form.
struct Induction {
  Term entry;     ///< The condition for getting to the loop.
  Term goesOn;    ///< That for the trip to lead to another.
  Term value;     ///< At the head of any trip but the first.
  Term next;      ///< At its end.
  TermList rooms; ///< From the value to what the loop compares it with. Each may never fall below zero.
};

struct FunctionInfo {
  std::string name;
  Meaning meaning = Meaning::Pure;
  Sort sort = Sort::Integer;
  Range range;
  bool owned = false;        ///< It loads a container's pointer to its own storage.
  bool counts = false;       ///< It loads a container's size.
  bool linked = false;       ///< It is a pointer that was reached by following links.
  bool synchronized = false; ///< Its results have that trait.
  TermList parameters;       ///< Symbols in `fact` that stand for the arguments.
  Term fact;                 ///< What holds of every application.
  std::vector<Int> table;
  Term variable; ///< The object in which a loop carries its values.
  std::optional<Induction> induction;
};

/// Owns terms. A pool belongs to one thread.
class Terms {
public:
  Terms() = default;
  Terms(const Terms&) = delete;
  Terms& operator=(const Terms&) = delete;

  Term constant(Int value);
  Term truth(bool value) { return constant(value ? 1 : 0); }
  /// `open` says that the range is only that of a type.
  Term symbol(std::string name, Role role, Range range = {}, Sort sort = Sort::Integer, bool open = true);
  /// A new symbol like this one.
  Term another(Term symbol);
  /// Like `another`, but the same one on every call.
  Term twin(Term symbol);
  /// The number that the next symbol gets. Terms with `newest` up to this were known before it.
  std::uint32_t age() const { return static_cast<std::uint32_t>(symbols_.size()); }

  unsigned newFunction(FunctionInfo info);
  /// The function of this name, made from `info` on first use.
  unsigned function(const FunctionInfo& info);
  Term apply(unsigned function, llvm::ArrayRef<Term> args);

  SymbolInfo& symbolInfo(Term symbol) { return symbols_[static_cast<std::size_t>(symbol->value)]; }
  FunctionInfo& functionInfo(unsigned function) { return functions_[function]; }
  FunctionInfo& functionInfo(Term apply) { return functions_[static_cast<std::size_t>(apply->value)]; }

  /// Interns a term that is in normal form already; `range` is used only if it is new.
  Term intern(Kind kind, Int value, llvm::ArrayRef<Term> args, Range range, Sort sort = Sort::Integer);
  /// The same for a Sum, whose parts are distinct and in order.
  Term internSum(Int constant, Monomials parts);

  long effort = 0; ///< Terms built or visited so far: a measure of time that is the same on every machine.
  std::uint32_t walks = 0; ///< Calls of `visit` so far.
  bool walking = false;

private:
  /// The bucket of the term that is `equal`, or else an empty one for it.
  template <class Equal> Users::Bucket& find(Users& users, std::uint64_t hash, const Equal& equal);
  TermData& make(Kind kind, Int value, llvm::ArrayRef<Term> args, Monomials parts);

  llvm::BumpPtrAllocatorImpl<llvm::MallocAllocator, 1 << 16> storage_;
  std::uint32_t count_ = 0;
  TermData* latest_ = nullptr;
  Users withoutArgs_;
  std::array<Term, 256> small_; ///< The constants from -1 on, which are asked for all the time.
  std::deque<SymbolInfo> symbols_;
  std::deque<FunctionInfo> functions_;
  llvm::StringMap<unsigned> functionsByName_;
};

inline Term Term::operator[](std::size_t index) const { return data_->args[index]; }
inline bool Term::is(Kind kind) const { return data_->kind == kind; }
inline bool Term::is(Role role) const {
  return is(Kind::Symbol) && data_->pool->symbolInfo(*this).role == role;
}
inline bool Term::is(Meaning meaning) const {
  return is(Kind::Apply) && data_->pool->functionInfo(*this).meaning == meaning;
}
inline bool Term::has(unsigned traits) const { return (data_->traits & traits) != 0; }
inline bool Term::isCondition() const { return data_->kind >= Kind::Ge; }
inline std::optional<Int> Term::constant() const {
  return is(Kind::Sum) && data_->args.empty() ? std::optional(data_->value) : std::nullopt;
}
inline Term Term::of(Int value) const { return data_->pool->constant(value); }

/// An order that is the same on every run.
inline bool earlier(Term a, Term b) { return a->id < b->id; }

std::string toString(Term term);

} // namespace parcheck::model

template <> struct llvm::DenseMapInfo<parcheck::model::Term> {
  using Term = parcheck::model::Term;
  using Pointer = DenseMapInfo<const parcheck::model::TermData*>;
  static Term getEmptyKey() { return Term(Pointer::getEmptyKey()); }
  static Term getTombstoneKey() { return Term(Pointer::getTombstoneKey()); }
  static unsigned getHashValue(Term term) { return term ? term->id * 2654435761U : 0; }
  static bool isEqual(Term a, Term b) { return a == b; }
};
