#include "checks/race_report.h"

#include "checks/witness.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace parcheck::checks {

using namespace model;
using ir::Operator;

namespace {

class RaceReport {
public:
  RaceReport(RegionCheck& check, const Race& race)
      : check_(check), race_(race), pair_(race.pair),
        dialect_(check.region.launch || pair_.level->implied ? check.dialect
                                                             : dialectOf(pair_.level->site.text())),
        a_(pair_.a), b_(pair_.b), first_(check, race.values), second_(check, race.values, &pair_.second),
        loop_(dividedLoop(pair_)), name_(bufferName(check, a_)), object_(check.run.find(a_.object)) {
    directive_ = pair_.level;
    for (const Scope* scope = loop_; scope && scope->kind == ScopeKind::Loop; scope = scope->parent)
      directive_ = scope->parent;
    for (const Access& access : check.region.accesses)
      if (access.object == a_.object && directive_->contains(access.scope) &&
          (access.offset - a_.offset).constant().value_or(0) == 0)
        uses_.push_back(&access);
  }

  bool write() {
    if (check_.region.launch) return kernelRace(), false;
    if (b_.implicit && b_.site.text().empty()) return danglingTask(), false;
    if (lacksWorksharing()) return missingWorksharing(), true;
    const bool guarded =
        llvm::any_of(uses_, [](const Access* access) { return access->atomic || !access->locks.empty(); });
    if (guarded) return mismatchedProtection(), false;
    if (!pair_.amongTasks && !race_.sameValue && sameForAll()) {
      if (const auto op = commonCombiner(uses_); op && !isObserved()) return missingReduction(*op), false;
      if (uses_.front()->mode == Mode::Write && (loop_ || uses_.size() > 1)) return sharedVariable(), false;
    }
    loop_ && !race_.sameValue && !race_.throughData ? dependence() : dataRace("");
    return false;
  }

private:
  Finding& start(std::string_view rule, std::string message) {
    Finding& finding = check_.report(rule, race_.severity, a_.site, std::move(message));
    finding.rule = dialect_.rule(rule);
    finding.subject = name_;
    finding.witness.touches = {first_.touch(a_), second_.touch(b_)};
    const std::string with = recordInputs(check_, finding, race_.shown, race_.values);
    if (std::optional<LaunchShape>& shape = finding.witness.launch)
      for (int axis = 0; axis < 3; ++axis) {
        shape->grid[axis] =
            std::max(shape->grid[axis], narrow(second_(check_.region.launch->blockIndex[axis]) + 1));
        shape->block[axis] =
            std::max(shape->block[axis], narrow(second_(check_.region.launch->threadIndex[axis]) + 1));
      }
    const std::string& one = finding.witness.touches[0].instance;
    const std::string& other = finding.witness.touches[1].instance;
    finding.related.push_back(
        {b_.site.location(), words("{0}{1} {2} {3}{4} and {5} {6} it", with, one, verbFor(a_),
                                   first_.element(a_), race_.throughData ? ", if the data leads there," : "",
                                   one != other       ? other
                                   : pair_.amongTasks ? "a later one"
                                                      : "another",
                                   verbFor(b_))});
    if (race_.proviso) {
      finding.safeWhen = race_.proviso->safeWhen;
      finding.related.push_back({directive_->site.location(), words("the {0} is safe when {1}",
                                                                    loop_                  ? "loop"
                                                                    : check_.region.launch ? "kernel"
                                                                                           : "region",
                                                                    finding.safeWhen)});
    }
    return finding;
  }

  void end(Finding& finding) {
    // Outside a gang loop every gang makes the same store, most often of the same value.
    const auto scopes = scopesBetween(a_.scope, pair_.level);
    if (pair_.level->kind == ScopeKind::League && a_.mode == Mode::Write && !a_.combiner &&
        finding.severity == Severity::Error &&
        llvm::none_of(scopes, [](const Scope* scope) { return scope->divided; }))
      excuseIfAccelerated(finding);
    noteCalls(check_, finding, a_.scope);
    noteCalls(check_, finding, b_.scope);
  }

  void advise(Finding& finding, Site where, const std::string& advice) const {
    finding.related.push_back({where.location(), "fix: " + advice});
  }

  /// Whether the subscript gives the two instances rows of their own, which then overlap. The mistake is in
  /// the strides, and an atomic update would only hide it.
  bool stridesOverlap() const {
    TermList ids = pair_.level->ids;
    if (loop_) ids = {loop_->ids.front()};
    return a_.offset == b_.offset && llvm::any_of(ids, [&](Term id) {
             if (id.constant() || first_(id) == second_(id)) return false;
             const Term step = cofactor(unwrap(a_.offset, 64), id);
             return !step.isFalse() && step != a_.size;
           });
  }

