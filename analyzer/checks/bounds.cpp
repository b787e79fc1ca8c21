// Can a thread leave a buffer whose allocation is in view?
#include "checks/concurrency.h"
#include "checks/launch.h"
#include "checks/trials.h"
#include "checks/witness.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>

namespace parcheck::checks {

using namespace model;

namespace {

class BoundsCheck {
public:
  BoundsCheck(RegionCheck& check, const Access& access, const Object& object)
      : check_(check), launch_(*check.region.launch), access_(access), object_(object),
        past_(gt(access.offset + access.size, object.extent)),
        question_{{past_ | le(access.offset, -1), access.guard}, {access.given}} {
    for (const Term size : check.inputs(object.extent)) question_.conditions.push_back(ge(size, 1));
    if (!object.extent.constant()) question_.conditions.push_back(ge(object.extent, 1));
  }

  /// True if there is a finding.
  bool run() {
    solve::Solution solution = check_.ask(question_);
    if (solution.impossible() || fitsPowersOfTwo(check_, question_)) return false;
    if (!check_.varies(access_.offset) && object_.extent.constant() && access_.offset.has(Input | Data))
      return assumeInRange(), false;
    if (isSizedByCaller()) return assumeBufferCovers(check_, access_), false;
    const std::string text = "'" + access_.site.text() + "'";
    if (llvm::any_of(leaves(access_.offset),
                     [&](Term leaf) { return isData(check_, leaf) || leaf.has(Synchronized); }))
      return throughData();
    if (!solution.possible())
      return check_.unsolved(access_.site, "whether " + text + " stays in bounds"), false;
    TermList sizes = question_.conditions;
    if (launch_.site) llvm::append_range(sizes, launch_.askedGrid);
    const Term exact = exactWhen(check_, access_.offset) & exactGuard() & keepTheirValues(check_, sizes);
    question_.conditions.push_back(exact);
    if (!solution.values.holds(exact)) solution = check_.ask(question_);
    if (!solution.possible())
      return check_.undecided(access_.site,
                              "the index of " + text + " is not understood well enough to bound it"),
             false;

    const TermList sized = check_.inputs(
        {object_.extent, launch_.site && !object_.extent.constant() ? launch_.askedGrid[0] : object_.extent});
    TermList free = check_.inputs(question_.conditions);
    llvm::erase_if(free,
                   [&](Term input) { return llvm::is_contained(sized, input) && !isApproximation(input); });
    // What an array of fixed size can hold is a precondition of the kernel, and an unexplained value proves
    // nothing.
    llvm::erase_if(free, [&](Term input) {
      return (!object_.extent.constant() || (isGlobal(check_, access_) && !sizesGrid(input) &&
                                             (launch_.site || access_.offset.has(Instance)))) &&
             !isApproximation(input);
    });
    llvm::erase_if(free, [&](Term input) { return isGuardOnly(input); });
    // An array of fixed size fits the values that its program expects, whatever they are.
    for (const Term input :
         object_.extent.constant() && launch_.site ? check_.inputs(launch_.arguments) : TermList())
      if (input.is(Meaning::Load) && llvm::is_contained(check_.inputs(question_.conditions), input) &&
          !llvm::is_contained(free, input) && !isGuardOnly(input))
        free.push_back(input);

    if (!free.empty() && !holdsFor(free))
      return check_.undecided(access_.site, words("whether {0} stays in bounds depends on '{1}'", text,
                                                  check_.nameOf(free.front()))),
             false;
    const auto isUnexplained = [](Term asked) {
      return asked && !asked.constant() && asked.has(Approximate | Floating);
    };
    const bool followsGrid = isGlobal(check_, access_) || llvm::any_of(launch_.blockIndex, [&](Term id) {
                               return id && mentions(access_.offset, id);
                             });
    if (dependsOnShape(check_, question_) || isShapedByTable() ||
        (followsGrid && llvm::any_of(launch_.askedGrid, isUnexplained)))
      return check_.undecided(
                 access_.site,
                 "whether " + text +
                     " stays in bounds depends on the shape of the launch, which is not in view"),
             false;
    if (!failsForUsualSizes())
      return check_.undecided(access_.site,
                              "whether " + text +
                                  " stays in bounds depends on how sizes that are out of view relate"),
             false;
    report(solution.values, severityOf(check_, access_.guard, solution.values) == Severity::Error &&
                                    check_.inputs(question_.conditions).empty() &&
                                    hasConstantBlock(launch_) && !needsLargerGrid()
                                ? Severity::Error
                                : Severity::Warning);
    return true;
  }

private:
  /// Whether the buffer has a number of bytes, or the size of a container, from out of view, of which the
  /// code says nothing else.
  bool isSizedByCaller() const {
    TermList said{access_.offset, access_.guard, check_.region.context};
    if (launch_.site) llvm::append_range(said, launch_.askedGrid);
    return llvm::any_of(check_.inputs(object_.extent), [&](Term input) {
      const bool inBytes = access_.size->range.low > 1 && unwrap(object_.extent, 32) == input;
      return (inBytes || (input.is(Meaning::Load) && check_.terms.functionInfo(input).counts)) &&
             llvm::none_of(said, [&](Term term) { return mentions(term, input); });
    });
  }

