// Is a conflict in the model one in the code? The model allows more than the code does wherever it
// approximates.
#include "checks/launch.h"
#include "checks/race_report.h"
#include "checks/trials.h"
#include "checks/witness.h"

#include <llvm/ADT/STLExtras.h>

namespace parcheck::checks {

using namespace model;

namespace {

bool isProtected(const Access& access) { return access.atomic || !access.locks.empty(); }
bool updates(const Access& access) {
  return access.writes() && (access.mode == Mode::Update || access.combiner);
}

class Judge {
public:
  Judge(RegionCheck& check, Race& race)
      : check_(check), race_(race), pair_(race.pair), a_(pair_.a), b_(pair_.b) {}

  std::string doubt() {
    race_.whole = race_.question;
    if (std::string order = handMadeOrder(); !order.empty()) return order;
    if (check_.region.launch && dependsOnShape(check_, race_.question))
      return "whether " + both(pair_) + " meet depends on the shape of the launch, which is not in view";
    if (lanesMayAgree())
      return "whether the lanes of a warp store the same value to " + both(pair_) + " is not known";
    if (a_.vague || b_.vague) return "how much of " + both(pair_) + " the library touches is not known";

    const auto accumulates = [&](const Access& access) {
      return updates(access) && !access.offset.has(Instance | Synchronized);
    };
    const bool accumulation = accumulates(a_) || accumulates(b_);
    // A value from a counter that other instances move too can be anything, unless it is a ticket.
    const bool counted = a_.offset.has(Synchronized) && race_.meet.has(Synchronized) && stalledCounter();
    const Term exact = counted ? check_.terms.truth(true) : exactWhen(check_, race_.meet, accumulation);
    if (!require(exact)) return "the index of " + both(pair_) + " is not understood well enough";
    if (check_.barriersInDoubt && !require(inStep()))
      return "whether a barrier separates the accesses to " + both(pair_) + " is not known";
    if (!require(keepTheirValues(check_, race_.question.conditions)))
      return both(pair_) + " meet only if code that was not followed changes a size";
    if (!require(modestSizes())) return both(pair_) + " may meet only for sizes that overflow an index";
    TermList ids = idsAround(a_.scope);
    ids.append(pair_.second(idsAround(b_.scope)));
    // An input that moves both accesses alike is free, but the element that is named depends on it.
    race_.shown = race_.question;
    for (const Term input : check_.inputs(a_.offset))
      if (!llvm::is_contained(check_.inputs(race_.question.conditions), input))
        race_.shown = race_.shown.with(ge(input, 1));
    race_.values = check_.smallest(race_.shown, ids, race_.values);
    if (mayBeChained(check_, pair_, race_.values))
      return "a chain of dependences may order the accesses to " + both(pair_);

    if (singlesOut({a_.guard, pair_.second(b_.guard)}))
      return "which threads reach " + both(pair_) + " is not understood well enough";
    if (const Term flag = doubtfulFlag()) {
      // As a parameter or a global that may hold anything, the flag can still show the fault.
      if (check_.region.routine != check_.run.root && !check_.region.launch)
        check_.run.skipped.insert(check_.region.routine);
      return words("whether {0} {1} reached depends on '{2}', whose value is not understood", both(pair_),
                   a_.site.text() == b_.site.text() ? "is" : "are", check_.nameOf(flag));
    }
    race_.severity = race_.sameValue || counted ? Severity::Warning
                                                : severityOf(check_, race_.happen.conditions, race_.values);
    const TermList deciding = decidingLeaves(race_.meet, race_.values);
    const auto byData = [&](Term leaf) {
      return check_.varies(leaf) && (isData(check_, leaf) || isApproximation(leaf));
    };
    if (llvm::any_of(deciding, byData) && !counted)
      return liesApart() ? "whether " + both(pair_) + " are parts of one array is not known"
                         : throughData(accumulation);
    if (pair_.level->implied && !pair_.amongTasks && !check_.varies(a_.offset + b_.offset) &&
        isOutOfView(check_, a_.object))
      return "whether the threads of the caller's team share " + both(pair_) + " is not known";
    return byInputs(deciding);
  }

private:
  /// Narrows the question. False if no values are then found.
  bool require(Term condition) {
    race_.question = race_.question.with(condition);
    if (race_.values.holds(condition)) return true;
    const solve::Solution solution = check_.ask(race_.question);
    race_.values = solution.values;
    return solution.possible();
  }

  /// That no barrier which only some trips pass can lie between the two accesses.
  Term inStep() const {
    Term same = check_.terms.truth(true);
    if (!a_.clocks.phase.has(Approximate) && !b_.clocks.phase.has(Approximate)) return same;
    for (const Scope* loop : scopesBetween(a_.scope, pair_.level))
      if (loop->kind == ScopeKind::Loop && !loop->divided && mentions(a_.clocks.phase, loop->ids.front()))
        same &= eq(loop->ids.front(), pair_.second(loop->ids.front()));
    return a_.clocks.phase == b_.clocks.phase ? same : same.of(0);
  }

