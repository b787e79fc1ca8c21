#include "runtime/scale/amdahl.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace parcheck::runtime {
namespace {

using llvm::formatv;

constexpr double tolerance = 0.1;
constexpr double shortestSeconds = 0.05;

/// Least squares on relative errors, or the slow runs on few threads would decide alone. Neither part may be
/// negative.
void solve(Scaling& scaling, llvm::ArrayRef<Timings> fitted) {
  double aa = 0;
  double ab = 0;
  double bb = 0;
  double a1 = 0;
  double b1 = 0;
  for (const Timings& each : fitted) {
    const double a = 1 / each.median();
    const double b = a / each.threads;
    aa += a * a;
    ab += a * b;
    bb += b * b;
    a1 += a;
    b1 += b;
  }
  const double determinant = aa * bb - ab * ab;
  const double serial = (a1 * bb - b1 * ab) / determinant;
  const double parallel = (b1 * aa - a1 * ab) / determinant;
  const bool allParallel = serial < parallel * 1e-9;
  scaling.serialSeconds = allParallel ? 0 : parallel < 0 ? a1 / aa : serial;
  scaling.parallelSeconds = allParallel ? b1 / bb : std::max(parallel, 0.0);
}

/// Why the law does not describe the timings; empty if it does.
std::string misfit(const Scaling& scaling, llvm::ArrayRef<Timings> fitted) {
  const Timings& first = fitted.front();
  const Timings* best = &first;
  for (const Timings& each : fitted) {
    if (each.median() > best->median() * (1 + tolerance))
      return formatv(
          "the time rises from {0} to {1} threads, so overhead or contention grows with their number",
          best->threads, each.threads);
    if (each.median() * each.threads < first.median() * first.threads * (1 - tolerance))
      return formatv("{0} threads gain more than their number, as when the data comes to fit in the caches",
                     each.threads);
    if (each.median() < best->median()) best = &each;
  }
  for (const Timings& each : fitted)
    if (const double error = std::abs(scaling.seconds(each.threads) / each.median() - 1); error > tolerance)
      return formatv(
          "the best fit is {0:P0} off at a thread count of {1}; memory bandwidth, imbalance and overhead "
          "are not in the law",
          error, each.threads);
  return "";
}

void addCautions(Scaling& scaling, llvm::ArrayRef<Timings> fitted) {
  std::vector<std::string>& cautions = scaling.cautions;
  if (const std::string reason = misfit(scaling, fitted); !reason.empty()) {
    scaling.fits = false;
    cautions.push_back("the timings do not fit Amdahl's law, so do not rely on the prediction: " + reason);
  }
  if (fitted.size() < scaling.timings.size())
    cautions.push_back(
        formatv("this machine has {0} cores, too few for the higher thread counts, which are left out "
                "of the fit",
                scaling.cores));
  if (fitted.size() == 2)
    cautions.push_back(
        (scaling.cores == 2 ? "this machine has too few cores for a third thread count, and " : "") +
        std::string("two thread counts set the law's two numbers without testing it"));
  if (scaling.serialFraction() > 1 - tolerance)
    cautions.emplace_back(
        "threads hardly help: check that the program was built with OpenMP and reads OMP_NUM_THREADS");
  if (scaling.cores != 0 && fitted.back().median() < shortestSeconds)
    cautions.emplace_back(
        "the runs are so short that starting the program counts as serial work; give it more to do");
  const auto spread = [](const Timings& each) {
    const auto [least, most] = std::ranges::minmax(each.seconds);
    return (most - least) / each.median();
  };
  if (const Timings& worst = *std::ranges::max_element(fitted, {}, spread); spread(worst) > 2 * tolerance)
    cautions.push_back(
        formatv("the repeats at a thread count of {0} differ by {1:P0}; the machine may be busy",
                worst.threads, spread(worst)));
}

} // namespace

double Timings::median() const {
  std::vector<double> sorted = seconds;
  std::ranges::sort(sorted);
  return (sorted[(sorted.size() - 1) / 2] + sorted[sorted.size() / 2]) / 2;
}

double Scaling::baseline() const {
  return timings.front().threads == 1 ? timings.front().median() : seconds(1);
}

std::optional<double> Scaling::ceiling() const {
  return serialSeconds > 0 ? std::optional(1 / serialFraction()) : std::nullopt;
}

llvm::Expected<Scaling> fitAmdahl(llvm::ArrayRef<Timings> timings, unsigned cores) {
  std::map<unsigned, std::vector<double>> merged;
  for (const Timings& each : timings) llvm::append_range(merged[each.threads], each.seconds);
  Scaling scaling{.cores = cores};
  for (const auto& [threads, seconds] : merged) scaling.timings.push_back({threads, seconds});
  const auto fitted =
      llvm::ArrayRef(scaling.timings).take_while([&](const Timings& each) { return scaling.isFitted(each); });
  if (fitted.size() < 2) return llvm::createStringError("a fit needs timings at two thread counts or more");
  solve(scaling, fitted);
  addCautions(scaling, fitted);
  return scaling;
}

} // namespace parcheck::runtime
