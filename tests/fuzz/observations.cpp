// Whatever a program prints, each observation in it has a stack.
#include "runtime/observation.h"

#include <cstdlib>

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  for (const parcheck::runtime::Observation& seen : parcheck::runtime::readObservations({data, size}))
    if (seen.stacks.empty()) std::abort();
  return 0;
}
