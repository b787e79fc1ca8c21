// Every rule that a report can name, and its page from docs/rules/.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace parcheck::report {

/// The rules that speak of a run rather than of the code. Each has an option of its own.
inline constexpr llvm::StringLiteral unknownRegionRule = "unknown-region";
inline constexpr llvm::StringLiteral unusedNolintRule = "unused-nolint";

/// The rules of the analysis, followed by the two above.
std::vector<llvm::StringRef> allRules();

/// Markdown; empty for a name that has no page.
llvm::StringRef rulePage(llvm::StringRef rule);

/// The page's first paragraph, as one line.
std::string ruleSummary(llvm::StringRef rule);

} // namespace parcheck::report
