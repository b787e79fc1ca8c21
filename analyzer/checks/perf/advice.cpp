#include "checks/perf/advice.h"

#include "checks/launch.h"
#include "checks/perf/warps.h"

#include <cmath>

namespace parcheck::checks::perf {

using namespace model;

namespace {

constexpr Int mostThreads = 1024;

/// Nothing for a launch whose size is out of view.
void describeLaunch(const Run& run, const Region& region, std::vector<std::string>& details) {
  const Launch& launch = *region.launch;
  LaunchShape shape;
  Int blocks = 1;
  Int threads = 1;
  for (int axis = 0; axis < 3; ++axis) {
    if (!launch.grid[axis].constant() || !launch.block[axis].constant()) return;
    blocks *= shape.grid[axis] = narrow(*launch.grid[axis].constant());
    threads *= shape.block[axis] = narrow(*launch.block[axis].constant());
  }
  const std::string prefix =
      launch.site ? words("the launch at line {0}", launch.site.node->span.line) : "the launch";
  details.push_back(words("{0} has {1}: {2}, {3}, {4}", prefix, shapeOf(shape), counted(blocks, "block"),
                          counted(blocks * threads, "thread"), counted(blocks * warpsIn(threads), "warp")));
  llvm::SetVector<const Object*> shared;
  for (const Access& access : region.accesses)
    if (const Object* object = run.find(access.object); object && object->space == ir::Space::Shared)
      shared.insert(object);
  for (const Object* object : shared) {
    const auto bytes = object->extent ? object->extent.constant() : std::nullopt;
    details.push_back(words("{0} makes {1} {2} of the shared '{3}'{4}", prefix, toString(blocks),
                            blocks == 1 ? "copy" : "copies", object->name,
                            bytes ? ", of " + counted(*bytes, "byte") + " each" : ""));
  }
}

void adviseKernel(Advisor& advisor) {
  // It also tells the solver which block the kernel is written for.
  if (!checkLaunch(advisor.check)) return;
  // With its rule off, a launch that cannot be made comes this far.
  const Launch& launch = *advisor.region.launch;
  for (const Term size : llvm::concat<const Term>(launch.grid, launch.block))
    if (size.constant().value_or(1) < 1) return;
  Warps warps(advisor.check);
  if (warps.threads() > mostThreads) return;
  if (!warps.blockIsKnown())
    advisor.describe("the block is out of view, and is taken to have " + warps.blockText() + " threads");
  if (advisor.wants("perf-uncoalesced-access")) adviseCoalescing(advisor, warps);
  if (advisor.wants("perf-bank-conflict")) adviseBankConflicts(advisor, warps);
  if (advisor.wants("perf-warp-divergence")) adviseWarpDivergence(advisor, warps);
  if (advisor.wants("perf-occupancy")) adviseOccupancy(advisor, warps);
}

void adviseTeam(Advisor& advisor) {
  if (advisor.wants("perf-false-sharing")) adviseFalseSharing(advisor);
  if (advisor.wants("perf-fork-join")) adviseForkJoin(advisor);
  if (advisor.wants("perf-strided-access")) adviseStridedAccess(advisor);
  if (advisor.wants("perf-load-imbalance")) adviseLoadImbalance(advisor);
}

} // namespace

void advise(Run& run, const Region& region, const Options& options, Outcome& outcome) {
  const llvm::StringRef kind = outcome.verdict.kind;
  const bool kernel = kind.starts_with("cuda") && region.launch;
  if (kernel) describeLaunch(run, region, outcome.verdict.details);
  const auto first = options.rules.lower_bound("perf-");
  if (first == options.rules.end() || !first->starts_with("perf-")) return;
  // The advice on OpenMP is about a CPU's caches and threads.
  if (!kernel && (!kind.starts_with("omp") || kind.contains("target"))) return;
  solve::Solver solver;
  RegionCheck check(run, region, solver, options);
  Advisor advisor(check, outcome);
  kernel ? adviseKernel(advisor) : adviseTeam(advisor);
}

Finding& Advisor::remark(std::string rule, Site site, std::string subject, std::string message,
                         std::string change) {
  return outcome_.advice.emplace_back(Finding{.rule = std::move(rule),
                                              .severity = Severity::Remark,
                                              .message = std::move(message),
                                              .location = site.location(),
                                              .related = {{site.location(), std::move(change)}},
                                              .region = outcome_.verdict.location,
                                              .function = outcome_.verdict.function,
                                              .subject = std::move(subject)});
}

void Advisor::describe(std::string detail) {
  if (!llvm::is_contained(outcome_.verdict.details, detail))
    outcome_.verdict.details.push_back(std::move(detail));
}

Term stepOf(Term term, Term symbol) {
  if (!symbol.is(Kind::Symbol)) return {};
  // An index that wraps around is no common case, and speed is about the common one.
  for (Term before; term != before;) {
    before = term;
    Substitution unwrapped;
    visit(term, [&](Term part) {
      if (part.is(Kind::Wrap)) unwrapped.add(part, part[0]);
      return part.is(Kind::Sum) || part.is(Kind::Product);
    });
    term = unwrapped(term);
  }
  const Term step = cofactor(term, symbol);
  return mentions(step, symbol) || mentions(term - step * symbol, symbol) ? Term() : step;
}

bool isWithin(Term step, Int bytes) { return step && step.constant() && step->range.within({-bytes, bytes}); }

bool isPlain(const Access& access) {
  return access.object && !access.vague && !access.implicit && access.size.constant() &&
         !access.site.text().empty();
}

std::string decimal(double value) {
  const long tenths = std::lround(value * 10);
  return tenths % 10 == 0 ? std::to_string(tenths / 10) : words("{0}.{1}", tenths / 10, tenths % 10);
}

} // namespace parcheck::checks::perf