  /// Wrapping is modelled for sizes that are too small to overflow, so a witness may not wrap a huge one,
  /// nor have one past 32 bits.
  Term modestSizes() const {
    bool wraps = false;
    visit(race_.question.conditions,
          [&](Term part) { return !(wraps |= part.is(Kind::Wrap) && part.has(Open)); });
    const Int largest = wraps ? Int{1} << 24 : INT32_MAX;
    const TermList values = leaves(race_.question.conditions);
    Term modest = check_.terms.truth(true);
    if (llvm::any_of(values, [](Term leaf) { return leaf.is(Role::Input); }))
      for (const Term leaf : values)
        if ((leaf.is(Role::Input) && (wraps || leaf->range.high > UINT32_MAX)) ||
            (wraps && leaf.is(Role::Counter)))
          modest &= le(leaf, largest) & ge(leaf, -largest);
    return modest;
  }

  /// Whether only the lanes of one warp meet, to store what may be the result of their own reduction.
  bool lanesMayAgree() const {
    if (pair_.level->kind != ScopeKind::Block || &a_ != &b_ || a_.mode != Mode::Write || !a_.stored ||
        symbolsSince(a_.stored, check_.region.age).empty())
      return false;
    bool exchanged = false;
    visit(a_.stored, [&](Term part) {
      return exchanged |= part.is(Role::Unknown), !exchanged && !part.is(Meaning::Load);
    });
    const Term warp = div(check_.region.launch->threadIndex[0], check_.terms.constant(32));
    return exchanged && check_.glance(race_.question.with(ne(warp, pair_.second(warp)))).impossible();
  }

  /// Why synchronisation that is not modelled may order the two; empty if there is none.
  std::string handMadeOrder() const {
    for (const Hazard& hazard : check_.region.hazards)
      if (hazard.kind == Hazard::Kind::LockHandedOver &&
          !check_.ask({{hazard.guard}, {hazard.given}}).impossible())
        return words("a lock at line {0} passes between threads, which may order the accesses to {1}",
                     hazard.site.location().line, both(pair_));
    for (const Gap& gap : check_.region.gaps)
      if (gap.site.node->op == ir::Op::Gap && gap.site.node->value == 1) return gap.reason;
    // A block that learns from a counter that it is the last may read what all the others wrote.
    const auto passesOn = [](const Access& access) {
      return !access.atomic && access.stored && access.stored.has(Synchronized) &&
             !access.offset.has(Instance | Synchronized);
    };
    if (pair_.level->kind == ScopeKind::Grid &&
        (a_.guard & b_.guard).has(Data | Approximate | Synchronized) &&
        llvm::any_of(check_.region.accesses, passesOn))
      return "synchronisation made by hand may order the accesses to " + both(pair_);
    const auto waited = [](const Access& access) {
      return access.afterWait || access.guard.has(Synchronized);
    };
    if (!isProtected(a_) && !isProtected(b_) && (waited(a_) || waited(b_)))
      return "synchronisation made by hand may order the accesses to " + both(pair_);
    return {};
  }

  /// Whether the counter that an index comes from may give one value twice, by its own steps.
  bool stalledCounter() const {
    return llvm::any_of(check_.region.accesses, [&](const Access& bump) {
      if (!bump.atomic || !bump.writes() || !bump.offset.constant() || !bump.previous || !bump.stored ||
          !mentions(a_.offset, bump.previous))
        return false;
      const Term step = unwrap(bump.stored, 32) - bump.previous;
      return !step.has(Approximate | Data | Input) &&
             symbolsSince(a_.offset - bump.previous * stride(a_.offset), check_.region.age).empty();
    });
  }

  /// Whether a guard compares a thread's id with a value that is not understood, which may pick out one
  /// thread.
  bool singlesOut(llvm::ArrayRef<Term> guards) const {
    bool found = false;
    visit(guards, [&](Term term) {
      if (term.is(Kind::Eq) || term.is(Kind::Ge)) {
        const TermList parts = leaves(term);
        found |= llvm::any_of(parts, [](Term leaf) { return leaf.is(Role::Instance); }) &&
                 llvm::any_of(parts, [&](Term leaf) {
                   return check_.varies(leaf) && isApproximation(leaf) && !leaf.is(Meaning::Owner);
                 });
      }
      return term.is(Kind::And) || term.is(Kind::Or);
    });
    return found;
  }

  /// A value that the code before the region works out in a way that was not followed, and that lets all
  /// instances in or none.
  Term doubtfulFlag() const {
    TermList flags = conjuncts(a_.guard & b_.guard);
    llvm::erase_if(flags, [&](Term test) { return check_.varies(test) || test.has(Floating); });
    const TermList deciding = decidingLeaves(flags, race_.values);
    const auto* const found = llvm::find_if(deciding, isApproximation);
    return found == deciding.end() ? Term() : *found;
  }

