#include "runtime/scale/measure.h"

#include "runtime/process.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Threading.h>

#include <limits>

namespace parcheck::runtime {

unsigned usableCores() { return llvm::heavyweight_hardware_concurrency().compute_thread_count(); }

std::vector<unsigned> risingCounts(unsigned cores) {
  std::vector<unsigned> counts;
  for (unsigned count = 1; count < cores; count *= 2) counts.push_back(count);
  counts.push_back(cores);
  return counts;
}

llvm::Expected<std::vector<Timings>> measure(const Measurement& measurement,
                                             llvm::function_ref<void(std::size_t, unsigned)> progress) {
  constexpr std::uint64_t unlimited = std::numeric_limits<std::uint64_t>::max();
  const DeferredInterrupts interrupts;
  std::vector<Timings> timings;
  // Counts take turns, so that a machine which warms up or gets busy affects them all alike.
  for (unsigned repeat = 0; repeat < measurement.repeats; ++repeat)
    for (const unsigned threads : measurement.counts) {
      progress(timings.size(), threads);
      const std::string count = std::to_string(threads);
      Process process{.environment = {"OMP_NUM_THREADS=" + count, "OMP_DYNAMIC=false"},
                      .input = measurement.input,
                      .seconds = measurement.seconds,
                      .residentBytes = unlimited,
                      .writtenBytes = unlimited};
      for (const std::string& word : measurement.words)
        process.words.push_back(llvm::join(llvm::to_vector(llvm::split(word, "{threads}")), count));
      llvm::Expected<Finished> finished = run(process);
      if (!finished) return finished.takeError();
      if (!finished->succeeded()) {
        const llvm::StringRef errors = llvm::StringRef(finished->err).rtrim();
        return llvm::createStringError(llvm::formatv(
            "with OMP_NUM_THREADS={0}, '{1}' {2}{3}{4}", threads, process.words.front(), finished->ending(),
            errors.empty() ? "" : ": ", errors.substr(errors.rfind('\n') + 1).take_front(200)));
      }
      timings.push_back({threads, {finished->seconds}});
    }
  return timings;
}

llvm::Expected<std::vector<Timings>> parseTimings(llvm::StringRef text) {
  constexpr double shortest = 1e-9;
  constexpr double longest = 1e9;
  std::vector<Timings> timings;
  for (const llvm::StringRef entry : llvm::split(text, ',')) {
    const auto [count, time] = entry.split(':');
    unsigned threads = 0;
    double seconds = 0;
    if (count.trim().getAsInteger(10, threads) || threads == 0 || time.trim().getAsDouble(seconds) ||
        !(seconds >= shortest && seconds <= longest))
      return llvm::createStringError(
          "--times takes thread counts with their seconds, as in 1:180,2:100; not '" + entry + "'");
    timings.push_back({threads, {seconds}});
  }
  return timings;
}

} // namespace parcheck::runtime
