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

/// That the sizes which decide `meet`, and which are negative under these values, are not; or nothing.
std::vector<Premise> signsFor(const RegionCheck& check, Term meet, const solve::Valuation& values);

/// That values taken from one counter, which only moves one way, are different.
Term distinctTickets(const RegionCheck& check, const Pair& pair);

} // namespace parcheck::checks
