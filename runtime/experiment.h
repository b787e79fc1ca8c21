// One program and the findings that it might show. A back end says what to build and run; this does it, has
// each run judged, and writes reproducers.
#pragma once

#include "runtime/judge.h"
#include "runtime/plan.h"
#include "runtime/recipe.h"

namespace parcheck::runtime {

class Experiment {
public:
  Experiment(Program program, const Options& options, std::vector<model::Finding> findings,
             std::vector<model::RegionVerdict> regions);

  /// Builds, then makes the runs in turn for as long as one could still show something. Gives the last.
  llvm::Expected<Finished> attempt(const Recipe& recipe, llvm::ArrayRef<Run> runs);
  /// Builds, having left a reproducer for the findings that lack one, since the build may not be possible
  /// here.
  llvm::Error prepare(const Recipe& recipe, llvm::ArrayRef<Run> runs);
  /// Judges what the runs showed.
  void conclude(llvm::ArrayRef<Observation> observations, const Recipe& recipe, llvm::ArrayRef<Run> runs);
  /// Gives each finding that is not confirmed its outcome. `failure` is what stopped the back end, if
  /// anything.
  void finish(llvm::Error failure);

  /// `./program` with the user's arguments, which a driver does not take.
  [[nodiscard]] Run plainRun(const std::string& executable = "./program") const;
  [[nodiscard]] std::vector<const model::Finding*> pending() const;
  [[nodiscard]] bool isPending(llvm::StringRef rule) const;
  [[nodiscard]] bool hasUndecided() const;
  /// Whether a finding is still to be shown, or a region that the analysis could not decide still to be
  /// tried.
  [[nodiscard]] bool isOpen() const;

  const Program program;
  const Options& options;
  Workshop workshop;
  std::string device = "cpu";
  std::vector<model::Finding> findings; ///< Those that it was given, then those that its runs made.
  std::vector<model::RegionVerdict> regions;
  unsigned runCount = 0;
  std::string remark;    ///< What a reader should know of runs that showed nothing.
  std::string emitError; ///< Why a reproducer could not be written.

private:
  [[nodiscard]] bool wouldSettle(llvm::StringRef errors) const;
  void emit(const model::Finding& finding, const Recipe& recipe, llvm::ArrayRef<Run> runs);

  std::set<std::string> files_;
  std::string deviceName_;
  bool emitted_ = false;
};

/// The folder under --emit that holds the finding's reproducer.
std::string reproducerFolder(const Options& options, const model::Finding& finding);

} // namespace parcheck::runtime
