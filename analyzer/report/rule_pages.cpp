#include "report/rule_pages.h"

#include "model/rules.h"
#include "report/embedded.h"

#include <algorithm>

namespace parcheck::report {

std::vector<llvm::StringRef> allRules() {
  std::vector<llvm::StringRef> rules(model::ruleNames().begin(), model::ruleNames().end());
  rules.insert(rules.end(), {unknownRegionRule, unusedNolintRule});
  return rules;
}

llvm::StringRef rulePage(llvm::StringRef rule) { return embeddedFile(rule.str() + ".md"); }

std::string ruleSummary(llvm::StringRef rule) {
  std::string summary = rulePage(rule).split("\n\n").second.split("\n\n").first.str();
  std::ranges::replace(summary, '\n', ' ');
  return summary;
}

} // namespace parcheck::report
