// What a target region uses without a map clause for it.
#pragma once

#include "checks/region_check.h"

namespace parcheck::checks {

/// Whether the scope runs on a device that reaches only what is mapped. With a condition, it may be meant for
/// the host wherever memory is not shared.
bool needsMaps(const Scope* scope);
/// OpenMP maps a pointer that no clause names as a section of no elements.
void checkUnmapped(RegionCheck& check);
/// A `declare target` variable is on the device from the start, and only an update changes it there.
void checkDeclared(RegionCheck& check);

} // namespace parcheck::checks
