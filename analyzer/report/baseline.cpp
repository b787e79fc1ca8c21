#include "report/baseline.h"

#include "report/json_writer.h"

#include <algorithm>

namespace parcheck::report {
namespace {

constexpr llvm::StringLiteral versionKey = "parcheck_baseline";
constexpr int version = 1;

llvm::Expected<Baseline> parse(llvm::StringRef text) {
  auto json = llvm::json::parse(text);
  if (!json)
    return llvm::createStringError("not a baseline, as it is not JSON: " + llvm::toString(json.takeError()));
  const llvm::json::Object* top = json->getAsObject();
  const std::int64_t stored = top ? top->getInteger(versionKey).value_or(0) : 0;
  if (stored > version)
    return llvm::createStringError("this baseline has version " + llvm::Twine(stored) +
                                   ", which needs a later release of parcheck");
  const llvm::json::Array* entries = stored == version ? top->getArray("findings") : nullptr;
  if (!entries) return llvm::createStringError("not a baseline; 'parcheck --write-baseline' makes one");
  Baseline baseline;
  for (const llvm::json::Value& entry : *entries) {
    llvm::json::Path::Root root("finding");
    llvm::json::ObjectMapper fields(entry, root);
    Identity& id = baseline.emplace_back();
    if (!fields || !fields.map("file", id.file) || !fields.map("rule", id.rule) ||
        !fields.map("function", id.function) || !fields.map("subject", id.subject) ||
        !fields.map("code", id.code))
      return llvm::createStringError("entry " + llvm::Twine(baseline.size()) + ": " +
                                     llvm::toString(root.getError()));
  }
  return baseline;
}

} // namespace

llvm::Expected<Baseline> readBaseline(const std::string& file) {
  auto text = readStored(file);
  if (!text) return text.takeError();
  auto baseline = parse(*text);
  if (!baseline) return llvm::createFileError(file, baseline.takeError());
  return baseline;
}

void writeBaseline(std::span<const model::Finding> findings, Sources& sources, llvm::raw_ostream& out) {
  Baseline baseline;
  for (const model::Finding& finding : findings) baseline.push_back(identify(finding, sources));
  std::ranges::sort(baseline);
  JsonWriter json(out, 2);
  json.object([&] {
    json.attribute(versionKey, version);
    json.objects("findings", baseline, [&](const Identity& id) {
      json.text("file", id.file);
      json.text("rule", id.rule);
      json.text("function", id.function);
      json.text("subject", id.subject);
      json.text("code", id.code);
    });
  });
  out << '\n';
}

unsigned removeKnown(const Baseline& baseline, std::vector<model::Finding>& findings, Sources& sources) {
  std::multimap<Identity, std::string> unused; // Each entry without its path, and the path.
  for (Identity entry : baseline) {
    std::string file = std::exchange(entry.file, "");
    unused.emplace(std::move(entry), std::move(file));
  }
  const std::size_t before = findings.size();
  // Equal paths go first, lest a copy of a file in another folder use up the original's entries.
  for (const bool exact : {true, false})
    std::erase_if(findings, [&](const model::Finding& finding) {
      Identity id = identify(finding, sources);
      const std::string relative = std::exchange(id.file, "");
      const auto [first, last] = unused.equal_range(id);
      const auto entry = std::find_if(first, last, [&](const auto& each) {
        return exact ? each.second == relative
                     : validUtf8(finding.location.file).ends_with("/" + each.second);
      });
      if (entry == last) return false;
      unused.erase(entry);
      return true;
    });
  return before - findings.size();
}

} // namespace parcheck::report
