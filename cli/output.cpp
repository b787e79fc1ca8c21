#include "cli/output.h"

#include "report/baseline.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Process.h>

namespace parcheck::cli {
namespace {

namespace fs = llvm::sys::fs;

bool hasContents(const std::string& file) {
  std::uint64_t size = 0;
  return !fs::file_size(file, size) && size != 0;
}

void writeFormat(const report::Report& report, report::Sources& sources, const CheckOptions& options,
                 llvm::raw_ostream& out) {
  const bool colour =
      options.colour == Colour::Always || (options.colour == Colour::Auto && out.has_colors() &&
                                           llvm::sys::Process::GetEnv("NO_COLOR").value_or("").empty());
  switch (options.format.getValue()) {
  case Format::Text: return report::writeText(report, sources, {options.verdicts, colour}, out);
  case Format::Json: return report::writeJson(report, sources, out);
  case Format::Sarif: return report::writeSarif(report, sources, out);
  case Format::Github: return report::writeGithub(report, sources, out);
  case Format::Gitlab: return report::writeGitlab(report, sources, out);
  case Format::Html: return report::writeHtml(report, sources, out);
  }
}

} // namespace

llvm::Error writeFile(const std::string& file, llvm::function_ref<void(llvm::raw_ostream&)> write) {
  fs::file_status status;
  if (file != "-" && (fs::status(file, status, /*Follow=*/false) || fs::is_regular_file(status)))
    return llvm::writeToOutput(file, [&](llvm::raw_ostream& out) {
      write(out);
      return llvm::Error::success();
    });
  std::error_code error;
  llvm::raw_fd_ostream out(file, error);
  if (!error) {
    write(out);
    out.flush();
    error = out.error();
    out.clear_error();
  }
  return error ? llvm::createFileError(file == "-" ? "standard output" : file, error)
               : llvm::Error::success();
}

llvm::Error refuseToOverwrite(const CheckOptions& options, std::span<const frontend::Command> commands) {
  if (fs::exists(options.output))
    for (const frontend::Command& command : commands)
      if (fs::equivalent(options.output, command.file))
        return llvm::createStringError("-o names '" + options.output.getValue() +
                                       "', which is being checked");
  for (const std::string& baseline : {options.baseline.getValue(), options.writeBaseline.getValue()})
    if (options.output != "-" && (options.output == baseline || fs::equivalent(options.output, baseline)))
      return llvm::createStringError("-o names '" + options.output.getValue() + "', which is the baseline");
  if (!hasContents(options.writeBaseline)) return llvm::Error::success();
  llvm::Expected<report::Baseline> old = report::readBaseline(options.writeBaseline);
  if (old) return llvm::Error::success();
  return llvm::createStringError(
      llvm::toString(old.takeError()) +
      "\n--write-baseline replaces only a baseline that it can read; remove the file first");
}

bool showsFixes(const CheckOptions& options) {
  return !options.noFixes &&
         llvm::is_contained({Format::Json, Format::Sarif, Format::Html}, options.format.getValue());
}

llvm::Error writeReport(const report::Report& report, report::Sources& sources, const CheckOptions& options) {
  const auto write = [&](llvm::raw_ostream& out) { writeFormat(report, sources, options, out); };
  if (!options.diff || options.output != "-") return writeFile(options.output, write);
  write(llvm::errs());
  return llvm::Error::success();
}

llvm::Error storeBaseline(report::Report& report, const std::string& file, report::Sources& sources) {
  if (!report::failedFiles(report.results).empty() && hasContents(file))
    return llvm::createStringError(
        "'" + file + "' is left as it was: the files that were not checked would lose " + "their entries");
  const std::vector<model::Finding> findings = std::exchange(report.results.findings, {});
  report.baselined = findings.size();
  return writeFile(file, [&](llvm::raw_ostream& out) { report::writeBaseline(findings, sources, out); });
}

} // namespace parcheck::cli
