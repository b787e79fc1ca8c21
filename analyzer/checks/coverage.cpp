// Does the grid reach every element that the kernel's guard allows?
#include "checks/launch.h"
#include "checks/witness.h"

#include <llvm/ADT/STLExtras.h>

namespace parcheck::checks {

using namespace model;

namespace {

constexpr Int farAway = Int{1} << 34;

class CoverageCheck {
public:
  CoverageCheck(RegionCheck& check, const Access& access, int axis)
      : check_(check), launch_(*check.region.launch), access_(access), axis_(axis),
        division_(gridDivision(check.run, launch_, axis)) {}

  /// Imagines one more block, or where blocks play no part one more thread, and asks if it would find work.
  bool run() {
    const bool byBlock =
        !launch_.blockIndex[axis_].constant() && mentions(access_.offset, launch_.blockIndex[axis_]);
    const Term id = (byBlock ? launch_.blockIndex : launch_.threadIndex)[axis_];
    const TermList parts = leaves(access_.offset);
    if (id.constant() || launch_.askedGrid[axis_].has(Floating) || !llvm::is_contained(parts, id) ||
        llvm::any_of(parts, [&](Term leaf) { return isData(check_, leaf) || isApproximation(leaf); }) ||
        isPiecework())
      return false;
    Term guard = access_.guard;
    for (const Term limit : launch_.limits)
      if (cofactor(limit, id)->range.high < 0) guard &= unfolded(limit);
    if (!mentions(guard, id)) return byBlock && unguarded();
    // One more thread in a block would only take over what the next block's first one does.
    if (!byBlock && llvm::any_of(launch_.blockIndex, [&](Term block) {
          return !block.constant() && llvm::any_of(conjuncts(guard), [&](Term test) {
            return mentions(test, id) && mentions(test, block);
          });
        }))
      return false;

    const TermList lengths = check_.inputs(guard);
    TermList divided;
    for (int axis = 0; division_ && axis < 3; ++axis)
      if (const Division* division = gridDivision(check_.run, launch_, axis))
        divided.append(check_.inputs(division->dividend));
    const auto isDimension = [&](Term input) {
      return llvm::is_contained(launch_.grid, input) || llvm::is_contained(launch_.block, input);
    };
    if (llvm::any_of(lengths, [&](Term input) {
          return isApproximation(input) ||
                 (limits(guard, id, input) && !llvm::is_contained(divided, input) && !isDimension(input));
        }))
      return check_.assume(Convention::LaunchFits,
                           "the grid is large enough for the lengths that the kernel is given"),
             false;

    Substitution beyond(id, (byBlock ? launch_.grid : launch_.block)[axis_]);
    const Term offset = beyond(access_.offset);
    Question question{{beyond(guard), ge(offset, 0)},
                      {without(access_.given, lt(id, (byBlock ? launch_.grid : launch_.block)[axis_]))}};
    if (const Object* object = check_.run.find(access_.object); object && object->extent)
      question = question.with(le(offset + access_.size, object->extent));
    for (const Term size : check_.inputs(launch_.askedGrid[axis_])) question = question.with(ge(size, 0));
    const solve::Solution solution = check_.glance(question);
    if (!solution.possible()) return false;
    const solve::Valuation values = check_.smallest(question, idsAround(access_.scope), solution.values);
    Term fixed = check_.terms.truth(true);
    for (const Term input : check_.inputs({guard, access_.offset, launch_.grid[axis_], launch_.block[axis_]}))
      fixed &= eq(input, values(input));
    if (!check_.ask({{fixed, Substitution(id, id.of(farAway))(guard)}}).impossible() ||
        isReached(fixed, values(offset)))
      return false;

    const InstanceView view(check_, values, &beyond);
    Finding& finding =
        start(check_.inputs(question.conditions).empty() ? Severity::Error : Severity::Warning);
    const std::string with = recordInputs(check_, finding, question, values);
    finding.witness.touches = {view.touch(access_)};
    finding.witness.touches[0].instance = "no thread";
    finding.related.push_back(
        {access_.site.location(), words("{0}the launch has {1}, and no {4} {2} {3}, which the guard allows",
                                        with, shapeOf(check_, *finding.witness.launch), verbFor(access_),
                                        view.element(access_), check_.dialect.thread)});
    suggestRounding(finding);
    return true;
  }

private:
  static bool limits(Term guard, Term id, Term input) {
    return llvm::any_of(conjuncts(guard), [&](Term condition) {
      return mentions(condition, id) && mentions(condition, input);
    });
  }

