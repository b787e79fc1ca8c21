#include "runtime/plan.h"

#include "runtime/driver.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

namespace parcheck::runtime {
namespace {

std::size_t sharedPrefix(const Outline& a, const Outline& b) {
  return std::ranges::mismatch(a.command.file, b.command.file).in1 - a.command.file.begin();
}

/// The root with the files that define what it needs. Where several do, the nearest one is taken.
std::vector<const Outline*> closure(const Outline& root, llvm::ArrayRef<Outline> outlines,
                                    bool mainsAreRenamed) {
  std::vector<const Outline*> units{&root};
  for (std::size_t next = 0; next < units.size(); ++next)
    for (const std::string& symbol : units[next]->needed) {
      if (llvm::any_of(units, [&](const Outline* unit) { return unit->defined.contains(symbol); })) continue;
      const Outline* best = nullptr;
      for (const Outline& other : outlines)
        if (other.defined.contains(symbol) && (!other.hasMain || mainsAreRenamed) &&
            (best == nullptr || sharedPrefix(root, other) > sharedPrefix(root, *best)))
          best = &other;
      if (best != nullptr) units.push_back(best);
    }
  return units;
}

} // namespace

bool Program::includesFile(llvm::StringRef path) const {
  return llvm::any_of(units, [&](const Outline* unit) { return unit->includesFile(path); });
}

bool Program::uses(frontend::Language language) const {
  return llvm::any_of(units, [&](const Outline* unit) { return unit->command.language == language; });
}

bool Program::usesMpi() const {
  return llvm::any_of(units, [](const Outline* unit) { return unit->includesMpi; });
}

bool Program::hasDirectives() const {
  return llvm::any_of(units, [](const Outline* unit) { return !unit->directives.empty(); });
}

bool Program::hasOpenAcc() const {
  return llvm::any_of(units, [](const Outline* unit) {
    return llvm::any_of(unit->directives,
                        [](const outline::Directive& each) { return each.translation.has_value(); });
  });
}

std::string Program::stem(const Outline& unit) const {
  std::string name = llvm::sys::path::stem(unit.command.file).str();
  std::ranges::replace_if(name, [](char letter) { return !llvm::isAlnum(letter); }, '-');
  return std::to_string(llvm::find(units, &unit) - units.begin() + 1) + "-" + name;
}

std::string Program::source(const Outline& unit, const std::string& prelude, std::vector<Splice> splices,
                            const std::string& epilogue) const {
  const std::string number = std::to_string(llvm::find(units, &unit) - units.begin());
  const std::string rename =
      !driver.empty() && unit.hasMain ? "#define main parcheck_main" + number + "\n" : "";
  // These come last, so that they give way to any other text for the same pragma.
  for (const outline::Directive& directive : unit.directives)
    if (directive.translation) splices.push_back({directive.pragma, directive.translation->threaded, true});
  return prelude + rename + flatten(unit, std::move(splices)) + epilogue +
         (&unit == units.front() ? driver : "");
}

std::vector<Program> programsWithMain(llvm::ArrayRef<Outline> outlines) {
  std::vector<Program> programs;
  for (const Outline& outline : outlines)
    if (outline.hasMain) programs.push_back({closure(outline, outlines, false)});
  return programs;
}

llvm::Expected<Program> programWithDriver(llvm::ArrayRef<Outline> outlines, const model::Finding& finding) {
  const std::string& entry = entryOf(finding);
  // Unrelated files may each have a function of that name, so the one that holds the finding comes first.
  for (const bool holdsFinding : {true, false})
    for (const Outline& outline : outlines) {
      const Signature* signature = outline.signature(entry);
      if (signature == nullptr || outline.includesFile(finding.location.file) != holdsFinding) continue;
      Program program{closure(outline, outlines, true),
                      writeDriver(*signature, finding, outline.command.language),
                      describeDriver(*signature, finding)};
      if (program.includesFile(finding.location.file)) return program;
    }
  return llvm::createStringError("there is no main that reaches it, and no driver can call '" + entry + "'");
}

} // namespace parcheck::runtime
