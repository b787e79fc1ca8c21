// What the checks of a kernel need to know of its launch.
#pragma once

#include "checks/region_check.h"

namespace parcheck::checks {

/// The division of a length by which the host sized an axis of the grid; null if there is none.
const model::Division* gridDivision(const model::Run& run, const model::Launch& launch, int axis);
/// The number of items that the division makes blocks for.
Term itemsOf(const model::Division& division);
bool isRoundSize(const model::Run& run, const model::Launch& launch);

/// The part of an offset that numbers threads across the grid: `perBlock * block + perThread * thread`.
struct GlobalId {
  int axis = 0;
  Term thread;
  Term perBlock;
  Term perThread;
};
std::vector<GlobalId> globalIds(const model::Launch& launch, Term offset);

bool hasConstantBlock(const model::Launch& launch);
void assumeBufferCovers(RegionCheck& check, const Access& access);

/// Whether an access is to memory that the whole grid shares.
bool isGlobal(const RegionCheck& check, const Access& access);
/// One access for each distinct place, guard and direction; those that write come first.
std::vector<const Access*> distinctAccesses(const model::Region& region);
/// "4 blocks of 256 threads".
std::string shapeOf(const model::LaunchShape& shape);
/// The same in the words of the region's dialect.
std::string shapeOf(const RegionCheck& check, const model::LaunchShape& shape);
/// Proposes a guard under which `fault` cannot happen, if the kernel has the names to write one.
void suggestGuard(RegionCheck& check, Finding& finding, const Access& access, const Question& fault);

} // namespace parcheck::checks