  /// The parts of the guard that bound the index must be exact; the others only make a warning of it.
  Term exactGuard() const {
    const TermList varying = symbolsSince(access_.offset, check_.region.age);
    Term exact = check_.terms.truth(true);
    for (const Term condition : conjuncts(access_.guard)) {
      const TermList parts = leaves(condition);
      const bool bounds = llvm::any_of(parts, [&](Term leaf) { return llvm::is_contained(varying, leaf); });
      if (bounds && condition.is(Kind::Or)) {
        Term some = check_.terms.truth(false);
        for (const Term alternative : condition->args) some |= alternative & exactWhen(check_, alternative);
        exact &= some;
      } else if (bounds) {
        exact &= llvm::any_of(parts, [&](Term leaf) { return isData(check_, leaf); })
                     ? check_.terms.truth(false)
                     : exactWhen(check_, condition);
      }
    }
    return exact;
  }

  /// A value that only lets the access happen, and plays no part in where it goes.
  bool isGuardOnly(Term input) const {
    const TermList varying = symbolsSince(access_.offset, check_.region.age);
    const auto limits = [&](Term condition) {
      return mentions(condition, input) &&
             llvm::any_of(leaves(condition), [&](Term leaf) { return llvm::is_contained(varying, leaf); });
    };
    return !mentions(past_, input) && llvm::none_of(conjuncts(access_.guard), limits);
  }

  /// Whether the fault stays when the values are small, and when they are all alike.
  bool holdsFor(llvm::ArrayRef<Term> values) {
    if (llvm::any_of(values, isApproximation)) return false;
    bool fails = false;
    for (const Int value : {1, 32}) {
      const Term fixed = valuesOf(check_, values, {value});
      if (check_.ask(question_.with(fixed)).possible())
        fails = true;
      else if (!check_.ask(Question{{fixed, access_.guard}, {access_.given}}).impossible())
        return false;
    }
    return fails;
  }

