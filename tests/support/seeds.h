// How many random cases a property test tries.
#pragma once

#include <algorithm>
#include <cstdlib>

namespace parcheck::test {

/// `usual`, times the environment's PARCHECK_EFFORT.
inline unsigned seeds(unsigned usual) {
  const char* effort = std::getenv("PARCHECK_EFFORT");
  return usual * (effort ? std::max<unsigned>(std::strtoul(effort, nullptr, 10), 1) : 1);
}

} // namespace parcheck::test
