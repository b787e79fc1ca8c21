// Can two instances touch one location at once? This is the one race check, for every dialect.
#include "checks/race_report.h"
#include "checks/witness.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>

#include <set>

namespace parcheck::checks {

using namespace model;

namespace {

constexpr std::size_t maxPairs = 2'000'000;
constexpr int maxUndecidedPerObject = 12;

bool isProtected(const Access& access) { return access.atomic || !access.locks.empty(); }

/// Accesses that differ in nothing that bears on a race.
auto signature(const Access& access) {
  const auto id = [](Term term) { return term ? term->id : 0; };
  std::vector<std::uintptr_t> key{
      id(access.object),         id(access.offset),
      id(access.size),           id(access.guard),
      id(access.clocks.phase),   id(access.clocks.warpPhase),
      id(access.clocks.spawned), id(access.clocks.waits),
      access.writes(),           access.atomic,
      access.inBlockOnly,        access.vague,
      access.afterWait,          access.sinks,
      access.afterSource,        access.stored && access.stored->newest == 0 ? id(access.stored) : 0};
  for (const HeldLock& lock : access.locks) key.insert(key.end(), {id(lock.address), id(lock.held)});
  const Scope* scope = access.scope;
  while (scope->kind <= ScopeKind::Loop && scope->parent) scope = scope->parent;
  key.push_back(reinterpret_cast<std::uintptr_t>(scope));
  // In vector code the order in the text matters too.
  if (scope->kind == ScopeKind::Lanes) key.push_back(reinterpret_cast<std::uintptr_t>(&access));
  return key;
}

class RaceCheck {
public:
  explicit RaceCheck(RegionCheck& check) : check_(check) {
    for (const Hazard& hazard : check.region.hazards)
      if (hazard.kind == Hazard::Kind::LockHandedOver && !handOver_ &&
          !check.ask({{hazard.guard}, {hazard.given}}).impossible())
        handOver_ = hazard.site;
  }

  void run() {
    llvm::MapVector<Term, std::vector<const Access*>> families;
    std::set<std::vector<std::uintptr_t>> seen;
    for (const Access& access : check_.region.accesses) {
      if (isUntracked(check_, access)) {
        if (!check_.ask({{access.guard}}).impossible())
          check_.undecided(access.site, "where '" + access.site.text() + "' points is not known");
      } else if (seen.insert(signature(access)).second) {
        families[familyOf(access.object)].push_back(&access);
      }
    }
    for (const auto& [root, accesses] : families) examine(accesses);
    assumeDistinct(families);
  }

private:
  /// Equal for objects that may be the same: pointers that are loaded along the same fields.
  Term familyOf(Term object) const {
    if (!object.is(Meaning::Load)) return object;
    const Int step = stride(object[1]);
    const Term holder = familyOf(object[0]);
    // A fixed element may be any element of an array, so only a variable's own fields are told apart.
    const Object* variable = check_.run.find(holder);
    const bool field = step == 0 && variable && !variable->array && !indexed(holder);
    return check_.terms.apply(check_.terms.function({.name = "family"}),
                              {holder, field ? object[1] : object.of(-1)});
  }

  bool indexed(Term holder) const {
    const auto [entry, isNew] = indexed_.try_emplace(holder, false);
    if (isNew)
      entry->second = llvm::any_of(check_.region.accesses, [&](const Access& access) {
        return access.object == holder && !access.offset.constant();
      });
    return entry->second;
  }

  void examine(llvm::ArrayRef<const Access*> accesses) {
    llvm::DenseSet<Term> settled;
    undecided_ = 0;
    // A write against another access explains more than a write against itself.
    for (const bool self : {false, true})
      for (const Access* a : accesses) {
        if (!a->writes()) continue;
        for (const Access* b : self ? llvm::ArrayRef(a) : accesses) {
          if ((!self && b->writes() && b <= a) ||
              (a->atomic && b->atomic && !a->inBlockOnly && !b->inBlockOnly) || settled.contains(placeOf(*a)))
            continue;
          if (++pairs_ > maxPairs)
            return check_.undecided(a->site, "the region has more pairs of accesses than the limit");
          if (undecided_ < maxUndecidedPerObject && examine(*a, *b)) settled.insert(placeOf(*a));
        }
      }
  }

