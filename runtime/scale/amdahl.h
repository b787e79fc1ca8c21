// Fits Amdahl's law, time = serial + parallel / threads, to timings, and says how far it can be trusted.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>

#include <optional>
#include <string>
#include <vector>

namespace parcheck::runtime {

struct Timings {
  unsigned threads = 1;
  std::vector<double> seconds; ///< One for each repeat.

  [[nodiscard]] double median() const;
};

struct Scaling {
  std::vector<Timings> timings; ///< By rising thread count.
  unsigned cores = 0; ///< Timings on more threads than this are left out of the fit; 0 leaves none out.
  double serialSeconds = 0;
  double parallelSeconds = 0;
  bool fits = true;
  std::vector<std::string> cautions;

  [[nodiscard]] bool isFitted(const Timings& each) const { return cores == 0 || each.threads <= cores; }
  [[nodiscard]] double serialFraction() const { return serialSeconds / seconds(1); }
  [[nodiscard]] double seconds(double threads) const { return serialSeconds + parallelSeconds / threads; }
  /// The time on one thread: as measured where it was, and otherwise as fitted.
  [[nodiscard]] double baseline() const;
  [[nodiscard]] double speedUp(double threads) const { return seconds(1) / seconds(threads); }
  /// None where no serial part was found.
  [[nodiscard]] std::optional<double> ceiling() const;
};

/// Entries for one thread count are merged. It takes two counts within `cores`.
llvm::Expected<Scaling> fitAmdahl(llvm::ArrayRef<Timings> timings, unsigned cores);

} // namespace parcheck::runtime
