// Mistakes that a lock or an atomic leaves in place, though it ends the race.
#pragma once

#include "checks/region_check.h"

namespace parcheck::checks {

/// Finds updates whose read and write are protected apart, and iterations that a lock only keeps from running
/// at once where one needs the other's result.
void checkExclusion(RegionCheck& check);

} // namespace parcheck::checks
