// Runs a generated program on one input, and looks through everything that it did for a fault.
#pragma once

#include <array>
#include <climits>
#include <string>
#include <vector>

namespace oracle {

inline constexpr long unnamed = LONG_MIN;

/// An OpenMP thread, two loop variables, threadIdx.x and .y, blockIdx.x and .y.
using Ids = std::array<long, 7>;

/// One instance's part in a witness.
struct Touch {
  long line = 0;
  long element = unnamed;
  long writes = 0;
  Ids ids{};
};

struct Input {
  long n = 0;
  long m = 0;
  long threads = 0;
};

struct Query {
  void (*program)(long n, long m) = nullptr;
  std::string fault;          ///< "race", "bounds", "divergence" or "any".
  std::vector<Touch> touches; ///< If there are any, only this very fault counts.
};

struct Answer {
  bool finished = false; ///< The run was defined, and short enough.
  std::string fault;     ///< Empty if there was none.
};

Answer examine(const Query& query, Input input);

} // namespace oracle
