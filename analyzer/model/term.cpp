#include "model/term.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <numeric>

namespace parcheck::model {

namespace {

template <class Number> Number roundedDown(Number a, Number b) {
  return a / b - (a % b != 0 && (a < 0) != (b < 0) ? 1 : 0);
}

std::uint64_t mixed(std::uint64_t hash, Int word) {
  return (hash ^ static_cast<std::uint64_t>(word)) * 0x9E3779B97F4A7C15U + (hash >> 29);
}

Range rangeOfSum(Int constant, Monomials parts) {
  const auto add = [](Int a, Int b, Int limit) {
    return a == limit || b == limit ? limit : std::clamp(a + b, -unbounded, unbounded);
  };
  Range range{constant, constant};
  for (const auto& [coefficient, part] : parts) {
    const auto [low, high] = part->range;
    range = {add(range.low, saturatedProduct(coefficient, coefficient > 0 ? low : high), -unbounded),
             add(range.high, saturatedProduct(coefficient, coefficient > 0 ? high : low), unbounded)};
  }
  return range;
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

std::string toString(Int value) {
  if (value < 0) return "-" + toString(-value);
  return (value >= 10 ? toString(value / 10) : "") + static_cast<char>('0' + value % 10);
}

Range Range::operator*(Range other) const {
  if (low >= 0 && other.low >= 0)
    return {saturatedProduct(low, other.low), saturatedProduct(high, other.high)};
  const auto [least, most] =
      std::minmax({saturatedProduct(low, other.low), saturatedProduct(low, other.high),
                   saturatedProduct(high, other.low), saturatedProduct(high, other.high)});
  return {least, most};
}

Range Range::ofWidth(unsigned bits, bool isSigned) {
  if (bits > 64) return {isSigned ? -unbounded : 0, unbounded};
  const Int span = Int{1} << bits;
  return isSigned ? Range{-span / 2, span / 2 - 1} : Range{0, span - 1};
}

template <class Equal> Users::Bucket& Terms::find(Users& users, std::uint64_t hash, const Equal& equal) {
  const auto probe = [&](std::uint32_t key, const auto& matches) -> Users::Bucket& {
    for (std::size_t index = key;; ++index)
      if (Users::Bucket& bucket = users.buckets[index & (users.capacity - 1)];
          !bucket.term || (bucket.hash == key && matches(*bucket.term)))
        return bucket.hash = key, bucket;
  };
  const auto key = static_cast<std::uint32_t>(mixed(hash, 0) >> 32);
  if (users.capacity != 0)
    if (Users::Bucket& known = probe(key, equal); known.term) return known;
  if (4 * ++users.count > 3 * users.capacity) {
    const llvm::ArrayRef<Users::Bucket> old(users.buckets, users.capacity);
    users.capacity = users.capacity == 0 ? 2 : 4 * users.capacity;
    users.buckets = storage_.Allocate<Users::Bucket>(users.capacity);
    std::uninitialized_default_construct_n(users.buckets, users.capacity);
    for (const Users::Bucket& moved : old)
      if (moved.term) probe(moved.hash, [](const TermData&) { return false; }) = moved;
  }
  return probe(key, [](const TermData&) { return false; });
}

TermData& Terms::make(Kind kind, Int value, llvm::ArrayRef<Term> args, Monomials parts) {
  TermData& term =
      *(latest_ = new (storage_) TermData{.value = value, .pool = this, .id = ++count_, .kind = kind});
  const Monomial itself{1, Term(&term)};
  term.args = args.copy(storage_);
  term.monomials = (kind == Kind::Sum ? parts : Monomials(itself)).copy(storage_);
  for (const Term arg : args) {
    term.newest = std::max(term.newest, arg->newest);
    term.traits |= arg->traits;
    term.depth = std::max<std::uint16_t>(term.depth, arg->depth + 1);
  }
  return term;
}

Term Terms::intern(Kind kind, Int value, llvm::ArrayRef<Term> args, Range range, Sort sort) {
  effort += 1 + static_cast<long>(args.size() / 4);
  std::uint64_t hash = mixed(static_cast<unsigned>(kind), value << 8);
  for (const Term arg : args) hash = mixed(hash, arg->id);
  Users::Bucket& bucket = find(args.empty() ? withoutArgs_ : (*llvm::max_element(args, earlier))->users, hash,
                               [&](const TermData& known) {
                                 return known.kind == kind && known.value == value && known.args == args;
                               });
  if (!bucket.term) {
    TermData& term = make(kind, value, args, {});
    term.range = range;
    term.sort = sort;
    bucket.term = &term;
  }
  return Term(bucket.term);
}

Term Terms::internSum(Int constant, Monomials parts) {
  if (constant == 0 && parts.size() == 1 && parts.front().coefficient == 1) return parts.front().part;
  effort += 1 + static_cast<long>(parts.size() / 4);
  std::uint64_t hash = mixed(0, constant);
  for (const auto& [coefficient, part] : parts) hash = mixed(mixed(hash, part->id), coefficient);
  Users::Bucket& bucket =
      find(parts.empty() ? withoutArgs_ : parts.back().part->users, hash, [&](const TermData& known) {
        return known.kind == Kind::Sum && known.value == constant && known.monomials == parts;
      });
  if (!bucket.term) {
    llvm::SmallVector<Term, 8> args;
    Int pointers = 0;
    for (const auto& [coefficient, part] : parts) {
      args.push_back(part);
      if (part->sort == Sort::Pointer) pointers += coefficient;
    }
    TermData& term = make(Kind::Sum, constant, args, parts);
    term.range = rangeOfSum(constant, parts);
    term.sort = pointers == 1 ? Sort::Pointer : Sort::Integer;
    bucket.term = &term;
  }
  return Term(bucket.term);
}

Term Terms::constant(Int value) {
  const auto make = [&] { return internSum(value, {}); };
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
  ++effort;
  TermData& data = make(Kind::Symbol, age() - 1, {}, {}); // It is new, so nothing need find it.
  data.range = range;
  data.sort = sort;
  data.newest = role == Role::Object ? 0 : age();
  data.traits =
      traitsOfRole[static_cast<int>(role)] | (open ? Open : 0) | (sort == Sort::Real ? Floating : 0);
  return Term(&data);
}

Term Terms::twin(Term symbol) {
  SymbolInfo& info = symbolInfo(symbol);
  if (!info.twin) info.twin = another(symbol);
  return info.twin;
}

Term Terms::another(Term symbol) {
  const SymbolInfo& info = symbolInfo(symbol);
  const Term made = this->symbol(info.name + "'", info.role, symbol->range, symbol->sort, symbol.has(Open));
  symbolInfo(made).model = info.model ? info.model : symbol;
  return made;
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
  const std::uint32_t before = count_;
  const Term term = intern(Kind::Apply, function, args, info.range, info.sort);
  if (count_ == before) return term;

  TermData& data = *latest_;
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
    for (const auto& [factor, part] : term->monomials) append(factor, print(part, depth));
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
