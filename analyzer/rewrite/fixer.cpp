#include "rewrite/fixer.h"

#include "rewrite/diff.h"
#include "rewrite/patches.h"
#include "rewrite/statements.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <deque>
#include <set>

namespace parcheck::rewrite {
namespace {

/// Each try parses and analyses again, so a finding gets only this many.
constexpr unsigned triesForAFinding = 12;

struct Version {
  Texts texts;
  model::Results results;
  std::vector<std::string> steps; ///< What was done to reach it.
  model::Location edited;         ///< Where the last step was aimed.
};

/// What a patch leaves unchanged about a finding that it does not mend.
std::string keyOf(const model::Finding& finding) {
  return llvm::join_items('\n', finding.rule, finding.location.file, finding.function, finding.subject);
}

/// What is not understood, in words that a patch elsewhere leaves as they are.
std::multiset<std::string> doubts(const model::Results& results) {
  std::multiset<std::string> all;
  for (const model::RegionVerdict& region : results.regions)
    for (const model::Note& reason : region.reasons) all.insert(region.function + "\n" + reason.message);
  return all;
}

/// The findings of `after` that must go before it counts as `before` with `target` mended.
std::vector<model::Finding> leftOver(const model::Results& before, const model::Finding& target,
                                     const model::Results& after) {
  std::map<std::string, int> excess{{keyOf(target), 1}};
  for (const model::Finding& finding : before.findings) --excess[keyOf(finding)];
  for (const model::Finding& finding : after.findings) ++excess[keyOf(finding)];
  std::vector<model::Finding> left = after.findings;
  std::erase_if(left, [&](const model::Finding& finding) { return excess[keyOf(finding)] <= 0; });
  return left;
}

/// An update that has a fault of another kind too, such as leaving its buffer, races because its index is
/// wrong.
bool hidesTheCause(const model::Results& results, const model::Finding& finding,
                   const model::Remedy& remedy) {
  return remedy.kind == model::Remedy::Kind::Atomic &&
         llvm::any_of(results.findings, [&](const model::Finding& other) {
           return other.location == remedy.at && other.rule != finding.rule;
         });
}

llvm::StringRef sourceOf(const Texts& texts, const std::string& file, report::Sources& sources) {
  const auto changed = texts.find(file);
  return changed != texts.end() ? changed->second : sources.text(file).bytes();
}

/// The function that holds the finding's region, and those that its remedies would edit.
model::Focus focusOf(const model::Finding& finding, const Texts& texts, report::Sources& sources) {
  model::Focus focus{{finding.region.file, finding.function}};
  for (const model::Remedy& remedy : finding.remedies) {
    const std::string source = sourceOf(texts, remedy.at.file, sources).str();
    const Tokens tokens(source);
    if (const Path path = statementsAround(tokens, tokens.covering(remedy.at.offset, 0).first); !path.empty())
      focus.emplace(remedy.at.file, tokens[parametersOf(tokens, path.front().span.first) - 1].text);
  }
  return focus;
}

/// Looks for the fixes of the findings that have one focus.
class Search {
public:
  Search(Recheck recheck, const model::Focus& focus, report::Sources& sources)
      : recheck_(recheck), focus_(focus), sources_(sources) {}

  [[nodiscard]] Version versionOf(const Texts& texts) const {
    return {texts, recheck_(texts, focus_).value_or(model::Results{})};
  }

  /// One mistake may need several edits, of which the finding shows one at a time. The fewest are tried
  /// first.
  std::optional<Version> mend(const Version& start, const model::Finding& target) {
    const auto isTarget = [&](const model::Finding& each) { return keyOf(each) == keyOf(target); };
    if (llvm::none_of(start.results.findings, isTarget)) return std::nullopt;
    std::deque<std::pair<Version, model::Finding>> waiting{{{start.texts, start.results}, target}};
    std::set<std::string> seen{evidence(start, target)};
    for (unsigned tries = 0; !waiting.empty(); waiting.pop_front()) {
      const auto& [version, finding] = waiting.front();
      for (Version& next : patched(version, finding)) {
        if (++tries > triesForAFinding) return std::nullopt;
        if (!check(start, next)) continue;
        const std::vector<model::Finding> left = leftOver(start.results, target, next.results);
        if (left.empty())
          return version.steps.empty() ? std::move(next) : pruned(start, target, std::move(next));
        if (left.front().function == target.function && seen.insert(evidence(next, left.front())).second)
          waiting.emplace_back(std::move(next), left.front());
      }
    }
    return std::nullopt;
  }

