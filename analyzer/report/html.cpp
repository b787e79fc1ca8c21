// The report as one HTML page: the JSON report, the lines that it points at, and a script that shows both.
#include "report/embedded.h"
#include "report/json.h"
#include "report/rule_pages.h"

#include <llvm/ADT/StringExtras.h>

#include <set>

namespace parcheck::report {
namespace {

using Lines = std::map<std::string, std::set<unsigned>>;

/// A page that is passed around holds no more of the source than it shows.
Lines shownLines(const model::Results& results, Sources& sources) {
  constexpr unsigned context = 3;
  constexpr unsigned longestRegion = 40;
  Lines lines;
  const auto add = [&](const std::string& file, unsigned first, unsigned last) {
    for (unsigned line = first; line <= std::min(last, sources.text(file).lineCount()); ++line)
      lines[file].insert(line);
  };
  const auto around = [&](const model::Location& at) {
    add(at.file, std::max(at.line, context + 1) - context, at.line + context);
  };
  for (const model::Finding& finding : results.findings) {
    around(finding.location);
    for (const model::Note& note : finding.related) around(note.location);
  }
  for (const model::RegionVerdict& region : results.regions) {
    const unsigned first = region.location.line;
    add(region.location.file, first, std::clamp(region.lastLine, first, first + longestRegion));
  }
  return lines;
}

std::string pageData(const Report& report, Sources& sources) {
  std::string data;
  llvm::raw_string_ostream stream(data);
  JsonWriter json(stream);
  json.object([&] {
    writeAttributes(report, sources, json);
    json.objects("sources", shownLines(report.results, sources), [&](const auto& file) {
      json.text("file", sources.path(file.first));
      json.objects("lines", file.second, [&](unsigned line) {
        json.attribute("number", line);
        json.text("text", sources.text(file.first).line(line));
      });
    });
    std::set<std::string> rules;
    for (const model::Finding& finding : report.results.findings) rules.insert(finding.rule);
    json.attributeObject("pages", [&] {
      for (const std::string& rule : rules) json.text(rule, rulePage(rule));
    });
  });
  return data;
}

} // namespace

void writeHtml(const Report& report, Sources& sources, llvm::raw_ostream& out) {
  llvm::StringRef rest = embeddedFile("page.html");
  while (!rest.empty()) {
    const auto [text, slot] = rest.split("{{");
    const auto [part, after] = slot.split("}}");
    out << text;
    if (part == "data")
      // No '<' is left that could end the script element.
      llvm::interleave(llvm::split(pageData(report, sources), '<'), out, "\\u003c");
    else
      out << embeddedFile(part);
    rest = after;
  }
}

} // namespace parcheck::report
