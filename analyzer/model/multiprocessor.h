// The limits of one multiprocessor of a GPU, which decide how many blocks it runs at once.
#pragma once

#include <compare>

namespace parcheck::model {

/// A limit of 0 is left to the architecture.
struct Multiprocessor {
  unsigned threads = 0;
  unsigned blocks = 0;
  unsigned sharedBytes = 0;

  auto operator<=>(const Multiprocessor&) const = default;
};

} // namespace parcheck::model