  void suggestAtomic(Finding& finding, const Access& access) const {
    if (access.writes() && !access.atomic && (access.mode == Mode::Update || access.combiner) &&
        !stridesOverlap())
      finding.remedies.push_back({Remedy::Kind::Atomic, access.site.location()});
  }

  /// Whether every instance works on the same elements, and all come to them alike.
  bool sameForAll() const {
    TermList ids = pair_.level->ids;
    for (const Scope* scope = loop_; scope && scope->divided; scope = scope->parent)
      ids.push_back(scope->ids.front());
    const auto placed = [&](const Access* access) {
      return llvm::any_of(ids, [&](Term id) {
        return !id.constant() && (mentions(access->offset, id) || mentions(access->object, id));
      });
    };
    return !placed(&a_) && !placed(&b_) && !race_.throughData &&
           (loop_ || (!a_.guard.has(Instance) && !b_.guard.has(Instance)));
  }

  /// Whether a running value is used for anything but the next one.
  bool isObserved() const {
    TermList running;
    for (const Access* use : uses_)
      if (use->previous && use->writes()) llvm::append_range(running, leaves(use->previous));
    llvm::erase_if(running, [&](Term leaf) { return !isApproximation(leaf) || !check_.varies(leaf); });
    return llvm::any_of(check_.region.accesses, [&](const Access& other) {
      return other.object != a_.object && directive_->contains(other.scope) &&
             llvm::any_of(running, [&](Term leaf) {
               return mentions(other.offset, leaf) ||
                      (other.stored && other.writes() && mentions(other.stored, leaf));
             });
    });
  }

  /// The name under which a clause of the directive could list the location; empty if it has none there.
  std::string clauseItem() const {
    const bool inCallee = llvm::any_of(scopesBetween(a_.scope, directive_),
                                       [](const Scope* scope) { return scope->kind == ScopeKind::Call; });
    if (object_ && object_->space == ir::Space::Stack &&
        (object_->array || a_.size == object_->extent || inCallee))
      return object_->name;
    const bool simple =
        llvm::all_of(name_, [](char letter) { return llvm::isAlnum(letter) || letter == '_'; });
    return !inCallee && simple &&
                   (name_ == a_.site.text() || (object_ && object_->space == ir::Space::Static))
               ? name_
               : "";
  }

  void missingReduction(Operator op) {
    Finding& finding =
        start("missing-reduction", words("'{0}' is accumulated by several threads at once", name_));
    if (const std::string item = clauseItem(); !item.empty())
      suggestClause(finding, directive_->site, item, words("reduction({0}:{1})", spelling(op), item));
    else
      advise(finding, a_.site,
             "make the update atomic, or accumulate in a local variable with a reduction clause");
    suggestAtomic(finding, a_);
    if (isScalar()) excuseIfAccelerated(finding);
    end(finding);
  }

  bool isScalar() const { return object_ && !object_->array && a_.size == object_->extent; }

  /// For what OpenACC forbids, and its compilers often get right all the same.
  void excuseIfAccelerated(Finding& finding) const {
    if (!dialect_.isOpenAcc()) return;
    finding.severity = Severity::Warning;
    finding.related.push_back(
        {finding.location, "some compilers make this work, but OpenACC does not require it"});
  }

  void sharedVariable() {
    Finding& finding =
        start("shared-variable", words("'{0}' is shared, but each {1} writes its own value to it", name_,
                                       loop_ ? "iteration" : "thread"));
    // A library's call that changes an object, as `insert` does, builds on what the object holds.
    const bool opaque = a_.site.node->op == ir::Op::Touch && !(object_ && object_->array);
    const std::string item = opaque ? "" : clauseItem();
    if (const std::string clause =
            item.empty() ? "" : privateClause(check_, {uses_, directive_, loop_}, a_, item);
        !clause.empty())
      suggestClause(finding, directive_->site, item, clause);
    else if (!item.empty())
      finding.related.push_back(
          {a_.site.location(), "an iteration may not set all of it, so no clause keeps the serial result"});
    else if (object_ && object_->space == ir::Space::Static)
      advise(finding, a_.site, words("make '{0}' thread_local or threadprivate", object_->name));
    else
      advise(finding, a_.site, "give each thread memory of its own");
    if (dialect_.isOpenAcc() && isScalar()) {
      excuseIfAccelerated(finding);
      finding.subject = "scalars"; // Relying on the compiler is one choice, however many variables it covers.
    }
    end(finding);
  }

