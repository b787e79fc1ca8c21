#include "cli/explain.h"

#include "report/rule_globs.h"
#include "report/rule_pages.h"

#include <llvm/Support/CommandLine.h>
#include <llvm/Support/FormatVariadic.h>

namespace parcheck::cli {

Exit explainCommand(const CommandLine& line) {
  llvm::cl::opt<std::string> rule(llvm::cl::Positional, llvm::cl::desc("[RULE]"));
  if (!line.parse("prints a rule's page, or the list of rules\n")) return Exit::Trouble;
  const report::RuleGlobs wanted(rule.empty() ? "*" : rule.getValue());
  if (llvm::Error error = wanted.validate()) return fail(std::move(error));
  const std::vector<llvm::StringRef> rules = report::allRules();
  if (llvm::is_contained(rules, rule.getValue())) {
    llvm::outs() << report::rulePage(rule);
    return Exit::Clean;
  }
  for (const llvm::StringRef each : rules)
    if (wanted.contains(each))
      llvm::outs() << llvm::formatv("{0,-29} {1}\n", each, report::ruleSummary(each));
  return Exit::Clean;
}

} // namespace parcheck::cli