  /// Whether the fault needs neither tiny sizes, nor sizes at odds with one that the kernel is never told.
  bool failsForUsualSizes() {
    const TermList extents = check_.inputs(object_.extent);
    if (extents.empty() || !launch_.site) return true;
    const TermList told = check_.inputs(launch_.arguments);
    const TermList ofBlock = check_.inputs(launch_.askedBlock);
    const TermList limiting = check_.inputs(
        {object_.extent, access_.guard, launch_.askedGrid[0], launch_.askedGrid[1], launch_.askedGrid[2]});
    TermList sizes = check_.inputs(question_.conditions);
    llvm::erase_if(sizes, [&](Term size) {
      return isLaunchSize(check_, size) || llvm::is_contained(ofBlock, size) || size->range.high < 4096 ||
             isGuardOnly(size);
    });
    // A guard with a length of its own is a mistake if the buffer's length was at hand.
    const bool related = !llvm::all_of(extents, [&](Term size) {
      return llvm::is_contained(told, size) || (size.is(Role::Input) && access_.guard.has(Input));
    });
    Term indices = check_.terms.truth(true);
    llvm::erase_if(sizes, [&](Term size) {
      const bool isIndex =
          !llvm::is_contained(limiting, size) && !check_.varies(cofactor(access_.offset, size));
      if (isIndex) indices &= ge(size, 0) & le(size, 1);
      return isIndex;
    });
    bool happens = false;
    for (const auto [first, step] : usualSizes) {
      const Term fixed = indices & valuesOf(check_, sizes, {first, related ? 0 : step});
      if (check_.glance(question_.with(fixed)).possible()) return true;
      happens |= check_.glance({{fixed, access_.guard}, {access_.given}}).possible();
    }
    return !happens;
  }

  /// An index that is read from memory is the data's affair, unless the code bounds it, and too loosely.
  bool throughData() {
    const Question near{{past_, access_.guard}, {access_.given}};
    const solve::Solution solution =
        object_.extent.constant() || !access_.offset.has(Input) ? check_.ask(near) : solve::Solution{};
    if (solution.possible() && !access_.offset.has(Approximate) &&
        check_.ask(near.with(gt(access_.offset, object_.extent + access_.size * 2))).impossible() &&
        !isNarrowedFromBytes()) {
      question_ = near;
      report(solution.values, Severity::Warning);
      return true;
    }
    return assumeInRange(), false;
  }

  /// Whether only a byte's range bounds the index, and other bytes lead far below zero: the data is then
  /// known to hold some of them alone, such as letters.
  bool isNarrowedFromBytes() {
    return llvm::any_of(leaves(access_.offset),
                        [](Term leaf) { return leaf.is(Meaning::Load) && leaf->range.high <= UINT8_MAX; }) &&
           check_.glance({{lt(access_.offset, access_.size * -2), access_.guard}, {access_.given}})
               .possible();
  }

  void assumeInRange() const {
    check_.assume(Convention::IndicesInRange,
                  "indices that come from memory or from the caller stay inside '" +
                      bufferName(check_, access_) + "'");
  }

  /// Whether the smallest grid keeps inside the buffer, and the program does not fix the grid.
  bool needsLargerGrid() {
    Term least = check_.terms.truth(true);
    for (const Term size : launch_.grid)
      if (!size.constant()) least &= eq(size, 1);
    return !least.isTrue() && check_.glance(question_.with(least)).impossible();
  }

  /// Whether the launch's sizes come from memory as they are, and so say nothing of a buffer of fixed size.
  bool isShapedByTable() const {
    return launch_.site && object_.extent.constant() && isGlobal(check_, access_) &&
           llvm::any_of(llvm::concat<const Term>(launch_.askedGrid, launch_.askedBlock), [&](Term size) {
             return size.is(Meaning::Load) && !llvm::is_contained(check_.inputs(launch_.arguments), size);
           });
  }

  /// Whether the grid grows with a value that the kernel is not told, such as a property of the device.
  bool sizesGrid(Term input) const {
    return launch_.site && llvm::is_contained(check_.inputs(launch_.askedGrid), input) &&
           !llvm::is_contained(check_.inputs(launch_.arguments), input);
  }

  /// How many threads at the end of a one-dimensional launch overrun, if it is just those.
  std::optional<Int> tailThreads() const {
    const auto ids = globalIds(launch_, access_.offset);
    const auto threads = (launch_.grid[0] * launch_.block[0]).constant();
    if (ids.size() != 1 || !threads || !object_.extent.constant() || !access_.guard.isTrue() ||
        ids[0].perThread != access_.size ||
        access_.offset != (launch_.blockIndex[0] * launch_.block[0] + launch_.threadIndex[0]) * access_.size)
      return std::nullopt;
    return *threads - *object_.extent.constant() / *access_.size.constant();
  }

