// Values that stay in one thread's or one task's own variable, where the program counts on all seeing them.
#pragma once

#include "checks/region_check.h"

namespace parcheck::checks {

void checkOwnCopies(RegionCheck& check);

} // namespace parcheck::checks