  /// One finding is enough for an array, and for all the fields of a variable.
  static Term placeOf(const Access& access) { return access.object; }

  bool examine(const Access& a, const Access& b) {
    const Int step = gcd(stride(a.offset), stride(b.offset));
    const Int distance = constantPart(a.offset) - constantPart(b.offset);
    const Int sizeA = a.size->range.high;
    const Int sizeB = b.size->range.high;
    if (step == 0 ? distance >= sizeB || -distance >= sizeA
                  : floorMod(distance, step) >= sizeB && floorMod(-distance, step) >= sizeA)
      return false;
    for (const auto [level, amongTasks] : levelsOf(check_, a, b)) {
      if (explained_.contains(level) || (a.atomic && b.atomic && level->kind != ScopeKind::Grid)) continue;
      // Among tasks the creator is the same, so its own id is not renamed.
      const std::uint32_t age =
          amongTasks && !level->ids.empty() ? std::max(level->age, level->ids.back()->newest) : level->age;
      if (examine(Pair{a, b, level, amongTasks, check_.second(age)})) return true;
      if (amongTasks && &a != &b && examine(Pair{b, a, level, true, check_.second(age)})) return true;
    }
    return false;
  }

  bool examine(const Pair& pair) {
    const Term same = sameObject(check_, pair, pair.a.object, pair.b.object);
    const Term meet = same.isFalse() ? same : overlap(pair);
    const Term together = meet.isFalse() ? meet : concurrent(check_, pair);
    if (together.isFalse()) return false;
    const Question happen{{together, pair.a.guard, pair.second(pair.b.guard)},
                          {pair.a.given, pair.second(pair.b.given)}};
    Race race{pair,
              happen.with(distinctTickets(check_, pair)).with(~excluded(check_, pair)).with(same).with(meet)};
    solve::Solution solution = check_.ask(race.question);
    if (solution.impossible()) return false;

    if (const std::vector<Premise> premises = conventionsFor(check_, pair); !premises.empty()) {
      Question conventional = race.question;
      for (const Premise& premise : premises) conventional = conventional.with(premise.holds);
      const solve::Solution under = check_.ask(conventional);
      if (under.impossible()) {
        for (const Premise& premise : premises) check_.assume(premise.convention, premise.detail);
        return false;
      }
      race.question = conventional;
      solution = under;
    }
    race.sameValue = pair.a.mode == Mode::Write && pair.b.mode == Mode::Write && pair.a.stored &&
                     pair.b.stored && pair.a.stored == pair.second(pair.b.stored);
    if (race.sameValue && check_.region.launch) {
      check_.assume(Convention::SameValueStores,
                    "threads that store one and the same value to '" + pair.a.site.text() + "' do not race");
      return false;
    }
    if (solution.possible()) race.values = solution.values;
    const std::string doubt = solution.possible() ? judge(race, happen, meet & same) : "";
    if (!solution.possible()) check_.unsolved(pair.a.site, "whether two instances meet in " + both(pair));
    if (!doubt.empty()) check_.undecided(pair.a.site, doubt);
    if (!solution.possible() || !doubt.empty()) return ++undecided_, false;
    if (reportRace(check_, race)) explained_.insert(pair.level);
    return true;
  }

  static std::string both(const Pair& pair) {
    const std::string& first = pair.a.site.text();
    return first == pair.b.site.text() ? "'" + first + "'"
                                       : "'" + first + "' and '" + pair.b.site.text() + "'";
  }