  void dependence() {
    // Collapsed loops count in lexicographic order, so the outermost that differs decides.
    Int distance = 0;
    for (const Scope* scope = loop_; scope->divided; scope = scope->parent)
      if (const Int trips = second_(scope->ids.front()) - first_(scope->ids.front()); trips != 0)
        distance = trips;
    if (distance == 0) return dataRace("");
    const bool flow = distance > 0 ? b_.reads() : a_.reads();
    const char* kind = flow ? "a flow" : b_.writes() ? "an output" : "an anti";
    const std::string when = !race_.proviso                      ? ""
                             : race_.proviso->unsafeWhen.empty() ? "unless " + race_.proviso->safeWhen
                                                                 : "when " + race_.proviso->unsafeWhen;
    const char* loop = pair_.level->kind == ScopeKind::Lanes ? "simd" : "parallel";
    Finding& finding =
        race_.proviso ? start("stride-hazard", words("iterations of this {0} loop conflict {1}", loop, when))
                      : start("loop-carried-dependence",
                              words("iterations of this {0} loop depend on each other through '{1}': {2} "
                                    "dependence at distance {3}",
                                    loop, name_, kind, toString(std::max(distance, -distance))));
    if (pair_.level->kind == ScopeKind::Lanes && pair_.level->size && distance != 1 && distance != -1)
      suggestClause(finding, directive_->site, "",
                    words("safelen({0})", toString(std::max(distance, -distance))));
    if (a_.offset == b_.offset && a_.combiner && !a_.offset.constant() && !isObserved())
      suggestAtomic(finding, a_);
    end(finding);
  }

  bool lacksWorksharing() const {
    const ScopeKind redundant = dialect_.isOpenAcc() ? ScopeKind::League : ScopeKind::Team;
    if (pair_.amongTasks || pair_.level->kind != redundant || (a_.offset - b_.offset).has(Instance) ||
        a_.offset.has(Instance) || a_.guard.has(Instance))
      return false;
    const auto scopes = scopesBetween(a_.scope, pair_.level);
    const Scope* outermost = scopes.empty() ? nullptr : scopes.back();
    return outermost && outermost->kind == ScopeKind::Loop && check_.region.rendezvous.empty() &&
           outermost->ids.front().is(Kind::Symbol) &&
           llvm::all_of(scopes, [](const Scope* scope) { return scope->kind <= ScopeKind::Loop; }) &&
           mentions(a_.offset + a_.object, outermost->ids.front());
  }

  void missingWorksharing() {
    Finding& finding = start("missing-worksharing",
                             words("every {0} runs all iterations of this loop, and they all write '{1}'",
                                   dialect_.isOpenAcc() ? "gang" : "thread", name_));
    suggestWorksharing(check_, finding, *pair_.level, *scopesBetween(a_.scope, pair_.level).back());
    excuseIfAccelerated(finding);
    end(finding);
  }

  void mismatchedProtection() {
    const auto how = [](const Access& access) {
      return access.atomic ? "atomic" : !access.locks.empty() ? "under a lock" : "unprotected";
    };
    const bool bothLocked = !a_.locks.empty() && !b_.locks.empty();
    dataRace(bothLocked && pair_.level->kind == ScopeKind::League
                 ? ": locks and critical sections do not exclude other teams"
             : bothLocked         ? ": the two accesses do not hold the same lock"
             : how(a_) != how(b_) ? words(": one access is {0} and the other is {1}", how(a_), how(b_))
                                  : "");
  }

  void danglingTask() {
    Finding& finding = check_.report("data-race", race_.severity, a_.site,
                                     words("a task may use '{0}' after its function has returned", name_));
    finding.subject = name_;
    finding.witness.touches = {first_.touch(a_)};
    advise(finding, b_.site,
           "wait with '#pragma omp taskwait' before the function ends, or make the variable firstprivate");
  }

