// The difference between two texts of one file, as edits and as a unified diff.
#pragma once

#include "model/finding.h"

#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace parcheck::rewrite {

/// In order, with offsets into `before`.
std::vector<model::Edit> editsBetween(const std::string& file, llvm::StringRef before, llvm::StringRef after);

/// What `patch -p1` and `git apply` read. Empty for equal texts.
std::string unifiedDiff(llvm::StringRef path, llvm::StringRef before, llvm::StringRef after);

} // namespace parcheck::rewrite
