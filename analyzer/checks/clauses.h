// Chooses the clause that mends a shared variable, and proposes it.
#pragma once

#include "checks/region_check.h"

namespace parcheck::checks {

/// `+`, `max` and so on, as a reduction clause spells them; null for an operator that has no such clause.
const char* spelling(ir::Operator op);
/// The operator by which all the writes among `accesses` combine their values, if there is one.
std::optional<ir::Operator> commonCombiner(llvm::ArrayRef<const Access*> accesses);
void suggestWorksharing(const RegionCheck& check, Finding& finding, const Scope& team, const Scope& loop);
/// Adds the remedy, and a note that states it.
void suggestClause(Finding& finding, Site directive, const std::string& variable, const std::string& clause);

/// All that the instances of one directive do with one location.
struct SharedUses {
  llvm::ArrayRef<const Access*> accesses;
  const Scope* directive;
  const Scope* loop; ///< The innermost divided one; null where there is none.
};
/// The clause that gives each instance a copy of `item` and keeps the serial result; empty where none does.
std::string privateClause(RegionCheck& check, const SharedUses& uses, const Access& store,
                          const std::string& item);

} // namespace parcheck::checks
