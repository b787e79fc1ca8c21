// The report as a compiler would print it.
#include "report/report.h"
#include "report/wording.h"

#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Unicode.h>

#include <algorithm>
#include <array>
#include <set>

namespace parcheck::report {
namespace {

constexpr llvm::StringLiteral bold = "\033[1m";
constexpr llvm::StringLiteral red = "\033[1;31m";
constexpr llvm::StringLiteral green = "\033[1;32m";
constexpr llvm::StringLiteral yellow = "\033[1;33m";
constexpr llvm::StringLiteral blue = "\033[1;34m";
constexpr llvm::StringLiteral magenta = "\033[1;35m";
constexpr llvm::StringLiteral cyan = "\033[1;36m";

/// Generated code can have lines of any length: this many bytes are shown on each side of the caret.
constexpr unsigned snippetReach = 160;

std::size_t width(llvm::StringRef bytes) {
  return std::max(0, llvm::sys::unicode::columnWidthUTF8(printable(bytes)));
}

bool sameLine(const model::Location& a, const model::Location& b) {
  return a.line == b.line && a.file == b.file;
}

class TextWriter {
public:
  TextWriter(Sources& sources, bool colour, llvm::raw_ostream& out)
      : sources_(sources), colour_(colour), out_(out) {}

  void finding(const model::Finding& finding) {
    const llvm::StringRef colour =
        std::array{blue, magenta, red}.at(static_cast<std::size_t>(finding.severity));
    heading(finding.location, name(finding.severity), colour);
    out_ << paint(printable(finding.message) + " [" + finding.rule + "]", bold) << '\n';
    snippet(finding.location, finding.related);
    std::set<std::pair<std::string, unsigned>> shown{{finding.location.file, finding.location.line}};
    for (const model::Note& each : notes(finding)) {
      const model::Location& location = each.location;
      note(location, each.message);
      if (shown.emplace(location.file, location.line).second) snippet(location, finding.related);
    }
    if (finding.confirmation) answers(finding.confirmation->answers);
  }

  void region(const model::RegionVerdict& region) {
    const llvm::StringRef colour =
        std::array{green, green, yellow, red}.at(static_cast<std::size_t>(region.verdict));
    heading(region.location, name(region.verdict), colour);
    out_ << region.kind << (region.function.empty() ? "" : " in '" + printable(region.function) + "'")
         << '\n';
    for (const std::string& detail : region.details) out_ << "    " << printable(detail) << '\n';
    for (const model::Assumption& assumption : region.assumptions)
      out_ << "    assumes " << assumption.name << (assumption.detail.empty() ? "" : ": ")
           << printable(assumption.detail) << '\n';
    for (const model::Note& reason : region.reasons)
      note(reason.location.file.empty() ? region.location : reason.location, reason.message);
  }

  void failure(const model::FileStatus& file) {
    heading({.file = file.file}, "error", red);
    out_ << "this file was not checked\n";
  }

private:
  [[nodiscard]] std::string paint(llvm::StringRef text, llvm::StringRef colour) const {
    return colour_ ? (colour + text + "\033[0m").str() : text.str();
  }

  void heading(const model::Location& location, llvm::StringRef label, llvm::StringRef colour) {
    out_ << paint(printable(sources_.position(location)) + ":", bold) << ' '
         << paint(label.str() + ":", colour) << ' ';
  }

  void note(const model::Location& location, llvm::StringRef message) {
    heading(location, "note", cyan);
    out_ << printable(message) << '\n';
  }

  /// The line of `caret`, with its range and those of the notes on that line underlined.
  void snippet(const model::Location& caret, const std::vector<model::Note>& notes) {
    const llvm::StringRef line = sources_.text(caret.file).line(caret.line);
    if (caret.column == 0 || caret.column > line.size()) return;
    const unsigned first = caret.column > snippetReach ? caret.column - 1 - snippetReach : 0;
    const unsigned last = caret.column + snippetReach;
    const std::string cut = first == 0 ? "" : "...";
    const auto cell = [&](unsigned byte) {
      return cut.size() + width(line.slice(first, std::min(byte, last)));
    };
    std::string marks(cell(last) + 1, ' ');
    const auto underline = [&](const model::Location& range) {
      if (!sameLine(range, caret) || range.column == 0) return;
      const std::size_t begin = std::min(cell(range.column - 1), marks.size());
      const std::size_t end = std::clamp(cell(range.column - 1 + range.length), begin, marks.size());
      marks.replace(begin, end - begin, end - begin, '~');
    };
    underline(caret);
    for (const model::Note& note : notes) underline(note.location);
    marks[std::min(cell(caret.column - 1), marks.size() - 1)] = '^';
    const std::string number = llvm::formatv("{0,5}", caret.line);
    out_ << number << " | " << cut << printable(line.slice(first, last))
         << (line.size() > last ? "...\n" : "\n");
    out_.indent(number.size()) << " | " << paint(llvm::StringRef(marks).rtrim(), green) << '\n';
  }

  void answers(const std::vector<model::Answer>& answers) {
    for (const model::Answer& answer : answers)
      out_ << llvm::formatv("    {0,10} {1,9}  {2}\n",
                            answer.threads == 1 ? "serial" : counted(answer.threads, "thread"),
                            counted(answer.count, "run"), printable(llvm::StringRef(answer.text).trim()));
  }

  Sources& sources_;
  bool colour_;
  llvm::raw_ostream& out_;
};

} // namespace

void writeText(const Report& report, Sources& sources, TextStyle style, llvm::raw_ostream& out) {
  TextWriter writer(sources, style.colour, out);
  for (const model::Finding& finding : report.results.findings) writer.finding(finding);
  if (style.verdicts)
    for (const model::RegionVerdict& region : report.results.regions) writer.region(region);
  for (const model::FileStatus& file : failedFiles(report.results)) writer.failure(file);
  out << summary(report) << '\n';
}

} // namespace parcheck::report
