// The report as SARIF 2.1.0, with all that GitHub code scanning requires.
#include "report/identity.h"
#include "report/json_writer.h"
#include "report/report.h"
#include "report/rule_pages.h"
#include "report/wording.h"

#include <llvm/ADT/StringExtras.h>

#include <array>

namespace parcheck::report {
namespace {

constexpr llvm::StringLiteral rootId = "SRCROOT";

std::string uri(llvm::StringRef path) {
  std::string text = path.starts_with("/") ? "file://" : "";
  for (const unsigned char byte : path)
    text += llvm::isAlnum(byte) || llvm::StringRef("/-._~").contains(byte)
                ? std::string(1, byte)
                : "%" + llvm::utohexstr(byte, false, 2);
  return text;
}

class SarifWriter {
public:
  SarifWriter(Sources& sources, JsonWriter& json) : sources_(sources), json_(json) {}

  void run(const Report& report) {
    json_.attributeObject("tool", [&] { json_.attributeObject("driver", [&] { driver(); }); });
    json_.attributeObject("originalUriBaseIds", [&] {
      const std::string root = uri(llvm::StringRef(sources_.root()).rtrim('/').str() + "/");
      json_.attributeObject(rootId, [&] { json_.text("uri", root); });
    });
    json_.text("columnKind", "unicodeCodePoints");
    json_.attributeArray("invocations",
                         [&] { json_.object([&] { invocation(failedFiles(report.results)); }); });
    const std::vector<model::Finding>& findings = report.results.findings;
    json_.objects("results", llvm::zip(findings, fingerprints(findings, sources_)),
                  [&](const auto& each) { result(std::get<0>(each), std::get<1>(each)); });
    json_.attributeObject("properties", [&] { json_.text("summary", summary(report)); });
  }

private:
  void message(llvm::StringRef key, llvm::StringRef text) {
    json_.attributeObject(key, [&] { json_.text("text", text); });
  }

  void driver() {
    json_.text("name", "parcheck");
    json_.text("version", PARCHECK_VERSION);
    json_.text("semanticVersion", PARCHECK_VERSION);
    json_.objects("rules", rules_, [&](llvm::StringRef rule) {
      json_.text("id", rule);
      message("shortDescription", ruleSummary(rule));
      message("fullDescription", ruleSummary(rule));
      json_.attributeObject("help", [&] {
        json_.text("text", rulePage(rule));
        json_.text("markdown", rulePage(rule));
      });
      json_.attributeObject("properties", [&] {
        json_.attribute("tags", llvm::json::Array{rule.starts_with("perf-") ? "performance" : "correctness"});
      });
    });
  }

  void invocation(const std::vector<model::FileStatus>& failed) {
    json_.attribute("executionSuccessful", failed.empty());
    json_.objects("toolExecutionNotifications", failed, [&](const model::FileStatus& file) {
      json_.text("level", "error");
      message("message", "This file was not checked: " + file.error);
      locations({.file = file.file});
    });
  }

  void artifact(const std::string& file) {
    const std::string path = sources_.path(file);
    json_.attributeObject("artifactLocation", [&] {
      json_.text("uri", uri(path));
      if (!path.starts_with('/')) json_.text("uriBaseId", rootId);
    });
  }

  void region(llvm::StringRef key, const SourceText& text, unsigned offset, unsigned length) {
    const auto point = [&](const std::string& end, unsigned at) {
      const unsigned line = std::max(text.lineAt(at), 1U);
      json_.attribute(end + "Line", line);
      json_.attribute(end + "Column", text.charactersBefore(line, at - text.lineStart(line) + 1) + 1);
    };
    json_.attributeObject(key, [&] {
      point("start", offset);
      point("end", offset + length);
    });
  }

  void physicalLocation(const model::Location& at) {
    json_.attributeObject("physicalLocation", [&] {
      artifact(at.file);
      if (at.line == 0) return;
      const SourceText& text = sources_.text(at.file);
      region("region", text, text.lineStart(at.line) + std::max(at.column, 1U) - 1, at.length);
    });
  }

  void locations(const model::Location& at) {
    json_.attributeArray("locations", [&] { json_.object([&] { physicalLocation(at); }); });
  }

  void fix(const model::Fix& fix) {
    std::map<std::string, std::vector<model::Edit>> byFile;
    for (const model::Edit& edit : fix.edits) byFile[edit.file].push_back(edit);
    message("description", fix.description);
    json_.objects("artifactChanges", byFile, [&](const auto& change) {
      artifact(change.first);
      json_.objects("replacements", change.second, [&](const model::Edit& edit) {
        region("deletedRegion", sources_.text(edit.file), edit.offset, edit.length);
        message("insertedContent", edit.text);
      });
    });
  }

  void result(const model::Finding& finding, const std::string& fingerprint) {
    json_.text("ruleId", finding.rule);
    json_.attribute("ruleIndex", llvm::find(rules_, finding.rule) - rules_.begin());
    json_.text("level",
               std::array{"note", "warning", "error"}.at(static_cast<std::size_t>(finding.severity)));
    // Code scanning shows no related location that the message does not mention, so the notes stand here too.
    message("message", withNotes(finding, sources_, "\n"));
    locations(finding.location);
    unsigned id = 0;
    json_.objects("relatedLocations", notes(finding), [&](const model::Note& note) {
      json_.attribute("id", ++id);
      physicalLocation(note.location);
      message("message", note.message);
    });
    json_.attributeObject("partialFingerprints", [&] { json_.text("primaryLocationLineHash", fingerprint); });
    if (!finding.fixes.empty())
      json_.objects("fixes", finding.fixes, [&](const model::Fix& each) { fix(each); });
  }

  Sources& sources_;
  JsonWriter& json_;
  std::vector<llvm::StringRef> rules_ = allRules();
};

} // namespace

void writeSarif(const Report& report, Sources& sources, llvm::raw_ostream& out) {
  JsonWriter json(out, 2);
  json.object([&] {
    json.text("$schema", "https://json.schemastore.org/sarif-2.1.0.json");
    json.text("version", "2.1.0");
    json.attributeArray("runs", [&] { json.object([&] { SarifWriter(sources, json).run(report); }); });
  });
  out << '\n';
}

} // namespace parcheck::report
