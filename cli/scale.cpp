#include "cli/scale.h"

#include "cli/output.h"
#include "cli/progress.h"
#include "runtime/scale/measure.h"
#include "runtime/scale/present.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>

#include <array>
#include <set>

namespace parcheck::cli {
namespace {

namespace cl = llvm::cl;

constexpr llvm::StringLiteral overview = R"(measures speed-up and fits Amdahl's law

  parcheck scale [options] -- PROGRAM [ARGS...]  time the program at rising OMP_NUM_THREADS
  parcheck scale --times 1:180,2:100             fit timings that were made elsewhere

In ARGS, {threads} stands for the thread count.
)";

enum class ScaleFormat : std::uint8_t { Text, Json, Html };

struct ScaleOptions {
  cl::list<unsigned> threads{"threads", cl::CommaSeparated, cl::value_desc("N,..."),
                             cl::desc("The thread counts (default: 1, 2, 4, ... up to the physical cores)")};
  cl::opt<unsigned> repeats{"repeats", cl::init(3), cl::value_desc("N"),
                            cl::desc("Runs at each count (default: 3)")};
  cl::opt<double> timeout{"timeout", cl::init(600), cl::value_desc("SECONDS"),
                          cl::desc("The limit for one run (default: 600)")};
  cl::opt<std::string> input{"stdin", cl::init("/dev/null"), cl::value_desc("FILE"),
                             cl::desc("Each run's standard input")};
  cl::opt<std::string> times{"times", cl::value_desc("N:SECONDS,..."),
                             cl::desc("Timings to fit, in place of a program")};
  cl::list<unsigned> predict{"predict", cl::CommaSeparated, cl::value_desc("N,..."),
                             cl::desc("Core counts to predict for")};
  cl::opt<ScaleFormat> format{
      "format", cl::desc("The form of the report"),
      cl::values(clEnumValN(ScaleFormat::Text, "text", "A table and a plot (default)"),
                 clEnumValN(ScaleFormat::Json, "json", "For scripts"),
                 clEnumValN(ScaleFormat::Html, "html", "One self-contained page"))};
  cl::opt<std::string> output{"o", cl::init("-"), cl::value_desc("FILE"),
                              cl::desc("Write the report to a file")};
};

llvm::Expected<runtime::Scaling> fitRuns(const CommandLine& line, const ScaleOptions& options) {
  const unsigned cores = runtime::usableCores();
  const std::set<unsigned> asked(options.threads.begin(), options.threads.end());
  const runtime::Measurement measurement{
      line.rest(), asked.empty() ? runtime::risingCounts(cores) : std::vector(asked.begin(), asked.end()),
      options.repeats, options.timeout, options.input};
  if (llvm::count_if(measurement.counts, [&](unsigned count) { return count <= cores; }) < 2)
    return llvm::createStringError(
        llvm::formatv("a fit needs two thread counts within this machine's cores, of which it "
                      "has {0}; --times takes timings that were made elsewhere",
                      cores));
  if (const std::error_code error = llvm::sys::fs::access(options.input, llvm::sys::fs::AccessMode::Exist))
    return llvm::createFileError(options.input, error);
  if (llvm::any_of(line.rest(),
                   [&](const std::string& word) { return llvm::sys::fs::equivalent(word, options.output); }))
    return llvm::createStringError("the report would overwrite '" + options.output +
                                   "', which the command names");
  const Progress progress(measurement.counts.size() * measurement.repeats);
  auto timings = runtime::measure(measurement, [&](std::size_t finished, unsigned threads) {
    progress.show(finished, "OMP_NUM_THREADS=" + std::to_string(threads));
  });
  return timings ? runtime::fitAmdahl(*timings, cores) : timings.takeError();
}

llvm::Expected<runtime::Scaling> fitTimes(llvm::StringRef times) {
  auto timings = runtime::parseTimings(times);
  return timings ? runtime::fitAmdahl(*timings, 0) : timings.takeError();
}

} // namespace

Exit scaleCommand(const CommandLine& line) {
  ScaleOptions options;
  if (!line.parse(overview)) return Exit::Trouble;
  const bool given = options.times.getNumOccurrences() != 0;
  if (given != line.rest().empty()) return fail("name a program after '--', or give --times; one of the two");
  if (llvm::is_contained(options.threads, 0) || llvm::is_contained(options.predict, 0) ||
      options.repeats == 0 || !(options.timeout > 0))
    return fail("--threads, --predict, --repeats and --timeout take numbers above 0");
  llvm::Expected<runtime::Scaling> scaling = given ? fitTimes(options.times) : fitRuns(line, options);
  if (!scaling) return fail(scaling.takeError());
  const runtime::ScaleReport report{
      *scaling, {options.predict.begin(), options.predict.end()}, llvm::join(line.rest(), " ")};
  constexpr std::array writers{runtime::writeScaleText, runtime::writeScaleJson, runtime::writeScaleHtml};
  llvm::Error error = writeFile(options.output, [&](llvm::raw_ostream& out) {
    writers.at(static_cast<std::size_t>(options.format.getValue()))(report, out);
  });
  return error ? fail(std::move(error)) : Exit::Clean;
}

} // namespace parcheck::cli
