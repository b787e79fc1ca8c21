#include "cli/confirm.h"

#include "cli/check.h"
#include "cli/progress.h"
#include "frontend/paths.h"
#include "report/wording.h"
#include "runtime/confirm.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>

namespace parcheck::cli {
namespace {

namespace cl = llvm::cl;
using runtime::Device;

constexpr llvm::StringLiteral overview = R"(checks, then builds and runs the code to test each finding

  parcheck confirm [options] PATH... [-- compiler flags]

This runs the code that it is given, with your rights.
)";

struct ConfirmOptions {
  cl::opt<Device> device{
      "device", cl::desc("Where kernels run"),
      cl::values(clEnumValN(Device::Auto, "auto", "On a GPU if there is one, with nvcc (default)"),
                 clEnumValN(Device::Cpu, "cpu", "In the emulator"),
                 clEnumValN(Device::Gpu, "gpu", "On an NVIDIA GPU"))};
  cl::list<std::string> arguments{"arg", cl::value_desc("WORD"),
                                  cl::desc("An argument for main; may be repeated")};
  cl::opt<std::string> input{"stdin", cl::value_desc("FILE"), cl::desc("The program's standard input")};
  cl::list<std::string> data{"data", cl::value_desc("PATH"),
                             cl::desc("A file or folder to copy to where the program runs")};
  cl::list<std::string> link{"link", cl::value_desc("FLAG"),
                             cl::desc("A library, object or flag for the linker")};
  cl::opt<double> timeout{"timeout", cl::init(runtime::Options().seconds), cl::value_desc("SECONDS"),
                          cl::desc("The limit for one run (default: 10)")};
  cl::opt<unsigned> memory{"max-memory", cl::init(runtime::Options().mebibytes), cl::value_desc("MIB"),
                           cl::desc("The limit for one run (default: 8192)")};
  cl::opt<std::string> emit{"emit", cl::value_desc("DIR"),
                            cl::desc("Write a stand-alone reproducer for each finding")};
};

/// Programs are built in a scratch folder, so the user's relative paths must become absolute.
std::string linkFlag(llvm::StringRef flag) {
  if (flag.consume_front("-L")) return "-L" + frontend::realPath(flag.str());
  return flag.starts_with("-") ? flag.str() : frontend::realPath(flag.str());
}

llvm::Expected<runtime::Options> settle(const ConfirmOptions& given, const CheckOptions& check,
                                        const CommandLine& line) {
  if (!(given.timeout > 0) || given.memory == 0)
    return llvm::createStringError("--timeout and --max-memory take numbers above 0");
  runtime::Options options{.device = given.device,
                           .arguments = {given.arguments.begin(), given.arguments.end()},
                           .seconds = given.timeout,
                           .mebibytes = given.memory,
                           .emitFolder = given.emit,
                           .jobs = check.jobCount(),
                           .useCache = !check.noCache};
  std::vector<std::string> paths(given.data.begin(), given.data.end());
  if (!given.input.empty()) paths.push_back(given.input);
  for (const std::string& path : paths)
    if (const std::error_code error = llvm::sys::fs::access(path, llvm::sys::fs::AccessMode::Exist))
      return llvm::createFileError(path, error);
  if (llvm::sys::fs::is_directory(given.input))
    return llvm::createFileError(given.input, std::make_error_code(std::errc::is_a_directory));
  if (llvm::sys::fs::is_regular_file(given.emit))
    return llvm::createFileError(given.emit, std::make_error_code(std::errc::not_a_directory));
  if (!given.input.empty()) options.input = frontend::realPath(given.input);
  options.dataFiles.assign(given.data.begin(), given.data.end());
  for (const llvm::StringRef flag : line.rest())
    if (flag.starts_with("-l") || flag.starts_with("-L") || flag.starts_with("-Wl,"))
      options.linkFlags.push_back(linkFlag(flag));
  for (const std::string& flag : given.link) options.linkFlags.push_back(linkFlag(flag));
  return options;
}

/// One line for each finding, and one for each file that has none.
void printTable(const model::Results& results, const report::Sources& sources, llvm::raw_ostream& out) {
  std::vector<std::array<std::string, 3>> rows{{"file", "diagnosis", "outcome"}};
  for (const model::FileStatus& file : results.files) {
    const std::size_t before = rows.size();
    for (const model::Finding& finding : results.findings)
      if (finding.location.file == file.file && finding.severity != model::Severity::Remark)
        rows.push_back({sources.path(file.file) + ":" + std::to_string(finding.location.line), finding.rule,
                        report::name(finding.confirmation->outcome).str()});
    const model::RegionVerdict* worst = nullptr;
    for (const model::RegionVerdict& region : results.regions)
      if (region.location.file == file.file && (worst == nullptr || region.verdict > worst->verdict))
        worst = &region;
    if (rows.size() == before && worst != nullptr)
      rows.push_back({sources.path(file.file), report::name(worst->verdict).str(),
                      worst->verdict == model::Verdict::Unsafe ? "-"
                      : runtime::wasRun(*worst)                ? "no fault seen"
                                                               : "not-run"});
  }
  std::array<unsigned, 2> widths{};
  for (auto& row : rows)
    for (auto [cell, width] : llvm::zip(row, widths))
      width = std::max<unsigned>(width, (cell = report::printable(cell)).size());
  for (const auto& [file, diagnosis, outcome] : rows)
    out << llvm::left_justify(file, widths[0] + 2) << llvm::left_justify(diagnosis, widths[1] + 2) << outcome
        << '\n';
}

llvm::Error runAll(const Checked& checked, runtime::Options options) {
  options.admits = [&](const model::Finding& finding) { return checked.admits(finding); };
  std::optional<Progress> progress;
  return runtime::confirm(checked.results, checked.commands, options,
                          [&](std::size_t finished, std::size_t total, llvm::StringRef file) {
                            progress.emplace(total).show(finished, llvm::sys::path::filename(file));
                          });
}

} // namespace

Exit confirmCommand(const CommandLine& line) {
  CheckOptions check;
  ConfirmOptions given;
  if (!line.parse(overview)) return Exit::Trouble;
  llvm::Expected<runtime::Options> options = settle(given, check, line);
  if (!options) return fail(options.takeError());
  model::Results seen;
  const Exit status = runCheck(line, check, [&](const Checked& checked) {
    llvm::Error error = runAll(checked, *options);
    seen = checked.results;
    return error;
  });
  llvm::outs().flush();
  if (seen.files.size() > 1) printTable(seen, report::Sources(frontend::realPath(check.root)), llvm::errs());
  if (!options->emitFolder.empty() && llvm::sys::fs::exists(options->emitFolder))
    llvm::errs() << "Each folder under '" << report::printable(options->emitFolder)
                 << "' has a reproducer; start its run.sh.\n";
  return status;
}

} // namespace parcheck::cli
