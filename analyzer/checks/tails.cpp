// Where a buffer's allocation is out of view: does anything stop the threads past the end of the data?
#include "checks/launch.h"
#include "checks/witness.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>

namespace parcheck::checks {

using namespace model;

namespace {

/// A grid that a function out of view has worked out says no more than no launch at all.
bool isInView(const Launch& launch, int axis) {
  const Term size = launch.askedGrid[axis];
  return launch.site && !size.is(Role::Unknown) && !(size.is(Meaning::Load) && !size[2].constant());
}

/// That the thread's position along the axis is past the items for which the host made blocks.
std::optional<Question> pastTheItems(RegionCheck& check, const Access& access, const GlobalId& id) {
  const Launch& launch = *check.region.launch;
  const Division* division = gridDivision(check.run, launch, id.axis);
  if (!division || division->dividend.constant()) return std::nullopt;
  const int threadAxis =
      static_cast<int>(llvm::find(launch.threadIndex, id.thread) - launch.threadIndex.begin());
  const Term threads = launch.block[threadAxis];
  const Term perBlock = threads.constant() || division->divisor.constant() ? division->divisor : threads;
  // A thread's step in items is to the block's as its step in bytes is.
  const Term scaled = id.perThread * perBlock;
  const Int unit = scaleOf(id.perBlock);
  const Int ratio = scaleOf(scaled) / unit;
  if (ratio == 0 || scaled != id.perBlock * ratio || scaleOf(id.perThread) % ratio != 0 ||
      (!threads.constant() && unwrap(division->divisor, 32) != unwrap(launch.askedBlock[threadAxis], 32)))
    return std::nullopt;
  const Term items = itemsOf(*division);
  return Question{
      {ge(launch.blockIndex[id.axis] * perBlock + id.thread * ratio, items), access.guard, ge(items, 1)},
      {access.given}};
}

/// That the guard lets an id through however large it is.
std::optional<Question> withoutLimit(RegionCheck& check, const Access& access, const GlobalId& id) {
  const Launch& launch = *check.region.launch;
  const Term block = launch.blockIndex[id.axis];
  const bool limited = llvm::any_of(conjuncts(access.guard), [&](Term condition) {
    const TermList alternatives = condition.is(Kind::Or)
                                      ? TermList(condition->args.begin(), condition->args.end())
                                      : TermList{condition};
    return llvm::all_of(alternatives, [&](Term test) {
      return mentions(test, block) && llvm::is_contained(leaves(test), block);
    });
  });
  if (limited || launch.grid[id.axis].constant()) return std::nullopt;
  return Question{{eq(block, launch.grid[id.axis] - 1) & eq(id.thread, launch.block[id.axis] - 1) &
                       ge(block, 1) & ge(id.thread, 1),
                   access.guard},
                  {access.given}};
}

/// Whether the guard limits the threads by a length that no axis of the grid was made from. That is then the
/// length of the data.
bool hasLimitOfItsOwn(const RegionCheck& check, const Access& access, const GlobalId& id) {
  const Launch& launch = *check.region.launch;
  const auto withoutScale = [](Term length) {
    length = length - constantPart(length);
    return div(length, length.of(std::max<Int>(stride(length), 1)));
  };
  return llvm::any_of(conjuncts(access.guard), [&](Term test) {
    if (!test.is(Kind::Ge)) return false;
    const Term room = unwrap(test[0], 32);
    MonomialList parts(monomials(room));
    llvm::erase_if(parts, [&](const Monomial& one) { return check.varies(one.part); });
    const Term limit = withoutScale(sum(check.terms, 0, parts));
    return cofactor(room, launch.blockIndex[id.axis])->range.high < 0 && !limit.constant() &&
           llvm::none_of(
               llvm::seq(3),
               [&](int axis) {
                 const Division* division = gridDivision(check.run, launch, axis);
                 return mentions(limit, launch.grid[axis]) ||
                        (division && withoutScale(itemsOf(*division)) == limit);
               });
  });
}

bool report(RegionCheck& check, const Access& access, const Question& question) {
  const Launch& launch = *check.region.launch;
  const solve::Solution solution = check.ask(question);
  if (solution.impossible()) return false;
  if (!solution.possible())
    return check.unsolved(access.site, "whether a guard keeps '" + access.site.text() + "' in bounds"), false;
  const auto unexplained = [&](Term leaf) {
    return isApproximation(leaf) && (check.varies(leaf) || !mentions(question.conditions.front(), leaf));
  };
  if (llvm::any_of(decidingLeaves(access.guard, solution.values), unexplained))
    return check.undecided(access.site,
                           "the guard of '" + access.site.text() + "' is not understood well enough"),
           false;
  const solve::Valuation values = check.smallest(question, idsAround(access.scope), solution.values);
  const InstanceView view(check, values);
  Finding& finding =
      check.report("missing-bounds-check", Severity::Warning, access.site,
                   words("no guard keeps '{0}' in bounds for the {1}s past the end of the data",
                         access.site.text(), check.dialect.thread));
  finding.subject = bufferName(check, access);
  const Touch& touch = finding.witness.touches.emplace_back(view.touch(access));
  const std::string with = recordInputs(check, finding, question, values);
  finding.related.push_back(
      {(launch.site ? launch.site : access.site).location(),
       isInView(launch, 0)
           ? words("{0}the grid rounds up to {1}, and {2} {3} {4}", with,
                   shapeOf(check, *finding.witness.launch), touch.instance, verbFor(access),
                   view.element(access))
           : "every thread of the grid makes this access, so the data must fill the last block exactly"});
  suggestGuard(check, finding, access, question);
  noteCalls(check, finding, access.scope);
  return true;
}

} // namespace

void checkTails(RegionCheck& check) {
  if (!check.wants("missing-bounds-check") || check.hasFinding("missing-bounds-check")) return;
  const Launch& launch = *check.region.launch;
  for (const Access* access : distinctAccesses(check.region)) {
    const Object* object = check.run.find(access->object);
    if ((object && object->extent) || access->offset.constant()) continue;
    assumeBufferCovers(check, *access);
    for (const GlobalId& id :
         isGlobal(check, *access) ? globalIds(launch, access->offset) : std::vector<GlobalId>()) {
      if (isInView(launch, id.axis) && hasLimitOfItsOwn(check, *access, id)) continue;
      const auto question =
          isInView(launch, id.axis) ? pastTheItems(check, *access, id) : withoutLimit(check, *access, id);
      // The threads past the end are one mistake, however many accesses they make.
      if (question && report(check, *access, *question)) return;
    }
  }
}

} // namespace parcheck::checks
