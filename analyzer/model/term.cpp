#include "model/term.h"

#include <llvm/ADT/Hashing.h>
#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <numeric>

namespace parcheck::model {

namespace {

/// Arithmetic on 128 bits is a slow call, and few numbers need it.
bool isNarrow(Int value) { return value == static_cast<std::int64_t>(value) && value != INT64_MIN; }

template <class Number> Number roundedDown(Number a, Number b) {
  return a / b - (a % b != 0 && (a < 0) != (b < 0) ? 1 : 0);
}

} // namespace

Int floorDiv(Int a, Int b) {
  if (b == 1) return a;
  return isNarrow(a) && isNarrow(b) ? roundedDown(static_cast<std::int64_t>(a), static_cast<std::int64_t>(b))
                                    : roundedDown(a, b);
}

Int gcd(Int a, Int b) {
  if (isNarrow(a) && isNarrow(b)) return std::gcd(static_cast<std::int64_t>(a), static_cast<std::int64_t>(b));
  return b == 0 ? std::max(a, -a) : gcd(b, a % b);
}

Int saturatedProduct(Int a, Int b) {
  Int product = 0;
  if (a == 1 || a == -1 || (isNarrow(a) && isNarrow(b)))
    product = a * b;
  else if (__builtin_mul_overflow(a, b, &product))
    return (a < 0) == (b < 0) ? unbounded : -unbounded;
  return std::clamp(product, -unbounded, unbounded);
}

std::string toString(Int value) {
  if (value < 0) return "-" + toString(-value);
  return (value >= 10 ? toString(value / 10) : "") + static_cast<char>('0' + value % 10);
}

Range Range::ofWidth(unsigned bits, bool isSigned) {
  if (bits > 64) return {isSigned ? -unbounded : 0, unbounded};
  const Int span = Int{1} << bits;
  return isSigned ? Range{-span / 2, span / 2 - 1} : Range{0, span - 1};
}

Term Terms::intern(Kind kind, Int value, llvm::ArrayRef<Term> args, llvm::ArrayRef<Int> coefficients,
                   Range range, Sort sort) {
  effort += 1 + static_cast<long>(args.size() / 4);
  std::uint64_t hash = static_cast<std::uint64_t>(value) * 31 + static_cast<unsigned>(kind);
  const auto mix = [&](std::uint64_t word) { hash = (hash ^ word) * 0x9E3779B97F4A7C15U + (hash >> 29); };
  for (const Term arg : args) mix(arg->id);
  for (const Int coefficient : coefficients) mix(static_cast<std::uint64_t>(coefficient));
  mix(0);
  const TermData*& bucket = buckets_[static_cast<unsigned>(hash >> 33)];
  for (const TermData* known = bucket; known; known = known->nextInBucket)
    if (known->kind == kind && known->value == value && llvm::equal(known->args, args) &&
        llvm::equal(known->coefficients, coefficients))
      return Term(known);

  TermData& term = terms_.emplace_back();
  term.value = value;
  term.range = range;
  term.pool = this;
  term.args.assign(args.begin(), args.end());
  term.coefficients.assign(coefficients.begin(), coefficients.end());
  term.id = static_cast<std::uint32_t>(terms_.size());
  term.kind = kind;
  term.sort = sort;
  term.nextInBucket = std::exchange(bucket, &term);
  for (const Term arg : args) {
    term.newest = std::max(term.newest, arg->newest);
    term.traits |= arg->traits;
    term.depth = std::max<std::uint16_t>(term.depth, arg->depth + 1);
  }
  return Term(&term);
}

Term Terms::constant(Int value) {
  const auto make = [&] { return intern(Kind::Sum, value, {}, {}, {value, value}); };
  if (value < -1 || value + 1 >= Int(small_.size())) return make();
  Term& known = small_[static_cast<std::size_t>(value + 1)];
  return known ? known : known = make();
}

Term Terms::symbol(std::string name, Role role, Range range, Sort sort, bool open) {
  static constexpr std::uint16_t traitsOfRole[] = {Input,
                                                   0,
                                                   Instance,
                                                   0,
                                                   Pending,
                                                   Approximate,
                                                   Synchronized | Approximate,
                                                   Uninitialized | Approximate,
                                                   Partial | Approximate};
  symbols_.push_back({std::move(name), role});
  const Term term = intern(Kind::Symbol, age() - 1, {}, {}, range, sort);
  TermData& data = terms_.back();
  data.newest = role == Role::Object ? 0 : age();
  data.traits =
      traitsOfRole[static_cast<int>(role)] | (open ? Open : 0) | (sort == Sort::Real ? Floating : 0);
  return term;
}

Term Terms::twin(Term symbol) {
  SymbolInfo& info = symbolInfo(symbol);
  if (!info.twin) info.twin = another(symbol);
  return info.twin;
}

Term Terms::another(Term symbol) {
  const SymbolInfo& info = symbolInfo(symbol);
  return this->symbol(info.name + "'", info.role, symbol->range, symbol->sort, symbol.has(Open));
}

unsigned Terms::newFunction(FunctionInfo info) {
  functions_.push_back(std::move(info));
  return static_cast<unsigned>(functions_.size() - 1);
}

unsigned Terms::function(const FunctionInfo& info) {
  const auto [entry, isNew] = functionsByName_.try_emplace(info.name, 0);
  if (isNew) entry->second = newFunction(info);
  return entry->second;
}

Term Terms::apply(unsigned function, llvm::ArrayRef<Term> args) {
  const FunctionInfo& info = functions_[function];
  if (info.meaning == Meaning::Table)
    if (const auto index = args.front().constant(); index && *index >= 0 && *index < Int(info.table.size()))
      return constant(info.table[static_cast<std::size_t>(*index)]);
  const std::size_t before = terms_.size();
  const Term term = intern(Kind::Apply, function, args, {}, info.range, info.sort);
  if (terms_.size() == before) return term;

  TermData& data = terms_.back();
  if (info.meaning == Meaning::Load) // What is loaded says nothing of how its address was found.
    data.traits = (data.traits & Pending) | Data;
  if (info.meaning == Meaning::Approximate || info.meaning == Meaning::Monotone) data.traits |= Approximate;
  if (info.sort == Sort::Real) data.traits |= Floating;
  if (info.synchronized) data.traits |= Synchronized;
  if (info.meaning < Meaning::Table) data.traits |= Open;
  return term;
}

namespace {

std::string joined(llvm::ArrayRef<Term> terms, const char* separator, unsigned depth);

std::string print(Term term, unsigned depth) {
  if (depth == 0 && !term->args.empty()) return "...";
  --depth;
  switch (term->kind) {
  case Kind::Sum: {
    std::string text;
    const auto append = [&](Int factor, const std::string& part) {
      text += text.empty() ? (factor < 0 ? "-" : "") : (factor < 0 ? " - " : " + ");
      const Int size = factor < 0 ? -factor : factor;
      text += part.empty() ? toString(size) : size == 1 ? part : toString(size) + "*" + part;
    };
    for (const auto [factor, part] : llvm::zip(term->coefficients, term->args))
      append(factor, print(part, depth));
    if (term->value != 0 || text.empty()) append(term->value, "");
    return text;
  }
  case Kind::Product: return joined(term->args, "*", depth);
  case Kind::Symbol: return term->pool->symbolInfo(term).name;
  case Kind::Apply: return term->pool->functionInfo(term).name + "(" + joined(term->args, ", ", depth) + ")";
  case Kind::Div: return "div(" + joined(term->args, ", ", depth) + ")";
  case Kind::Mod: return "mod(" + joined(term->args, ", ", depth) + ")";
  case Kind::Wrap: return "wrap(" + print(term[0], depth) + ")";
  case Kind::Ite: return "if(" + joined(term->args, ", ", depth) + ")";
  case Kind::Ge: return "(" + print(term[0], depth) + " >= 0)";
  case Kind::Eq: return "(" + print(term[0], depth) + " == 0)";
  case Kind::Ne: return "(" + print(term[0], depth) + " != 0)";
  case Kind::And: return "(" + joined(term->args, " && ", depth) + ")";
  case Kind::Or: return "(" + joined(term->args, " || ", depth) + ")";
  }
  return {};
}

std::string joined(llvm::ArrayRef<Term> terms, const char* separator, unsigned depth) {
  std::string text;
  for (const Term term : terms) text += (text.empty() ? "" : separator) + print(term, depth);
  return text;
}

} // namespace

std::string toString(Term term) { return print(term, 9); }

} // namespace parcheck::model
