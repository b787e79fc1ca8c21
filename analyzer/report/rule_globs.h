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
  struct Glob {
    std::string pattern;
    bool positive = true;

    bool operator==(const Glob&) const = default;
  };

  RuleGlobs() = default;
  explicit RuleGlobs(llvm::StringRef list);
  /// The rules that are on unless something turns them off.
  static RuleGlobs defaults();

  void append(const RuleGlobs& later);
  [[nodiscard]] bool contains(llvm::StringRef rule) const;
  /// Fails, with the nearest name, for a glob that matches no rule.
  [[nodiscard]] llvm::Error validate() const;
  [[nodiscard]] const std::vector<Glob>& globs() const { return globs_; }

private:
  std::vector<Glob> globs_;
};

/// "; did you mean 'NAME'?" for the name nearest to `word`, or nothing where none is near.
std::string didYouMean(llvm::StringRef word, llvm::ArrayRef<llvm::StringRef> names);

} // namespace parcheck::report
