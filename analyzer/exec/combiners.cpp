// Recognises reductions by the value that is stored, however the source spells them.
#include "exec/executor.h"

#include <llvm/ADT/STLExtras.h>

namespace parcheck::exec {

using namespace model;
using ir::Operator;

namespace {

llvm::StringRef nameOf(Term term) {
  return term.is(Kind::Apply) ? llvm::StringRef(term->pool->functionInfo(term).name).split('.').first : "";
}

/// For a condition that holds where `candidate` is beyond `previous`: Max if above, Min if below.
std::optional<Operator> extremeIn(Term condition, Term candidate, Term previous) {
  if (!condition.is(Kind::Ge)) return std::nullopt;
  const Monomials parts = monomials(condition[0]);
  if (parts.size() == 1 && (nameOf(parts[0].part) == "<" || nameOf(parts[0].part) == "<=")) {
    const Term test = parts[0].part;
    const bool holds = parts[0].coefficient > 0;
    if (test[0] == previous && test[1] == candidate) return holds ? Operator::Max : Operator::Min;
    if (test[0] == candidate && test[1] == previous) return holds ? Operator::Min : Operator::Max;
    return std::nullopt;
  }
  if (condition == gt(candidate, previous) || condition == ge(candidate, previous)) return Operator::Max;
  if (condition == lt(candidate, previous) || condition == le(candidate, previous)) return Operator::Min;
  return std::nullopt;
}

std::optional<Operator> realCombiner(Term stored, Term previous) {
  static constexpr std::pair<const char*, Operator> operators[] = {
      {"+", Operator::Add},      {"-", Operator::Add},   {"*", Operator::Multiply},
      {"/", Operator::Multiply}, {"min", Operator::Min}, {"max", Operator::Max}};
  const llvm::StringRef name = nameOf(stored);
  const auto* const entry = llvm::find_if(operators, [&](const auto& known) { return name == known.first; });
  if (entry == std::end(operators) || stored->args.size() != 2) return std::nullopt;
  for (const int side : {0, 1}) {
    if (side == 1 && (name == "-" || name == "/")) break;
    if (!mentions(stored[1 - side], previous) &&
        (stored[side] == previous || realCombiner(stored[side], previous) == entry->second))
      return entry->second;
  }
  return std::nullopt;
}

} // namespace

std::optional<Operator> combinerOf(Term stored, Term previous, Term guard) {
  if (!stored || !previous || previous.constant() || stored == previous) return std::nullopt;
  if (!mentions(stored, previous)) {
    if (!guard) return std::nullopt;
    for (const Term condition : conjuncts(guard))
      if (condition->id > previous->id)
        if (const auto extreme = extremeIn(condition, stored, previous)) return extreme;
    if (previous->sort == Sort::Real || !mentions(stored, monomials(previous).front().part))
      return std::nullopt;
  }
  while (stored.is(Kind::Wrap) || nameOf(stored) == "whole") stored = stored[0];
  if (stored.is(Kind::Ite) && (stored[1] == previous || stored[2] == previous)) {
    const bool first = stored[2] == previous;
    return combinerOf(stored[first ? 1 : 2], previous, first ? stored[0] : ~stored[0]);
  }
  if (stored->sort == Sort::Real) return realCombiner(stored, previous);
  if (stored.is(Kind::And) || stored.is(Kind::Or))
    return stored.is(Kind::And) ? Operator::LogicalAnd : Operator::LogicalOr;
  if (stored.is(Meaning::BitAnd)) return Operator::BitAnd;
  if (stored.is(Meaning::BitOr)) return Operator::BitOr;
  if (stored.is(Meaning::BitXor)) return Operator::BitXor;
  const Term atom = monomials(previous).front().part;
  if (!mentions(stored - previous, atom)) return Operator::Add;
  if (const Term factor = cofactor(stored, previous); factor * previous == stored && !mentions(factor, atom))
    return Operator::Multiply;
  return std::nullopt;
}

} // namespace parcheck::exec