  /// Whether launches share the buffer out between them, in a loop or with one for the tail.
  bool isPiecework() const {
    const auto start = [](const Region& region, const Access& access) {
      Substitution origin;
      for (const Term symbol : symbolsSince(access.offset, region.age)) origin.add(symbol, symbol.of(0));
      return origin(access.offset);
    };
    const Term own = start(check_.region, access_);
    return llvm::any_of(leaves({own, access_.guard}),
                        [&](Term leaf) { return leaf.is(Role::Counter) && !check_.varies(leaf); }) ||
           llvm::any_of(check_.run.regions, [&](const Region& other) {
             return &other != &check_.region && llvm::any_of(other.accesses, [&](const Access& access) {
               if (access.object != access_.object || access.writes() != access_.writes()) return false;
               const Term theirs = start(other, access);
               const bool sibling = other.routine == check_.region.routine || theirs.constant() ||
                                    (division_ && mentions(theirs, division_->result));
               return sibling && (theirs - own)->range.high > 64 * access.size->range.low;
             });
           });
  }

  bool isReached(Term inputs, Int offset) const {
    return llvm::any_of(check_.region.accesses, [&](const Access& other) {
      return other.object == access_.object && other.writes() == access_.writes() &&
             !check_
                  .ask({{le(other.offset, offset), ge(other.offset + other.size, offset + 1), inputs,
                         other.guard},
                        {other.given}})
                  .impossible();
    });
  }

  /// With no guard, a grid that rounds down is right only for lengths that the block divides.
  bool unguarded() {
    if (!division_ || launch_.askedGrid[axis_] != division_->result ||
        itemsOf(*division_) != unwrap(division_->dividend, 32))
      return false;
    const Term rest = mod(division_->dividend, division_->divisor);
    if (!rest.constant()) {
      if (!check_.ask({{ge(rest, 1)}}).impossible())
        check_.assume(Convention::ExactGrid, "the length is a multiple of the block's size");
      return false;
    }
    const Object* object = check_.run.find(access_.object);
    const Term perBlock = cofactor(access_.offset, launch_.blockIndex[axis_]);
    if (rest.isFalse() || !object || !object->extent ||
        object->extent * division_->divisor != division_->dividend * perBlock)
      return false;
    Finding& finding = start(Severity::Error);
    recordInputs(check_, finding, {}, {});
    finding.related.push_back(
        {access_.site.location(),
         words("the launch has {0}, which leaves the last {1} of {2} out",
               shapeOf(check_, *finding.witness.launch), toString(rest), toString(division_->dividend))});
    return true;
  }

  Finding& start(Severity severity) {
    const std::string name = bufferName(check_, access_);
    Finding& finding = check_.report("incomplete-coverage", severity, launch_.site,
                                     words("this {0} is too small to reach all of '{1}'",
                                           check_.dialect.isSycl() ? "range" : "grid", name));
    finding.subject = name;
    return finding;
  }

  void suggestRounding(Finding& finding) const {
    if (!division_ || launch_.askedGrid[axis_] != wrap(division_->result, 32, false) ||
        itemsOf(*division_) != unwrap(division_->dividend, 32))
      return;
    finding.remedies.push_back({Remedy::Kind::CeilGrid, division_->site.location()});
    finding.related.push_back({division_->site.location(), "fix: round this division up"});
  }

  RegionCheck& check_;
  const Launch& launch_;
  const Access& access_;
  int axis_;
  const Division* division_;
};

} // namespace

void checkCoverage(RegionCheck& check) {
  if (!check.region.launch->site || !check.wants("incomplete-coverage") || check.hasFindings()) return;
  // What a kernel reads shows its work only where it writes no element for each thread.
  std::vector<const Access*> accesses = distinctAccesses(check.region);
  if (llvm::any_of(accesses, [&](const Access* access) {
        return access->writes() && isGlobal(check, *access) &&
               !globalIds(*check.region.launch, access->offset).empty();
      }))
    llvm::erase_if(accesses, [](const Access* access) { return !access->writes(); });
  for (const Access* access : accesses)
    for (int axis = 0; axis < 3 && isGlobal(check, *access); ++axis)
      if (CoverageCheck(check, *access, axis).run()) return;
}

} // namespace parcheck::checks
