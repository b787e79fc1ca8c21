// Lists of rule names with wildcards, as `--checks`, NOLINT comments and settings write them.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <string>
#include <vector>

namespace parcheck::report {

/// "omp-*,-omp-data-race": `*` matches any text, `-` negates, and the last glob that matches decides.
class RuleGlobs {
public:
  explicit RuleGlobs(llvm::StringRef list = "") { append(list); }

  void append(llvm::StringRef list);
  [[nodiscard]] bool contains(llvm::StringRef rule) const;
  /// Fails, with the nearest name, for a glob that matches no rule.
  [[nodiscard]] llvm::Error validate() const;

private:
  struct Glob {
    std::string pattern;
    bool positive = true;
  };
  std::vector<Glob> globs_;
};

/// "; did you mean 'NAME'?" for the name nearest to `word`, or nothing where none is near.
std::string didYouMean(llvm::StringRef word, llvm::ArrayRef<llvm::StringRef> names);

} // namespace parcheck::report