  /// Whether an instance also stores to the array outright, as one does that owns a part of it.
  bool isOwned(const Access& update) const {
    const Scope* loop = dividedLoop(pair_);
    return llvm::any_of(check_.region.accesses, [&](const Access& other) {
      return other.object == update.object && other.writes() && !updates(other) &&
             check_.varies(other.offset) && other.clocks.phase == update.clocks.phase &&
             (loop ? loop->contains(other.scope) : other.offset.has(Data) || other.guard.has(Data));
    });
  }

  /// Whether the data gives only the start of a run of elements, which a loop then walks.
  bool walksSegment(const Access& access) const {
    const Monomials parts = monomials(access.offset);
    return llvm::any_of(parts, [&](const Monomial& start) {
      return start.part.has(Data) && check_.varies(start.part) &&
             llvm::any_of(parts, [&](const Monomial& step) {
               return (step.part.is(Role::Counter) || step.part.is(Role::Instance)) &&
                      step.coefficient == start.coefficient && !mentions(start.part, step.part);
             });
    });
  }

  /// Whether the two start at a distance that is not known, as pieces of one pool or entries of one table do.
  bool liesApart() const {
    const bool fromTable =
        a_.object != b_.object && a_.object.is(Meaning::Load) && b_.object.is(Meaning::Load);
    return llvm::any_of(
        monomials(a_.offset - b_.offset + (fromTable ? a_.object[1] - b_.object[1] : a_.offset.of(0))),
        [&](const Monomial& one) { return !check_.varies(one.part) && one.part.has(Approximate); });
  }

  std::string throughData(bool accumulation) {
    race_.throughData = true;
    race_.severity = Severity::Warning;
    const auto indexedByData = [&](const Access& access) {
      return llvm::any_of(leaves({access.offset, access.object}),
                          [&](Term leaf) { return isData(check_, leaf) && leaf->sort == Sort::Integer; }) ||
             access.offset.has(Approximate);
    };
    const auto scatters = [&](const Access& access) { return updates(access) && indexedByData(access); };
    // A sweep in place that gathers through an index array, with nothing that would colour or level it.
    const bool gathers = !b_.writes() && !indexedByData(a_) &&
                         !llvm::any_of(leaves(a_.guard), [&](Term leaf) { return isData(check_, leaf); });
    if (gathers || ((scatters(a_) || scatters(b_) || (accumulation && a_.offset == b_.offset)) &&
                    !isOwned(a_) && !walksSegment(a_)))
      return {};
    return "whether " + both(pair_) + " meet depends on the data";
  }

  /// Whether a kernel's race needs neither an odd size, nor a block size that the host may have ruled out.
  bool holdsForAllLaunches(llvm::ArrayRef<Term> inputs) const {

    const Launch& launch = *check_.region.launch;
    const bool flat = !launch.site && launch.block[1].constant() && launch.block[2].constant();
    return (flat || hasConstantBlock(launch)) &&
           check_.glance(race_.question.with(valuesOf(check_, inputs, roundSizes))).possible();
  }

  std::string byInputs(llvm::ArrayRef<Term> deciding) {
    TermList inputs = check_.inputs(deciding);
    llvm::erase_if(inputs, [&](Term input) { return isLaunchSize(check_, input); });
    TermList vague = inputs;
    llvm::erase_if(vague, [](Term input) { return !isApproximation(input); });
    if (!holdsInGeneral(check_, race_.question, vague))
      return "whether " + both(pair_) + " meet depends on '" + check_.nameOf(vague.front()) +
             "', whose value is not understood";
    if (const auto& launch = check_.region.launch;
        launch && (!inputs.empty() || !hasConstantBlock(*launch)) && !holdsForAllLaunches(inputs))
      race_.severity = Severity::Warning;
    if (inputs.empty()) return {};
    if (vague.empty()) race_.proviso = provisoFor(check_, race_.whole, race_.happen, inputs);
    if (race_.proviso || !vague.empty() || !holdsInGeneral(check_, race_.question, inputs))
      race_.severity = Severity::Warning;
    race_.inputs = std::move(inputs);
    return {};
  }

  RegionCheck& check_;
  Race& race_;
  const Pair& pair_;
  const Access& a_;
  const Access& b_;
};

} // namespace

std::string both(const Pair& pair) {
  const std::string& first = pair.a.site.text();
  return first == pair.b.site.text() ? "'" + first + "'" : "'" + first + "' and '" + pair.b.site.text() + "'";
}

std::string judgeRace(RegionCheck& check, Race& race) { return Judge(check, race).doubt(); }

} // namespace parcheck::checks
