// Does a fault stay for sizes that programs really use? The solver's own values can be tiny, odd, or at odds
// with each other, so checks ask again with these.
#pragma once

#include "checks/region_check.h"

namespace parcheck::checks {

/// Values for a list of sizes: `first`, `first + step`, and so on.
struct Trial {
  Int first = 0;
  Int step = 0;
};

inline constexpr Trial roundSizes{1024, 0};
/// Alike, round, just past round, rising and falling.
inline constexpr std::array usualSizes{Trial{1000, 0}, roundSizes, Trial{1025, 0}, Trial{1000, 300},
                                       Trial{3000, -300}};

/// That the sizes have the trial's values, as far as their types allow.
Term valuesOf(const RegionCheck& check, llvm::ArrayRef<Term> sizes, Trial trial);
/// Whether the fault is there for values of `unknowns` that have nothing special about them, and for round
/// ones.
bool holdsInGeneral(RegionCheck& check, const Question& fault, llvm::ArrayRef<Term> unknowns);
/// That a variable has one value in all the terms, though code that was not followed may have changed it.
Term keepTheirValues(const RegionCheck& check, llvm::ArrayRef<Term> terms);
/// Whether the block is out of view, and any power of two rules the fault out. That is then assumed.
bool fitsPowersOfTwo(RegionCheck& check, const Question& fault);
/// Whether the shape of the launch is out of view, and a usual one rules the fault out.
bool dependsOnShape(RegionCheck& check, const Question& fault);

} // namespace parcheck::checks
