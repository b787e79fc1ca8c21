#include "solve/branch.h"

#include "solve/theory.h"

#include <llvm/ADT/STLExtras.h>

namespace parcheck::solve {

using namespace model;

bool Branch::assume(Term condition, Reasons reasons) {
  if (const auto value = condition.constant()) return conflict = reasons, *value != 0;
  if (condition.is(Kind::And))
    return llvm::all_of(condition->args, [&](Term part) { return assume(part, reasons); });
  if (condition.is(Kind::Or) || condition.is(Kind::Ne)) {
    if (stated.try_emplace(condition, reasons).second) choices.emplace_back(condition, reasons);
    return true;
  }
  if (!literals.try_emplace(condition, reasons).second) return true;
  return (asDigits || assume(recombined(condition), reasons)) &&
         llvm::all_of(monomials(condition[0]), [&](const Monomial& monomial) {
           if (monomial.part.is(Kind::Product) && atoms.insert(monomial.part) &&
               !assume(definition(monomial.part, asDigits), 0))
             return false;
           return llvm::all_of(factors(monomial.part), [&](Term atom) {
             return !atoms.insert(atom) || assume(definition(atom, asDigits), 0);
           });
         });
}

bool Branch::refutes(Term condition, Reasons& reasons) const {
  if (condition.is(Kind::And))
    return llvm::any_of(condition->args, [&](Term part) { return refutes(part, reasons); });
  const Term opposite = ~condition;
  if (const auto* const found = literals.find(opposite); found != literals.end())
    return reasons |= found->second, true;
  if (condition.is(Kind::Eq))
    if (const auto found = stated.find(opposite); found != stated.end())
      return reasons |= found->second, true;
  return false;
}

bool Branch::propagate() {
  for (bool progress = true; std::exchange(progress, false);)
    for (std::size_t index = 0; index < choices.size(); ++index) {
      auto [choice, reasons] = choices[index];
      const llvm::ArrayRef<Term> alternatives = choice.is(Kind::Or) ? choice->args : llvm::ArrayRef(choice);
      const bool met =
          llvm::any_of(alternatives, [&](Term alternative) { return literals.contains(alternative); });
      TermList open;
      for (const Term alternative : alternatives)
        if (open.size() < 2 && (met || !refutes(alternative, reasons))) open.push_back(alternative);
      if (open.empty()) return conflict = reasons, false;
      if (!met && (open.size() > 1 || choice.is(Kind::Ne))) continue;
      choices.erase(choices.begin() + static_cast<std::ptrdiff_t>(index--));
      if (!met && !assume(open.front(), reasons)) return false;
      progress |= !met;
    }
  return true;
}

} // namespace parcheck::solve
