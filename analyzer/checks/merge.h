// One verdict for each region and one finding for each mistake, from all the executions that reached them.
#pragma once

#include "checks/region_check.h"

namespace parcheck::checks {

class Merger {
public:
  /// An execution that callers in view lead to, or the only kind that a function has.
  void add(const Outcome& outcome);
  /// An execution of a function without its callers, which shows what their values hid. All others come
  /// first.
  void addGeneral(const Outcome& outcome);
  void addUnreached(model::RegionVerdict verdict);
  /// For constructs that also run inside a team, whose region has the verdict: that one thread alone runs
  /// them safely says nothing.
  void dropProof(const model::Location& region);

  bool has(const model::Location& region) const { return regions_.contains(region); }
  model::Results results();

private:
  void addFinding(const Finding& finding);
  void settleGuesses();

  std::map<model::Location, model::RegionVerdict> regions_;
  std::map<model::Location, std::vector<Finding>> findings_; ///< By region.
  /// The kernels, each with a function that launches it, for which some caller has only a lucky size.
  std::set<std::pair<model::Location, const ir::Routine*>> lucky_;
  std::set<model::Location> launched_; ///< The kernels with a launch in view.
  /// Warnings for any launch of a kernel whose address is taken. Launches in view make doubts of them.
  std::vector<Finding> guesses_;
};

} // namespace parcheck::checks
