// Does a kernel read shared memory to which no thread of the block gives a value?
#pragma once

#include "checks/region_check.h"

namespace parcheck::checks {

void checkUnsetShared(RegionCheck& check);

} // namespace parcheck::checks