  /// The finding with the code that its remedies point at. A patch that leaves this unchanged did no good.
  std::string evidence(const Version& version, const model::Finding& finding) {
    std::string text = keyOf(finding);
    for (const model::Remedy& remedy : finding.remedies)
      for (const model::Location& at : {remedy.at, remedy.other})
        text += "\n" + remedy.text + source(version, at.file).substr(at.offset).split(';').first.str();
    return text;
  }

private:
  /// Fills in the results of `next`. False if it does not compile, or is understood less well than `start`.
  bool check(const Version& start, Version& next) {
    std::optional<model::Results> results = recheck_(next.texts, focus_);
    if (!results) return false;
    next.results = std::move(*results);
    return next.results.regions.size() >= start.results.regions.size() &&
           std::ranges::includes(doubts(start.results), doubts(next.results));
  }

  /// Takes back the edits that a later step made needless, as an early return does a guard below it.
  Version pruned(const Version& start, const model::Finding& target, Version best) {
    const std::string file = best.edited.file;
    const llvm::StringRef original = source(start, file);
    const std::vector<model::Edit> undoings = editsBetween(file, best.texts[file], original);
    for (const model::Edit& undo : llvm::reverse(undoings)) {
      Version lighter = best;
      std::string& text = lighter.texts[file].replace(undo.offset, undo.length, undo.text);
      std::erase_if(lighter.steps, [&](llvm::StringRef step) {
        const llvm::StringRef code = step.split('\'').second.rsplit('\'').first;
        return llvm::StringRef(best.texts[file]).count(code) > original.count(code) &&
               llvm::StringRef(text).count(code) == original.count(code);
      });
      if (check(start, lighter) && leftOver(start.results, target, lighter.results).empty())
        best = std::move(lighter);
    }
    return best;
  }

  llvm::StringRef source(const Version& version, const std::string& file) {
    return sourceOf(version.texts, file, sources_);
  }

  std::vector<Version> patched(const Version& version, const model::Finding& finding) {
    std::vector<Version> all;
    for (const model::Remedy& remedy : finding.remedies) {
      if (hidesTheCause(version.results, finding, remedy)) continue;
      for (Patch& patch : patchesFor(finding, remedy, source(version, remedy.at.file).str())) {
        Version& next =
            all.emplace_back(Version{.texts = version.texts, .steps = version.steps, .edited = remedy.at});
        next.texts[remedy.at.file] = std::move(patch.text);
        if (!llvm::is_contained(next.steps, patch.description)) next.steps.push_back(patch.description);
      }
    }
    return all;
  }

  Recheck recheck_;
  const model::Focus& focus_;
  report::Sources& sources_;
};

/// Makes the fixes that can be made in one focus, and adds them to `mended`.
void mendFocus(Recheck recheck, Select select, const model::Focus& focus, report::Sources& sources,
               Mended& mended) {
  Search search(recheck, focus, sources);
  Version current = search.versionOf(mended.texts);
  std::set<std::pair<std::string, std::size_t>> failed;
  const auto mendOne = [&] {
    std::map<std::string, std::size_t> alike;
    for (const model::Finding& finding : select(current.results, current.texts)) {
      if (focusOf(finding, current.texts, sources) != focus) continue;
      const std::string evidence = search.evidence(current, finding);
      const std::pair name(evidence, alike[evidence]++);
      if (failed.contains(name)) continue;
      if (std::optional<Version> next = search.mend(current, finding)) {
        mended.fixes.push_back({next->edited, llvm::join(next->steps, ", and ")});
        current = std::move(*next);
        return true;
      }
      failed.insert(name);
    }
    return false;
  };
  // Every fix lessens the findings, so this ends.
  while (mendOne()) mended.texts = current.texts;
}

} // namespace

void attachFixes(std::span<model::Finding> findings, Recheck recheck, report::Sources& sources) {
  std::map<model::Focus, std::vector<model::Finding*>> groups;
  for (model::Finding& finding : findings)
    if (!finding.remedies.empty()) groups[focusOf(finding, {}, sources)].push_back(&finding);
  for (const auto& [focus, group] : groups) {
    Search search(recheck, focus, sources);
    const Version original = search.versionOf({});
    for (model::Finding* finding : group) {
      const std::optional<Version> mended = search.mend(original, *finding);
      if (!mended) continue;
      model::Fix& fix = finding->fixes.emplace_back(model::Fix{llvm::join(mended->steps, ", and ")});
      for (const auto& [file, text] : mended->texts)
        llvm::append_range(fix.edits, editsBetween(file, sources.text(file).bytes(), text));
    }
  }
}

Mended mendAll(Recheck recheck, Select select, report::Sources& sources) {
  Mended mended;
  // One fix can make another possible, and a second run must find nothing to do.
  for (std::optional<std::size_t> before; before != mended.fixes.size();) {
    before = mended.fixes.size();
    const model::Results whole = recheck(mended.texts, {}).value_or(model::Results{});
    std::set<model::Focus> foci;
    for (const model::Finding& finding : select(whole, mended.texts))
      if (!finding.remedies.empty()) foci.insert(focusOf(finding, mended.texts, sources));
    for (const model::Focus& focus : foci) mendFocus(recheck, select, focus, sources, mended);
  }
  return mended;
}

} // namespace parcheck::rewrite
