// Conditions that callers conventionally meet, and that would make a pair of accesses safe.
#pragma once

#include "checks/concurrency.h"

namespace parcheck::checks {

struct Premise {
  Convention convention;
  std::string detail;
  Term holds;
};

/// What a caller would meet as a matter of course, as far as it bears on this pair. For `hulls`, which stand
/// for many accesses, only what does not depend on the details of each.
std::vector<Premise> conventionsFor(const RegionCheck& check, const Pair& pair, bool hulls);

/// What the conflict may break of the rule that the sizes which decide `meet` are not negative, and that a
/// kernel's rows are no shorter than its blocks.
std::vector<Premise> sizesFor(const RegionCheck& check, const Pair& pair, Term meet,
                              const solve::Solution& conflict);

/// That values taken from one counter, which only moves one way, are different.
Term distinctTickets(const RegionCheck& check, const Pair& pair);

} // namespace parcheck::checks