  void report(const solve::Valuation& found, Severity severity) {
    const solve::Valuation values = check_.smallest(question_, idsAround(access_.scope), found);
    const InstanceView view(check_, values);
    const bool unguarded =
        isGlobal(check_, access_) && values.holds(past_) && llvm::any_of(llvm::seq(3), [&](int axis) {
          const Term id =
              launch_.blockIndex[axis].constant() ? launch_.threadIndex[axis] : launch_.blockIndex[axis];
          return !id.constant() && mentions(access_.offset, id) && !mentions(access_.guard, id);
        });
    const auto tail = tailThreads();
    Finding& finding =
        check_.report(unguarded ? "missing-bounds-check" : "out-of-bounds", severity, access_.site,
                      words("'{0}' is out of bounds{1}", access_.site.text(),
                            tail ? " for the last " + (*tail == 1 ? check_.dialect.thread
                                                                  : counted(*tail, check_.dialect.thread))
                                 : ""));
    finding.subject = bufferName(check_, access_);
    const Touch& touch = finding.witness.touches.emplace_back(view.touch(access_));
    const std::string with = recordInputs(check_, finding, question_, values);
    const Int unit = std::max<Int>(view(access_.size), 1);
    finding.witness.extent = narrow(view(object_.extent) / unit);
    finding.related.push_back(
        {(launch_.site ? launch_.site : access_.site).location(),
         words("{0}launched with {1}; {2} {3} {4}", with, shapeOf(check_, *finding.witness.launch),
               touch.instance, verbFor(access_), view.element(access_))});
    const std::string holds = view(object_.extent) % unit == 0 ? counted(*finding.witness.extent, "element")
                                                               : counted(view(object_.extent), "byte");
    finding.related.push_back({object_.site ? object_.site.location() : object_.declared,
                               words("'{0}' holds {1}", finding.subject, holds)});
    if (isGlobal(check_, access_)) suggestGuard(check_, finding, access_, question_);
    noteCalls(check_, finding, access_.scope);
  }

  RegionCheck& check_;
  const Launch& launch_;
  const Access& access_;
  const Object& object_;
  Term past_;
  Question question_;
};

/// A SYCL accessor may cover less than its buffer, and knows the size of a buffer that is out of view. That
/// size counts only where the launch was made from it.
bool checkAccessorRange(RegionCheck& check, const Access& access, const Object* buffer) {
  const auto accessors =
      llvm::to_vector(llvm::make_filter_range(check.region.mappings, [&](const Mapping& accessor) {
        return targets(accessor.address).front().object == access.object;
      }));
  if (accessors.size() != 1 || (buffer && buffer->extent == accessors[0].bytes)) return false;
  const TermList sizes = check.inputs(check.region.launch->global);
  const TermList lengths = check.inputs(accessors[0].bytes);
  if (!llvm::all_of(lengths, [&](Term length) { return llvm::is_contained(sizes, length); })) return false;
  Access shifted = access;
  shifted.offset = access.offset - targets(accessors[0].address).front().offset;
  return BoundsCheck(check, shifted, {.extent = accessors[0].bytes, .site = accessors[0].clause}).run();
}

} // namespace

void checkBounds(RegionCheck& check) {
  if (!check.wants("missing-bounds-check") && !check.wants("out-of-bounds")) return;
  // Accesses under one guard, or to one buffer, fail for one reason.
  llvm::DenseSet<Term> explained;
  for (const Access* access : distinctAccesses(check.region)) {
    const Object* object = check.run.find(access->object);
    const Term reason = isGlobal(check, *access) ? access->guard : access->object;
    if (explained.contains(reason) || explained.contains(access->object)) continue;
    if (checkAccessorRange(check, *access, object) ||
        (object && object->extent && BoundsCheck(check, *access, *object).run()))
      explained.insert_range(std::array{reason, access->object});
    // The threads past the end of the data are one mistake, however many buffers they leave.
    if (check.hasFinding("missing-bounds-check") && !check.region.launch->grid[0].constant()) return;
  }
}

} // namespace parcheck::checks
