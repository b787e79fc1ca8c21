#include "report/json.h"

#include "report/rule_pages.h"
#include "report/wording.h"

#include <set>

namespace parcheck::report {
namespace {

class ReportWriter {
public:
  ReportWriter(Sources& sources, JsonWriter& json) : sources_(sources), json_(json) {}

  void finding(const model::Finding& finding) {
    json_.text("rule", finding.rule);
    json_.text("severity", name(finding.severity));
    json_.text("message", finding.message);
    location(finding.location);
    json_.text("function", finding.function);
    notes("related", finding.related, finding.location);
    witness(finding.witness);
    if (!finding.safeWhen.empty()) json_.text("safe_when", finding.safeWhen);
    json_.objects("fixes", finding.fixes, [&](const model::Fix& each) { fix(each); });
    if (const auto& run = finding.confirmation)
      json_.attributeObject("confirmation", [&] { confirmation(*run); });
  }

  void region(const model::RegionVerdict& region) {
    location(region.location);
    json_.attribute("last_line", region.lastLine);
    json_.text("kind", region.kind);
    json_.text("function", region.function);
    json_.text("verdict", name(region.verdict));
    json_.objects("assumptions", region.assumptions, [&](const model::Assumption& assumption) {
      json_.text("name", assumption.name);
      json_.text("detail", assumption.detail);
    });
    notes("reasons", region.reasons, region.location);
    json_.attributeArray("details", [&] {
      for (const std::string& detail : region.details) json_.value(validUtf8(detail));
    });
  }

  void file(const model::FileStatus& file) {
    json_.text("file", sources_.path(file.file));
    json_.text("status", file.error.empty() ? "checked" : "failed");
    if (!file.error.empty()) json_.text("error", file.error);
  }

private:
  void location(const model::Location& location) {
    json_.text("file", sources_.path(location.file));
    json_.attribute("line", location.line);
    json_.attribute("column", location.column);
    json_.attribute("length", location.length);
  }

  void notes(llvm::StringRef key, const std::vector<model::Note>& notes, const model::Location& parent) {
    json_.objects(key, notes, [&](const model::Note& note) {
      location(note.location.file.empty() ? parent : note.location);
      json_.text("message", note.message);
    });
  }

  void bindings(llvm::StringRef key, const std::vector<model::Binding>& bindings) {
    json_.attributeObject(key, [&] {
      std::set<llvm::StringRef> written;
      for (const model::Binding& binding : bindings)
        if (written.insert(binding.name).second) json_.attribute(validUtf8(binding.name), binding.value);
    });
  }

  void witness(const model::Witness& witness) {
    bindings("witness", witness.values);
    json_.objects("touches", witness.touches, [&](const model::Touch& touch) {
      location(touch.location);
      json_.text("instance", touch.instance);
      bindings("ids", touch.ids);
      json_.text("object", touch.object);
      if (touch.element) json_.attribute("element", *touch.element);
      json_.attribute("writes", touch.writes);
    });
    if (witness.extent) json_.attribute("extent", *witness.extent);
    if (const auto& launch = witness.launch)
      json_.attributeObject("launch", [&] {
        json_.attribute("grid", llvm::json::Array(launch->grid));
        json_.attribute("block", llvm::json::Array(launch->block));
      });
  }

  void fix(const model::Fix& fix) {
    json_.text("description", fix.description);
    json_.objects("edits", fix.edits, [&](const model::Edit& edit) {
      json_.text("file", sources_.path(edit.file));
      json_.attribute("offset", edit.offset);
      json_.attribute("length", edit.length);
      json_.text("text", edit.text);
    });
  }

  void confirmation(const model::Confirmation& confirmation) {
    json_.text("outcome", name(confirmation.outcome));
    json_.text("device", confirmation.device);
    json_.text("evidence", confirmation.evidence);
    json_.objects("answers", confirmation.answers, [&](const model::Answer& answer) {
      json_.attribute("threads", answer.threads);
      json_.text("text", answer.text);
      json_.attribute("count", answer.count);
    });
  }

  Sources& sources_;
  JsonWriter& json_;
};

} // namespace

void writeAttributes(const Report& report, Sources& sources, JsonWriter& json) {
  ReportWriter writer(sources, json);
  json.attribute("version", 1);
  // Here `regions` gives the unknown ones, which `--strict` lists among the findings elsewhere.
  const auto aboutCode = [](const model::Finding& finding) { return finding.rule != unknownRegionRule; };
  json.objects("findings", llvm::make_filter_range(report.results.findings, aboutCode),
               [&](const auto& finding) { writer.finding(finding); });
  json.objects("regions", report.results.regions, [&](const auto& region) { writer.region(region); });
  json.objects("files", report.results.files, [&](const auto& file) { writer.file(file); });
  json.attribute("suppressed", report.suppressed);
  json.attribute("baselined", report.baselined);
  json.attribute("fixed", report.fixed);
  json.attribute("excluded_files", report.excludedFiles);
  json.text("summary", summary(report));
}

void writeJson(const Report& report, Sources& sources, llvm::raw_ostream& out) {
  JsonWriter json(out, 2);
  json.object([&] { writeAttributes(report, sources, json); });
  out << '\n';
}

} // namespace parcheck::report
