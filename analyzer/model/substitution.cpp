#include "model/substitution.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace parcheck::model {

void visit(llvm::ArrayRef<Term> terms, llvm::function_ref<bool(Term)> enter) {
  if (terms.empty()) return;
  Terms& pool = *terms.front()->pool;
  const std::uint32_t walk = ++pool.walks;
  // A walk inside another puts back the marks of the outer one.
  const bool nested = std::exchange(pool.walking, true);
  llvm::SmallVector<std::pair<Term, std::uint32_t>, 32> covered;
  llvm::SmallVector<Term, 64> work(llvm::reverse(terms));
  while (!work.empty()) {
    const Term term = work.pop_back_val();
    ++pool.effort;
    if (term->visited == walk) continue;
    if (nested) covered.emplace_back(term, term->visited);
    term->visited = walk;
    if (enter(term))
      for (const Term arg : llvm::reverse(term->args)) work.push_back(arg);
  }
  for (const auto& [term, mark] : covered) term->visited = mark;
  pool.walking = nested;
}

bool mentions(Term term, Term part) {
  bool found = false;
  visit(term, [&](Term inner) {
    found |= inner == part;
    return !found && inner->id > part->id && inner->newest >= part->newest;
  });
  return found;
}

TermList symbolsSince(llvm::ArrayRef<Term> terms, std::uint32_t age) {
  TermList symbols;
  visit(terms, [&](Term term) {
    if (term->newest > age && term.is(Kind::Symbol)) symbols.push_back(term);
    return term->newest > age;
  });
  llvm::sort(symbols, earlier);
  return symbols;
}

TermList leaves(llvm::ArrayRef<Term> terms) {
  TermList found;
  visit(terms, [&](Term term) {
    const bool leaf = term.is(Kind::Symbol) ||
                      (term.is(Kind::Apply) && term->pool->functionInfo(term).meaning < Meaning::Table);
    if (leaf) found.push_back(term);
    return !leaf;
  });
  llvm::sort(found, earlier);
  return found;
}

namespace {

Term rebuild(Term term, llvm::ArrayRef<Term> args) {
  Terms& pool = *term->pool;
  switch (term->kind) {
  case Kind::Sum: {
    Int constant = term->value;
    MonomialList parts;
    for (const auto [monomial, arg] : llvm::zip(monomials(term), args)) {
      if (arg == monomial.part) {
        parts.push_back(monomial);
        continue;
      }
      const Term scaled = arg * monomial.coefficient;
      constant += constantPart(scaled);
      llvm::append_range(parts, monomials(scaled));
    }
    return sum(pool, constant, parts);
  }
  case Kind::Product: {
    Term product = args.front();
    for (const Term arg : args.drop_front()) product = product * arg;
    return product;
  }
  case Kind::Symbol: return term;
  case Kind::Apply: {
    const Meaning meaning = pool.functionInfo(term).meaning;
    if (meaning == Meaning::PowerOfTwo) return powerOfTwo(args[0]);
    if (meaning > Meaning::Table) return bitwise(meaning, args[0], args[1]);
    return pool.apply(static_cast<unsigned>(term->value), args);
  }
  case Kind::Div: return div(args[0], args[1]);
  case Kind::Mod: return mod(args[0], args[1]);
  case Kind::Wrap: return wrap(args[0], wrapBits(term), term->range.low < 0);
  case Kind::Ite: return ite(nonZero(args[0]), args[1], args[2]);
  case Kind::Ge: return ge(args[0], 0);
  case Kind::Eq: return eq(args[0], 0);
  case Kind::Ne: return ne(args[0], 0);
  case Kind::And: return all(pool, args);
  case Kind::Or: return any(pool, args);
  }
  return term;
}

void collectFacts(llvm::ArrayRef<Term> terms, llvm::SmallVectorImpl<Int>& expanding,
                  llvm::DenseSet<Term>& done, TermList& facts) {
  constexpr std::size_t maxNesting = 3;
  visit(terms, [&](Term term) {
    if (!term.has(Approximate)) return false;
    if (!term.is(Kind::Apply)) return true;
    const FunctionInfo& function = term->pool->functionInfo(term);
    // A fact may apply its own function to the next trip, which would go on for ever.
    if (function.fact && !llvm::is_contained(expanding, term->value) && done.insert(term).second) {
      Substitution instantiate;
      for (const auto [parameter, arg] : llvm::zip(function.parameters, term->args))
        instantiate.add(parameter, arg);
      const Term fact = instantiate(function.fact);
      facts.push_back(fact);
      expanding.push_back(term->value);
      if (expanding.size() < maxNesting) collectFacts(fact, expanding, done, facts);
      expanding.pop_back();
    }
    return function.sort != Sort::Real;
  });
}

void collectTargets(Term pointer, Term condition, llvm::SmallVectorImpl<Target>& found) {
  constexpr std::size_t maxTargets = 8;
  if (condition.isFalse() || pointer.constant()) return;
  MonomialList bases(monomials(pointer));
  llvm::erase_if(bases, [](const Monomial& monomial) { return monomial.part->sort != Sort::Pointer; });
  if (bases.size() != 1 || bases.front().coefficient != 1 || found.size() >= maxTargets) {
    if (found.empty() || found.back().object) found.push_back({condition.of(1), {}, pointer});
    return;
  }
  const Term base = bases.front().part;
  const Term offset = pointer - base;
  if (!base.is(Kind::Ite)) {
    found.push_back({condition, base, offset});
    return;
  }
  for (const int side : {1, 2})
    if (!base[side].constant())
      collectTargets(base[side] + offset, condition & (side == 1 ? base[0] : ~base[0]), found);
}

} // namespace

