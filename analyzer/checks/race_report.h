// Names the mistake behind a race, and says how to mend it.
#pragma once

#include "checks/conventions.h"

namespace parcheck::checks {

struct Race {
  const Pair& pair;
  Question question;
  solve::Valuation values;
  Severity severity = Severity::Error;
  std::optional<Proviso> proviso;
  bool throughData = false; ///< The accesses meet only if the data makes them.
  bool sameValue = false;
};

/// True if the mistake accounts for every other race at the pair's level too.
bool reportRace(RegionCheck& check, const Race& race);

/// `+`, `max` and so on, as a reduction clause spells them; null for an operator that has no such clause.
const char* spelling(ir::Operator op);
/// The operator by which all the writes among `accesses` combine their values, if there is one.
std::optional<ir::Operator> commonCombiner(llvm::ArrayRef<const Access*> accesses);
/// Adds the remedy, and a note that states it.
void suggestClause(Finding& finding, Site directive, const std::string& variable, const std::string& clause);

} // namespace parcheck::checks
