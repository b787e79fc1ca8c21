#include "cli/check_options.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Threading.h>

namespace parcheck::cli {
namespace {

namespace cl = llvm::cl;
using Shape = std::array<std::int64_t, 3>;

llvm::Error parseShape(const cl::opt<std::string>& option, std::optional<Shape>& result) {
  if (option.getNumOccurrences() == 0) return llvm::Error::success();
  Shape shape{1, 1, 1};
  std::size_t axis = 0;
  for (const llvm::StringRef part : llvm::split(option, ',')) {
    std::uint32_t size = 0;
    if (axis == shape.size() || part.trim().getAsInteger(10, size) || size == 0)
      return llvm::createStringError("--" + option.ArgStr +
                                     " takes one to three positive 32-bit sizes, as in " + "16,16,1; not '" +
                                     option.getValue() + "'");
    shape.at(axis++) = size;
  }
  result = shape;
  return llvm::Error::success();
}

} // namespace

CheckOptions::CheckOptions()
    : paths(cl::Positional, cl::desc("PATH... [-- compiler flags]")),
      database("p", cl::value_desc("BUILD_DIR"), cl::desc("Take files and flags from compile_commands.json")),
      extraFlags("extra-arg", cl::value_desc("FLAG"), cl::desc("Add a compiler flag to every file's")),
      // CMake passes this to the program that CMAKE_CXX_CLANG_TIDY names.
      extraFlagsBefore("extra-arg-before", cl::aliasopt(extraFlags)),
      checks("checks", cl::value_desc("GLOBS"),
             cl::desc("Rules to turn on or (with '-') off, on top of '*,-perf-*' and the settings")),
      grid("grid", cl::value_desc("X,Y,Z"), cl::desc("The grid of kernels that have no launch in view")),
      block("block", cl::value_desc("X,Y,Z"), cl::desc("The block of kernels that have no launch in view")),
      gpuArch("gpu-arch", cl::value_desc("sm_NN"), cl::desc("The device whose limits apply")),
      strict("strict", cl::desc("An unknown region fails the run too")),
      reportUnusedNolint("report-unused-nolint", cl::desc("Warn of NOLINT comments that suppress nothing")),
      baseline("baseline", cl::value_desc("FILE"),
               cl::desc("Report only the findings that FILE does not hold")),
      writeBaseline("write-baseline", cl::value_desc("FILE"),
                    cl::desc("Accept today's findings by storing them in FILE")),
      fix("fix", cl::desc("Apply the verified fixes, and report what is left")),
      diff("diff",
           cl::desc("Print the verified fixes as a patch; the report goes to standard error or to -o")),
      noFixes("no-fixes", cl::desc("Spend no time on verifying fixes for a JSON, SARIF or HTML report")),
      format("format", cl::desc("The form of the report"),
             cl::values(clEnumValN(Format::Text, "text", "As a compiler prints it (default)"),
                        clEnumValN(Format::Json, "json", "Everything, for scripts"),
                        clEnumValN(Format::Sarif, "sarif", "SARIF 2.1.0, for code scanning and editors"),
                        clEnumValN(Format::Github, "github", "Annotations for GitHub Actions"),
                        clEnumValN(Format::Gitlab, "gitlab", "A GitLab Code Quality report"),
                        clEnumValN(Format::Html, "html", "One self-contained page"))),
      output("o", cl::value_desc("FILE"), cl::init("-"), cl::desc("Write the report to a file")),
      root("root", cl::value_desc("DIR"), cl::init("."),
           cl::desc("Where the paths in reports and baselines start")),
      verdicts("verdicts", cl::desc("List every region with its verdict, assumptions and reasons")),
      colour("color", cl::desc("When to colour the text"),
             cl::values(clEnumValN(Colour::Auto, "auto", "On a terminal, unless NO_COLOR is set (default)"),
                        clEnumValN(Colour::Always, "always", "Always"),
                        clEnumValN(Colour::Never, "never", "Never"))),
      dump("dump", cl::desc("Print a stage of the analysis instead of a report"),
           cl::values(clEnumValN(Dump::Commands, "commands", "Each file's language and flags"),
                      clEnumValN(Dump::Ir, "ir", "The lowered functions"),
                      clEnumValN(Dump::Model, "model", "Every region's events"))),
      jobs("j", cl::Prefix, cl::value_desc("N"), cl::desc("Work on N files at once (default: one a core)")),
      shard("shard", cl::value_desc("K/N"), cl::init("1/1"),
            cl::desc("Check the Kth of N shares of the files")),
      noCache("no-cache", cl::desc("Neither read nor write the cache")),
      fullParse("full-parse", cl::desc("Take none of the parser's shortcuts; slower, with the same result")) {
}

llvm::Error CheckOptions::validate() const {
  if (paths.empty() && database.empty())
    return llvm::createStringError(
        "no files to check; name files or folders, or a build folder with -p (see 'parcheck --help')");
  // As a script's unset variable gives. It must not stand for the working directory, least of all under
  // --fix.
  if (llvm::is_contained(paths, "") || output.empty())
    return llvm::createStringError("the name of a file is empty");
  if (fix && diff)
    return llvm::createStringError("--fix changes the files and --diff leaves them alone; choose one");
  if (!llvm::sys::fs::is_directory(root))
    return llvm::createStringError("--root names '" + root.getValue() + "', which is not a folder");
  return llvm::Error::success();
}

unsigned CheckOptions::jobCount() const {
  return jobs != 0 ? jobs : llvm::hardware_concurrency().compute_thread_count();
}

llvm::Expected<report::Settings> CheckOptions::settings() const {
  report::Settings settings{.checks = report::RuleGlobs(llvm::join(checks, ",")),
                            .strict = strict,
                            .reportUnusedNolint = reportUnusedNolint};
  if (llvm::Error error = settings.checks.validate()) return error;
  if (baseline.getNumOccurrences() != 0) settings.baseline = baseline;
  // A new baseline takes every finding, those of the old one too.
  if (!writeBaseline.empty()) settings.baseline = "";
  return settings;
}

llvm::Expected<Shard> CheckOptions::chosenShard() const {
  const auto [number, count] = llvm::StringRef(shard).split('/');
  Shard chosen;
  if (number.getAsInteger(10, chosen.number) || count.getAsInteger(10, chosen.count) || chosen.number == 0 ||
      chosen.number > chosen.count)
    return llvm::createStringError("--shard takes K/N with K from 1 to N, as in 2/4; not '" +
                                   shard.getValue() + "'");
  return chosen;
}

llvm::Expected<checks::Options> CheckOptions::analysis() const {
  checks::Options options{.jobs = jobCount()};
  if (llvm::Error error = parseShape(grid, options.grid)) return error;
  if (llvm::Error error = parseShape(block, options.block)) return error;
  if (llvm::StringRef arch = gpuArch; gpuArch.getNumOccurrences() != 0)
    if (!arch.consume_front("sm_") || arch.rtrim("af").getAsInteger(10, options.gpuArch) ||
        options.gpuArch < 10)
      return llvm::createStringError("--gpu-arch takes a name such as sm_90; not '" + gpuArch.getValue() +
                                     "'");
  return options;
}

} // namespace parcheck::cli
