// How to build and run a program, as data: the harness follows it, and a reproducer's script spells it out.
#pragma once

#include "runtime/options.h"
#include "runtime/process.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>

#include <map>
#include <set>
#include <string>
#include <vector>

namespace parcheck::runtime {

/// In a word or a variable, this stands for the folder in which Clang is installed.
inline constexpr llvm::StringLiteral llvmFolder = "@LLVM@";

/// Empty where there is no Clang on PATH.
std::string findLlvm();

/// In a launcher, this has each rank's output kept whole, one rank after the other.
inline constexpr llvm::StringLiteral tagOutput = "--tag-output";

using Words = std::vector<std::string>;

struct Step {
  Words words;
  std::string cachedOutput; ///< Names the output of a step that reads only the harness's own sources.
};

/// Paths are relative to the build's folder, where `parcheck/` has the harness's sources and `cuda/` its
/// headers.
struct Recipe {
  std::map<std::string, std::string> files;
  std::vector<Step> steps;
  std::string obstacle; ///< Why this machine cannot follow it, with what to install.
};

struct Run {
  Words environment;
  Words words{"./program"};
  std::string input; ///< If not empty, the standard input in place of the user's.
  /// How it departs from the program as given, as in "with the input 3". Such a run can bear a finding out,
  /// and never makes one.
  std::string variation;
  Words launcher; ///< Goes before the words.

  void vary(const std::string& how) { variation += (variation.empty() ? "" : " and ") + how; }
  bool operator==(const Run&) const = default;
};

/// The text of each rank in turn, from what mpirun printed under `tagOutput`.
std::string byRank(llvm::StringRef tagged);

/// A scratch folder, removed with this object.
class Workshop {
public:
  explicit Workshop(const Options& options) : options_(options) {}
  Workshop(const Workshop&) = delete;
  Workshop& operator=(const Workshop&) = delete;
  ~Workshop();

  /// Steps that an earlier recipe made with the same files are not made again.
  llvm::Error build(const Recipe& recipe);
  llvm::Expected<Finished> run(const Run& run, double seconds,
                               llvm::function_ref<bool(llvm::StringRef)> satisfied = {});

private:
  llvm::Error open();
  llvm::Error make(const Step& step);
  [[nodiscard]] Process processOf(const Run& run) const;

  const Options& options_;
  std::string folder_;
  std::string llvm_ = findLlvm();
  std::map<std::string, std::string> written_;
  std::set<Words> made_;
};

/// Writes the recipe's files, the harness's sources and a `run.sh` into `folder`.
llvm::Error emitReproducer(const std::string& folder, const Recipe& recipe, llvm::ArrayRef<Run> runs,
                           const Options& options, llvm::StringRef title);

} // namespace parcheck::runtime