  /// Why synchronisation that is not modelled may order the two; empty if there is none.
  std::string handMadeOrder(const Pair& pair) const {
    if (handOver_)
      return words("a lock at line {0} passes between threads, which may order the accesses to {1}",
                   handOver_.location().line, both(pair));
    const auto waited = [](const Access& access) {
      return access.afterWait || access.guard.has(Synchronized);
    };
    if (!isProtected(pair.a) && !isProtected(pair.b) && (waited(pair.a) || waited(pair.b)))
      return "synchronisation made by hand may order the accesses to " + both(pair);
    return {};
  }

  /// Decides whether a conflict in the model is one in the code. Gives the reason to doubt it, or nothing.
  std::string judge(Race& race, const Question& happen, Term meet) {
    const Pair& pair = race.pair;
    if (std::string order = handMadeOrder(pair); !order.empty()) return order;
    if (pair.a.vague || pair.b.vague)
      return "how much of " + both(pair) + " the library touches is not known";

    const auto accumulates = [&](const Access& access) {
      return access.writes() && (access.mode == Mode::Update || access.combiner) &&
             !access.offset.has(Instance | Synchronized);
    };
    const bool accumulation = accumulates(pair.a) || accumulates(pair.b);
    // A value from a counter that other instances move too can be anything, unless it is a ticket.
    const bool counted = pair.a.offset.has(Synchronized) && meet.has(Synchronized) && stalledCounter(pair);
    if (const Term exact = counted ? check_.terms.truth(true) : exactWhen(check_, meet, accumulation);
        !race.values.holds(exact)) {
      const solve::Solution solution = check_.ask(race.question.with(exact));
      if (!solution.possible()) return "the index of " + both(pair) + " is not understood well enough";
      race.question = race.question.with(exact);
      race.values = solution.values;
    } else {
      race.question = race.question.with(exact);
    }
    TermList ids = idsAround(pair.a.scope);
    ids.append(pair.second(idsAround(pair.b.scope)));
    race.values = check_.smallest(race.question, ids, race.values);
    if (mayBeChained(check_, pair, race.values))
      return "a chain of dependences may order the accesses to " + both(pair);

    const TermList guards{pair.a.guard, pair.second(pair.b.guard)};
    if (singlesOut(guards)) return "which threads reach " + both(pair) + " is not understood well enough";
    race.severity =
        race.sameValue || counted ? Severity::Warning : severityOf(check_, happen.conditions, race.values);
    const TermList deciding = decidingLeaves(meet, race.values);
    if (llvm::any_of(deciding,
                     [&](Term leaf) {
                       return check_.varies(leaf) && (isData(check_, leaf) || isApproximation(leaf));
                     }) &&
        !counted)
      return judgeThroughData(race, accumulation);
    if (pair.level->implied && !pair.amongTasks && !check_.varies(pair.a.offset + pair.b.offset) &&
        isOutOfView(pair.a.object))
      return "whether the threads of the caller's team share " + both(pair) + " is not known";
    return judgeInputs(race, happen, deciding);
  }

