// What the rules of advice work with.
#pragma once

#include "checks/witness.h"

namespace parcheck::checks::perf {

class Warps;

class Advisor {
public:
  Advisor(RegionCheck& check, Outcome& outcome) : check(check), region(check.region), outcome_(outcome) {}

  RegionCheck& check;
  const model::Region& region;

  bool wants(std::string_view rule) const { return check.options.rules.contains(rule); }
  /// Remarks on one `subject` of a region are merged into the first.
  Finding& remark(std::string rule, Site site, std::string subject, std::string message, std::string change);
  void describe(std::string detail);
  void describe(Site site, const std::string& detail) {
    describe(words("line {0}: {1}", site.node->span.line, detail));
  }

private:
  Outcome& outcome_;
};

/// How far `term` moves when `symbol` grows by one; null if not by the same amount everywhere.
Term stepOf(Term term, Term symbol);
/// Whether the step is known to be at most `bytes`, in either direction.
bool isWithin(Term step, Int bytes);
/// Whether the source spells the access out, and its place and size are known.
bool isPlain(const Access& access);
/// "4", or "2.5".
std::string decimal(double value);

// The rules, each in a file of its own.
void adviseFalseSharing(Advisor& advisor);
void adviseForkJoin(Advisor& advisor);
void adviseStridedAccess(Advisor& advisor);
void adviseLoadImbalance(Advisor& advisor);
void adviseCoalescing(Advisor& advisor, Warps& warps);
void adviseBankConflicts(Advisor& advisor, Warps& warps);
void adviseWarpDivergence(Advisor& advisor, Warps& warps);
void adviseOccupancy(Advisor& advisor, Warps& warps);

} // namespace parcheck::checks::perf
