// Names the mistake behind a race, and says how to mend it.
#pragma once

#include "checks/clauses.h"
#include "checks/concurrency.h"
#include "checks/provisos.h"

namespace parcheck::checks {

struct Race {
  Pair pair;
  Question happen; ///< That both accesses are made, at the same time.
  Question question;
  Question whole; ///< The same, before it was narrowed to the conflicts that can be shown.
  Question shown; ///< The same, with every input that the witness names.
  Term meet;      ///< That they touch the same bytes.
  solve::Valuation values;
  Severity severity = Severity::Error;
  TermList inputs; ///< Those that decide whether they meet.
  std::optional<Proviso> proviso;
  bool throughData = false; ///< The accesses meet only if the data makes them.
  bool sameValue = false;
};

/// Decides whether a conflict in the model is one in the code, and how sure that is. Gives the reason to
/// doubt it, or nothing.
std::string judgeRace(RegionCheck& check, Race& race);
/// "'a[i]' and 'a[i + 1]'".
std::string both(const Pair& pair);

/// True if the mistake accounts for every other race at the pair's level too.
bool reportRace(RegionCheck& check, const Race& race);

} // namespace parcheck::checks
