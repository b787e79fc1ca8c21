// Writes a patched source over its original.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <string>

namespace parcheck::rewrite {

/// Atomic, and keeps the permissions. Refuses a read-only file, and one that no longer holds `before`.
llvm::Error replaceFile(const std::string& file, llvm::StringRef before, llvm::StringRef after);

} // namespace parcheck::rewrite
