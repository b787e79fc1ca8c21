// Is a SYCL launch's shape one that the specification allows?
#include "checks/launch.h"
#include "checks/witness.h"

#include <llvm/ADT/STLExtras.h>

namespace parcheck::checks {

using namespace model;

namespace {

constexpr Int usualLargestGroup = 1024;

Term volume(const std::array<Term, 3>& sizes) { return sizes[0] * sizes[1] * sizes[2]; }

/// A kernel that tests its id against the global size itself is written for sizes that do not fit.
bool expectsRaggedSize(const RegionCheck& check, int axis) {
  const Launch& launch = *check.region.launch;
  const Term id = launch.blockIndex[axis] * launch.block[axis] + launch.threadIndex[axis];
  return llvm::any_of(check.region.accesses, [&](const Access& access) {
    return llvm::is_contained(conjuncts(access.guard), lt(id, launch.global[axis]));
  });
}

bool checkDivisible(RegionCheck& check, int axis) {
  const Launch& launch = *check.region.launch;
  const Term global = launch.global[axis];
  const Term local = launch.askedBlock[axis];
  const unsigned dimension = launch.dimensions - 1 - axis;
  if (local.isFalse()) {
    check.report("nd-range", Severity::Error, launch.site,
                 words("the local size is 0 in dimension {0}", dimension));
    return false;
  }
  if (launch.askedGrid[axis] * local == global) return true;
  const Question question{{ge(mod(global, local), 1), ge(local, 1)}};
  const solve::Solution solution = check.ask(question);
  if (solution.impossible()) return true;
  // Sizes such as `2 * n + 1` over 2 fit for no input.
  const bool never =
      !global.has(Approximate) && local.constant() && check.ask({{eq(mod(global, local), 0)}}).impossible();
  if (!solution.possible() || (!never && (global.has(Approximate) || !expectsRaggedSize(check, axis)))) {
    check.assume(Convention::ExactGrid,
                 words("the global size is a multiple of the local size in dimension {0}", dimension));
    check.addFact(eq(launch.grid[axis] * launch.block[axis], global));
    return true;
  }
  const solve::Valuation values = check.smallest(question, {}, solution.values);
  Finding& finding = check.report(
      "nd-range", never ? Severity::Error : Severity::Warning, launch.site,
      never
          ? words("in dimension {0} the global size {1} is no multiple of the local size {2}", dimension,
                  toString(values(global)), toString(values(local)))
          : words("in dimension {0} nothing makes the global size a multiple of the local size", dimension));
  const std::string with = recordInputs(check, finding, question, values);
  if (!with.empty())
    finding.related.push_back(
        {finding.location, words("{0}the global size is {1} and the local size is {2}", with,
                                 toString(values(global)), toString(values(local)))});
  finding.related.push_back(
      {finding.location, words("fix: round the global size up{0}, and guard the kernel's accesses",
                               global.constant() && local.constant()
                                   ? " to " + toString(*((div(global, local) + 1) * local).constant())
                                   : "")});
  return false;
}

} // namespace

bool checkNdRange(RegionCheck& check) {
  const Launch& launch = *check.region.launch;
  if (volume(launch.global).isFalse()) return false;
  for (int axis = 2; axis >= 0; --axis) {
    if (launch.grouped && !checkDivisible(check, axis))
      return check.undecided(launch.site, "the launch is not valid"), false;
    for (const auto& [seen, asked] : {std::pair(launch.grid[axis], launch.askedGrid[axis]),
                                      std::pair(launch.block[axis], launch.askedBlock[axis])})
      if (!seen.constant()) check.addFact(eq(seen, asked));
  }
  const auto group = volume(launch.block).constant();
  if (group > usualLargestGroup) {
    Finding& finding =
        check.report("nd-range", Severity::Warning, launch.site,
                     words("a work-group of {0} work-items is over the limit of {1} that most GPUs have",
                           toString(*group), toString(usualLargestGroup)));
    recordInputs(check, finding, {}, {});
  }
  if (!group) check.assume(Convention::LaunchFits, "the size of a work-group is within the device's limit");
  if (launch.usesSubGroups && launch.warpWidth.constant())
    check.assume(Convention::LaunchFits, words("a sub-group has {0} work-items", toString(launch.warpWidth)));
  if (const auto items = volume(launch.global).constant(); items && group)
    check.describe(words(
        "the launch at line {0} has {1}{2}", launch.site.node->span.line, counted(*items, "work-item"),
        launch.grouped ? words(" in {0} of {1}", counted(*items / *group, "work-group"), toString(*group))
                       : ""));
  return true;
}

} // namespace parcheck::checks