void Substitution::add(Term from, Term to) {
  done_[from] = to;
  oldest_ = std::min(oldest_, from->newest);
}

Term Substitution::operator()(Term term) {
  if (!term || (term->newest < oldest_ && term->newest <= twinAge_ && !term.has(Pending))) return term;
  if (const auto found = done_.find(term); found != done_.end()) return found->second;
  Term result = term;
  if (term.is(Kind::Symbol)) {
    if (const Term definition = term->pool->symbolInfo(term).definition)
      result = (*this)(definition);
    else if (term->newest > twinAge_)
      result = renew_ ? term->pool->another(term) : term->pool->twin(term);
  } else if (const TermList args = (*this)(term->args); !llvm::equal(args, term->args)) {
    result = rebuild(term, args);
  }
  return done_[term] = result;
}

TermList Substitution::operator()(llvm::ArrayRef<Term> terms) {
  TermList results;
  for (const Term term : terms) results.push_back((*this)(term));
  return results;
}

Term simplifiedUnder(Term term, Term guard) {
  Substitution settled;
  bool any = false;
  visit(term, [&](Term part) {
    const auto known = choiceOf(part);
    if (!known) return part->depth > 1 && part->sort != Sort::Real;
    const std::array<Term, 3>& choice = *known;
    const auto holds = [&](Term test) {
      return llvm::all_of(conjuncts(test), [&](Term one) { return assuming(one, guard).isTrue(); });
    };
    const bool first = holds(choice[0]);
    if (!first && (choice[2] == part || !holds(~choice[0]))) return true;
    settled.add(part, simplifiedUnder(choice[first ? 1 : 2], guard));
    return any = true, false;
  });
  return any ? settled(term) : term;
}

Term factsOf(llvm::ArrayRef<Term> terms) {
  llvm::SmallVector<Int> expanding;
  llvm::DenseSet<Term> done;
  TermList facts;
  collectFacts(terms, expanding, done, facts);
  return all(*terms.front()->pool, facts);
}

std::optional<Int> compute(Term term, llvm::function_ref<Int(Term)> valueOf) {
  const auto holds = [&](Term condition) { return valueOf(condition) != 0; };
  switch (term->kind) {
  case Kind::Sum: {
    Int total = term->value;
    for (const auto& [coefficient, part] : monomials(term))
      total += saturatedProduct(coefficient, valueOf(part));
    return total;
  }
  case Kind::Product: {
    Int total = 1;
    for (const Term factor : term->args) total = saturatedProduct(total, valueOf(factor));
    return total;
  }
  case Kind::Symbol: return std::nullopt;
  case Kind::Apply: {
    const FunctionInfo& function = term->pool->functionInfo(term);
    switch (function.meaning) {
    case Meaning::BitAnd: return valueOf(term[0]) & valueOf(term[1]);
    case Meaning::BitOr: return valueOf(term[0]) | valueOf(term[1]);
    case Meaning::BitXor: return valueOf(term[0]) ^ valueOf(term[1]);
    case Meaning::PowerOfTwo:
      return std::min(Int{1} << std::clamp<Int>(valueOf(term[0]), 0, 63), term->range.high);
    case Meaning::Table:
      return function.table[static_cast<std::size_t>(
          std::clamp<Int>(valueOf(term[0]), 0, Int(function.table.size()) - 1))];
    default: return std::nullopt;
    }
  }
  case Kind::Div: return valueOf(term[1]) > 0 ? floorDiv(valueOf(term[0]), valueOf(term[1])) : 0;
  case Kind::Mod: return valueOf(term[1]) > 0 ? floorMod(valueOf(term[0]), valueOf(term[1])) : 0;
  case Kind::Wrap: return valueOf(expandWrap(term));
  case Kind::Ite: return valueOf(term[holds(term[0]) ? 1 : 2]);
  case Kind::Ge: return valueOf(term[0]) >= 0;
  case Kind::Eq: return valueOf(term[0]) == 0;
  case Kind::Ne: return valueOf(term[0]) != 0;
  case Kind::And: return llvm::all_of(term->args, holds);
  case Kind::Or: return llvm::any_of(term->args, holds);
  }
  return std::nullopt;
}

llvm::SmallVector<Target, 1> targets(Term pointer) {
  llvm::SmallVector<Target, 1> found;
  if (pointer.is(Kind::Symbol) && pointer->sort == Sort::Pointer)
    found.push_back({pointer.of(1), pointer, pointer.of(0)});
  else
    collectTargets(pointer, pointer.of(1), found);
  return found;
}

} // namespace parcheck::model
