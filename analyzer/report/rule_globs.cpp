#include "report/rule_globs.h"

#include "report/rule_pages.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <fnmatch.h>

namespace parcheck::report {
namespace {

bool matches(const std::string& pattern, llvm::StringRef rule) {
  return fnmatch(pattern.c_str(), rule.str().c_str(), 0) == 0;
}

} // namespace

RuleGlobs RuleGlobs::defaults() { return RuleGlobs("*,-perf-*"); }

void RuleGlobs::append(const RuleGlobs& later) { llvm::append_range(globs_, later.globs_); }

RuleGlobs::RuleGlobs(llvm::StringRef list) {
  llvm::SmallVector<llvm::StringRef> items;
  llvm::SplitString(list, items, ", \t\r\n");
  for (llvm::StringRef item : items) {
    const bool positive = !item.consume_front("-");
    globs_.push_back({item.str(), positive});
  }
}

bool RuleGlobs::contains(llvm::StringRef rule) const {
  for (const Glob& glob : llvm::reverse(globs_))
    if (matches(glob.pattern, rule)) return glob.positive;
  return false;
}

llvm::Error RuleGlobs::validate() const {
  const std::vector<llvm::StringRef> rules = allRules();
  for (const Glob& glob : globs_) {
    // Turning off a whole family is right whether or not this release has it.
    if (!glob.positive && llvm::StringRef(glob.pattern).ends_with("-*")) continue;
    if (llvm::none_of(rules, [&](llvm::StringRef rule) { return matches(glob.pattern, rule); }))
      return llvm::createStringError("no rule matches '" + glob.pattern + "'" +
                                     didYouMean(glob.pattern, rules) +
                                     " ('parcheck explain' lists the rules)");
  }
  return llvm::Error::success();
}

std::string didYouMean(llvm::StringRef word, llvm::ArrayRef<llvm::StringRef> names) {
  llvm::StringRef best;
  std::size_t bestDistance = 2 + (word.size() / 3);
  for (const llvm::StringRef name : names) {
    // A name that lacks only its family, such as "data-race", is near too.
    const bool part = word.size() > 3 && name.contains_insensitive(word);
    const std::size_t distance = part ? 1 : word.edit_distance_insensitive(name);
    if (distance < bestDistance) std::tie(best, bestDistance) = std::pair(name, distance);
  }
  return best.empty() ? "" : ("; did you mean '" + best + "'?").str();
}

} // namespace parcheck::report