  void dataRace(const std::string& why) {
    Finding& finding =
        start("data-race",
              race_.sameValue ? words("several threads store the same value to '{0}' at once; the standard "
                                      "calls that a race, though it is often harmless",
                                      name_)
              : name_.starts_with("the hidden") ? words("several threads use {0} at once", name_)
              : race_.throughData
                  ? words("data race on '{0}' wherever two instances compute the same index{1}", name_, why)
                  : words("data race on '{0}'{1}", name_, why));
    if (pair_.amongTasks) {
      advise(finding, b_.site, "order the two with 'depend' clauses or '#pragma omp taskwait'");
      finding.remedies.push_back(
          {Remedy::Kind::Barrier, a_.site.location(), b_.site.location(), "", "#pragma omp taskwait"});
    } else if (a_.offset == b_.offset || race_.throughData || a_.atomic || b_.atomic) {
      suggestAtomic(finding, a_);
      if (a_.atomic) suggestAtomic(finding, b_);
    }
    if (!pair_.amongTasks && !loop_ && pair_.level->kind == ScopeKind::Team && &a_ != &b_ &&
        a_.guard != b_.guard && why.empty())
      suggestBarrier(finding, "#pragma omp barrier");
    if (dialect_.isOpenAcc() && pair_.level->kind == ScopeKind::League && &a_ != &b_ && why.empty() &&
        !race_.sameValue && !race_.throughData) {
      advise(finding, b_.site,
             "gangs never wait for each other; end the compute construct between the two accesses");
      // Most compilers give iterations of one number to one gang.
      const auto iteration = [](const Touch& touch) {
        return llvm::StringRef(touch.instance).split(" = ").second.split(',').first;
      };
      const std::vector<Touch>& touches = finding.witness.touches;
      if (!iteration(touches[0]).empty() && iteration(touches[0]) == iteration(touches[1]))
        excuseIfAccelerated(finding);
    }
    end(finding);
  }

  void suggestBarrier(Finding& finding, const char* text) const {
    finding.remedies.push_back({Remedy::Kind::Barrier, a_.site.location(), b_.site.location(), "", text});
    advise(finding, b_.site, words("put '{0}' between the two accesses", text));
  }

  void kernelRace() {
    const bool acrossBlocks = pair_.level->kind == ScopeKind::Grid;
    const bool separated = acrossBlocks && a_.clocks.phase != b_.clocks.phase;
    const bool shared = object_ && object_->space == ir::Space::Shared;
    const bool grouped = check_.region.launch->grouped || !dialect_.isSycl();
    Finding& finding =
        start("data-race", words("data race on '{0}' in {1} memory, between {2}", name_,
                                 shared ? dialect_.groupMemory : "global",
                                 acrossBlocks ? words("{0}s", grouped ? dialect_.group : dialect_.thread)
                                              : words("{0}s of one {1}", dialect_.thread, dialect_.group)));
    const bool accumulates = a_.offset == b_.offset && (a_.mode == Mode::Update || a_.combiner);
    if (a_.atomic && b_.atomic) {
      finding.severity = Severity::Warning;
      advise(finding, (a_.inBlockOnly ? a_ : b_).site,
             words("this is atomic only within one {0}; give it the scope of the device", dialect_.group));
    } else if (separated) {
      advise(finding, b_.site,
             words("a barrier orders only the {0}s of one {1}; split the kernel in two here", dialect_.thread,
                   dialect_.group));
    } else if (stridesOverlap()) {
      advise(finding, a_.site,
             words("check the strides: they lead two {0}s to one element", dialect_.thread));
    } else if (accumulates || a_.atomic || b_.atomic) {
      suggestAtomic(finding, a_.atomic ? b_ : a_);
      advise(finding, (a_.atomic ? b_ : a_).site, words("use {0}", dialect_.atomic));
    } else if (!acrossBlocks && &a_ != &b_ && dialect_.isSycl()) {
      const std::vector<ir::Variable>& slots = check_.region.routine->function->slots;
      suggestBarrier(finding, words("sycl::group_barrier({0}.get_group());",
                                    slots[1].name.empty() ? "item" : slots[1].name)
                                  .c_str());
    } else if (!acrossBlocks && &a_ != &b_) {
      suggestBarrier(finding, "__syncthreads();");
      finding.remedies.push_back(
          {Remedy::Kind::Barrier, a_.site.location(), b_.site.location(), "", "__syncwarp();"});
    }
    end(finding);
  }

  RegionCheck& check_;
  const Race& race_;
  const Pair& pair_;
  const Dialect& dialect_; ///< Of the construct at fault, which may lie in one of another dialect.
  const Access& a_;
  const Access& b_;
  InstanceView first_;
  InstanceView second_;
  const Scope* loop_;
  const Scope* directive_ = nullptr;
  std::string name_;
  const Object* object_;
  std::vector<const Access*> uses_; ///< Of the location, under the directive.
};

} // namespace

bool reportRace(RegionCheck& check, const Race& race) { return RaceReport(check, race).write(); }

} // namespace parcheck::checks
