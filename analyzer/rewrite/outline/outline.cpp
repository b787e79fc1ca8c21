#include "rewrite/outline/outline.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace parcheck::outline {

bool Directive::has(llvm::StringRef word) const {
  return llvm::any_of(llvm::split(name, ' '), [&](llvm::StringRef each) { return each == word; });
}

const Clause* Directive::clause(llvm::StringRef clauseName) const {
  const auto found = std::ranges::find(clauses, clauseName, &Clause::name);
  return found == clauses.end() ? nullptr : &*found;
}

bool Outline::includesFile(llvm::StringRef path) const {
  return std::ranges::find(files, path, &SourceFile::path) != files.end();
}

const Signature* Outline::signature(llvm::StringRef entry) const {
  const auto found = std::ranges::find(signatures, entry, &Signature::entry);
  return found == signatures.end() ? nullptr : &*found;
}

} // namespace parcheck::outline
