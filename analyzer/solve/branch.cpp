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
    if (!llvm::is_contained(llvm::make_first_range(choices), condition))
      choices.emplace_back(condition, reasons);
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
    for (const auto& [choice, why] : choices)
      if (choice == opposite) return reasons |= why, true;
  return false;
}

bool Branch::propagate() {
  for (bool progress = true; std::exchange(progress, false);)
    for (std::size_t index = 0; index < choices.size(); ++index) {
      auto [choice, reasons] = choices[index];
      TermList open =
          choice.is(Kind::Or) ? TermList(choice->args.begin(), choice->args.end()) : TermList{choice};
      const bool met = llvm::any_of(open, [&](Term alternative) { return literals.contains(alternative); });
      if (!met) llvm::erase_if(open, [&](Term alternative) { return refutes(alternative, reasons); });
      if (open.empty()) return conflict = reasons, false;
      if (!met && (open.size() > 1 || choice.is(Kind::Ne))) continue;
      choices.erase(choices.begin() + static_cast<std::ptrdiff_t>(index--));
      if (!met && !assume(open.front(), reasons)) return false;
      progress |= !met;
    }
  return true;
}

} // namespace parcheck::solve
