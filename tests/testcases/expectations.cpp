#include "testcases/expectations.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/StringSaver.h>

namespace parcheck::test {
namespace {

using llvm::json::Value;

std::string text(const Value& object, llvm::StringRef key) {
  return object.getAsObject()->getString(key).value_or("").str();
}

unsigned lineOf(const Value& object) { return object.getAsObject()->getInteger("line").value_or(0); }

const llvm::json::Array& items(const Value& object, llvm::StringRef key) {
  return *object.getAsObject()->getArray(key);
}

/// The object's own text under `key`, followed by the messages of its `notes`.
std::string withNotes(const Value& object, llvm::StringRef key, llvm::StringRef notes) {
  std::string all = text(object, key);
  for (const Value& note : items(object, notes)) all += " | " + text(note, "message");
  return all;
}

void appendWords(llvm::StringRef line, std::vector<std::string>& words) {
  llvm::BumpPtrAllocator memory;
  llvm::StringSaver saver(memory);
  llvm::SmallVector<const char*> tokens;
  llvm::cl::TokenizeGNUCommandLine(line, saver, tokens);
  words.insert(words.end(), tokens.begin(), tokens.end());
}

std::string at(unsigned line) { return "line " + std::to_string(line) + ": "; }

void compareFindings(std::vector<ExpectedFinding> waiting, llvm::StringRef file, const Value& report,
                     std::vector<std::string>& found) {
  for (const Value& finding : items(report, "findings")) {
    const std::string kind = text(finding, "severity") + " " + text(finding, "rule");
    const std::string words = withNotes(finding, "message", "related");
    const auto match = llvm::find_if(waiting, [&](const ExpectedFinding& each) {
      return text(finding, "file") == file && each.line == lineOf(finding) && each.kind == kind &&
             llvm::StringRef(words).contains(each.text);
    });
    if (match == waiting.end())
      found.push_back(llvm::join_items("", at(lineOf(finding)), "unexpected ", kind, ": ", words));
    else
      waiting.erase(match);
  }
  for (const ExpectedFinding& each : waiting)
    found.push_back(at(each.line) + "missing " + each.kind + ": " + each.text);
}

void compareVerdicts(const Expectations& expected, llvm::StringRef file, const Value& report,
                     std::vector<std::string>& found) {
  const bool allSafe = expected.findings.empty() && expected.verdicts.empty();
  std::map<unsigned, std::string> waiting = expected.verdicts;
  for (const Value& region : items(report, "regions")) {
    const std::string verdict = text(region, "verdict");
    const auto wanted = expected.verdicts.find(text(region, "file") == file ? lineOf(region) : 0);
    const bool stated = wanted != expected.verdicts.end();
    if (stated) waiting.erase(wanted->first);
    if (stated ? verdict != wanted->second : allSafe && !verdict.starts_with("safe"))
      found.push_back(at(lineOf(region)) + "the verdict is " + withNotes(region, "verdict", "reasons"));
  }
  for (const auto& [line, verdict] : waiting) found.push_back(at(line) + "no region to be " + verdict);
  if (allSafe && items(report, "regions").empty()) found.emplace_back("no region was checked");
}

void compareDetails(llvm::ArrayRef<std::string> wanted, const Value& report,
                    std::vector<std::string>& found) {
  if (wanted.empty()) return;
  std::string all;
  for (const Value& region : items(report, "regions"))
    for (const Value& detail : items(region, "details")) all += "\n  " + detail.getAsString()->str();
  for (const std::string& detail : wanted)
    if (!llvm::StringRef(all).contains(detail)) found.push_back("missing '" + detail + "' among" + all);
}

} // namespace

Expectations readExpectations(llvm::StringRef source) {
  Expectations expected;
  unsigned number = 0;
  for (const llvm::StringRef line : llvm::split(source, '\n')) {
    ++number;
    for (llvm::StringRef comment : llvm::drop_begin(llvm::split(line, "// "))) {
      if (comment.consume_front("expect:")) {
        const auto [kind, words] = comment.split(':');
        expected.findings.push_back({number, kind.trim().str(), words.trim().str()});
      } else if (comment.consume_front("verdict:")) {
        expected.verdicts[number] = comment.trim();
      } else if (comment.consume_front("detail:")) {
        expected.details.push_back(comment.trim().str());
      } else if (comment.consume_front("options:")) {
        appendWords(comment, expected.options);
      } else if (comment.consume_front("flags:")) {
        appendWords(comment, expected.flags);
      }
    }
  }
  return expected;
}

std::vector<std::string> differences(const Expectations& expected, llvm::StringRef file,
                                     llvm::StringRef report) {
  auto parsed = llvm::json::parse(report);
  if (!parsed) return {"the report is not JSON: " + llvm::toString(parsed.takeError())};
  std::vector<std::string> found;
  compareFindings(expected.findings, file, *parsed, found);
  compareVerdicts(expected, file, *parsed, found);
  compareDetails(expected.details, *parsed, found);
  return found;
}

} // namespace parcheck::test