  /// Whether the counter that an index comes from may give one value twice, by its own steps.
  bool stalledCounter(const Pair& pair) const {
    return llvm::any_of(check_.region.accesses, [&](const Access& bump) {
      if (!bump.atomic || !bump.writes() || !bump.offset.constant() || !bump.previous || !bump.stored ||
          !mentions(pair.a.offset, bump.previous))
        return false;
      const Term step = unwrap(bump.stored, 32) - bump.previous;
      return !step.has(Approximate | Data | Input) &&
             symbolsSince(pair.a.offset - bump.previous * stride(pair.a.offset), check_.region.age).empty();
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

  std::string judgeThroughData(Race& race, bool accumulation) const {
    const Pair& pair = race.pair;
    race.throughData = true;
    race.severity = Severity::Warning;
    const auto indexedByData = [&](const Access& access) {
      return llvm::any_of(leaves({access.offset, access.object}),
                          [&](Term leaf) { return isData(check_, leaf) && leaf->sort == Sort::Integer; }) ||
             access.offset.has(Approximate);
    };
    const auto scatters = [&](const Access& access) {
      return access.writes() && indexedByData(access) && (access.mode == Mode::Update || access.combiner);
    };
    // A sweep in place that gathers through an index array, with nothing that would colour or level it.
    const bool gathers = !pair.b.writes() && !indexedByData(pair.a) &&
                         !llvm::any_of(leaves(pair.a.guard), [&](Term leaf) { return isData(check_, leaf); });
    if (scatters(pair.a) || scatters(pair.b) || gathers || (accumulation && pair.a.offset == pair.b.offset))
      return {};
    return "whether " + both(pair) + " meet depends on the data";
  }

  std::string judgeInputs(Race& race, const Question& happen, llvm::ArrayRef<Term> deciding) {
    TermList inputs = check_.inputs(deciding);
    if (const auto& launch = check_.region.launch)
      llvm::erase_if(inputs, [&](Term input) {
        return llvm::is_contained(launch->grid, input) || llvm::is_contained(launch->block, input);
      });
    TermList vague = inputs;
    llvm::erase_if(vague, [](Term input) { return !isApproximation(input); });
    if (!holdsInGeneral(check_, race.question, vague))
      return "whether " + both(race.pair) + " meet depends on '" + check_.nameOf(vague.front()) +
             "', whose value is not understood";
    if (inputs.empty()) return {};
    race.proviso = vague.empty() ? provisoFor(check_, race.question, happen, inputs) : std::nullopt;
    if (race.proviso || !vague.empty() || !holdsInGeneral(check_, race.question, inputs))
      race.severity = Severity::Warning;
    return {};
  }

  bool isOutOfView(Term object) const {
    if (object.is(Meaning::Load)) return !check_.terms.functionInfo(object).owned || isOutOfView(object[0]);
    const Object* known = check_.run.find(object);
    return known ? known->space == ir::Space::Unknown : !object.is(Meaning::Pure);
  }

  void assumeDistinct(const llvm::MapVector<Term, std::vector<const Access*>>& families) {
    std::vector<const Access*> shared;
    for (const auto& [family, accesses] : families)
      for (const Access* access : accesses) {
        const Object* owner = check_.run.owner(access->object);
        // No pointer from outside can lead to a variable or allocation that the code in view made.
        if (owner && owner->scope && owner->space != ir::Space::ThreadLocal) continue;
        if (access->writes() && access->object.is(Meaning::Load) && check_.varies(access->object) &&
            !check_.terms.functionInfo(access->object).owned)
          check_.assume(Convention::DistinctRows,
                        "the pointers in '" + bufferName(check_, *access) + "' lead to separate rows");
        shared.push_back(access);
      }
    for (const Access* written : shared)
      if (written->writes() && llvm::any_of(shared, [&](const Access* other) {
            return other->object != written->object &&
                   (isOutOfView(written->object) || isOutOfView(other->object));
          }))
        check_.assume(Convention::DistinctPointers,
                      "'" + bufferName(check_, *written) +
                          "' overlaps nothing that is reached through another pointer");
  }

  RegionCheck& check_;
  Site handOver_;
  llvm::DenseSet<const Scope*> explained_;
  mutable llvm::DenseMap<Term, bool> indexed_;
  std::size_t pairs_ = 0;
  int undecided_ = 0;
};

} // namespace

void checkRaces(RegionCheck& check) {
  const auto rules = {"data-race",       "loop-carried-dependence", "stride-hazard",
                      "shared-variable", "missing-reduction",       "missing-worksharing"};
  if (llvm::any_of(rules, [&](const char* rule) { return check.wants(rule); })) RaceCheck(check).run();
}

} // namespace parcheck::checks
