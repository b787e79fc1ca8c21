// Can two instances touch one location at once? This is the one race check, for every dialect.
#include "checks/clusters.h"
#include "checks/conventions.h"
#include "checks/launch.h"
#include "checks/race_report.h"
#include "checks/witness.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>

#include <set>

namespace parcheck::checks {

using namespace model;

namespace {

constexpr int maxDoubtsPerObject = 8;
constexpr std::size_t maxProvisos = 16;

/// Whether their strides alone keep two accesses apart.
bool interleave(const Access& a, const Access& b) {
  const Int step = gcd(stride(a.offset), stride(b.offset));
  const Int distance = constantPart(a.offset) - constantPart(b.offset);
  const Int sizeA = a.size->range.high;
  const Int sizeB = b.size->range.high;
  return step == 0 ? distance >= sizeB || -distance >= sizeA
                   : floorMod(distance, step) >= sizeB && floorMod(-distance, step) >= sizeA;
}

/// Whether both accesses are made by one and the same instance only, as under `masked`.
bool havePinnedIds(const Pair& pair) {
  const auto pins = [&](Term id, Term condition) {
    const bool pinning =
        condition.is(Kind::Eq) ? condition[0] - constantPart(condition[0]) == id : condition == le(id, 0);
    return pinning && llvm::is_contained(conjuncts(pair.b.guard), condition);
  };
  return !pair.amongTasks && llvm::all_of(pair.level->ids, [&](Term id) {
    return id.constant() ||
           llvm::any_of(conjuncts(pair.a.guard), [&](Term condition) { return pins(id, condition); });
  });
}

class RaceCheck {
public:
  explicit RaceCheck(RegionCheck& check)
      : check_(check), overruns_(check.hasFinding("missing-bounds-check")),
        diverges_(check.hasFinding("barrier-divergence")) {}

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
    Clusterer clustered(check_);
    // Indices that are not understood seldom show a fault, so they get what work the others leave.
    for (const bool approximate : {false, true})
      for (const auto& [family, accesses] : families)
        if (!check_.exhausted() &&
            llvm::any_of(accesses, [](const Access* access) { return access->writes(); }) &&
            llvm::any_of(accesses, [](const Access* access) { return access->offset.has(Approximate); }) ==
                approximate)
          examine(clustered(accesses));
    assumeDistinct(families);
  }

private:
  using Members = Cluster::Members;
  using Suspects = std::vector<std::pair<const Access*, const Access*>>;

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

  /// In a block's own memory, accesses between different barriers never meet. All else makes one group.
  std::map<Int, std::vector<const Cluster*>> byPhase(const std::vector<Cluster>& clusters) const {
    const bool apart = check_.region.launch && llvm::all_of(clusters, [&](const Cluster& cluster) {
                         const Access& access = *cluster.members.front().access;
                         return access.clocks.phase.constant() && !isGlobal(check_, access);
                       });
    std::map<Int, std::vector<const Cluster*>> groups;
    for (const Cluster& cluster : clusters)
      groups[apart ? *cluster.members.front().access->clocks.phase.constant() : 0].push_back(&cluster);
    return groups;
  }

  void examine(const std::vector<Cluster>& clusters) {
    Suspects suspects;
    for (const auto& [phase, together] : byPhase(clusters))
      for (const Cluster* a : together)
        for (const Cluster* b : together)
          if (a->writes() && (!b->writes() || a <= b)) sift(*a, a->members, *b, b->members, suspects);
    // A write against another access explains more than a write against itself.
    llvm::sort(suspects, [](const auto& x, const auto& y) {
      return std::pair(x.first == x.second, x) < std::pair(y.first == y.second, y);
    });
    doubts_ = 0;
    // One finding is enough for an array, and for all the fields of a variable.
    llvm::MapVector<Term, std::vector<Race>> found;
    for (const auto& [a, b] : suspects) {
      std::vector<Race>& races = found[a->object];
      if (doubts_ >= maxDoubtsPerObject || check_.exhausted() || races.size() >= maxProvisos ||
          (!races.empty() && !races.back().proviso))
        continue;
      examine(*a, *b, races);
    }
    for (auto& [object, races] : found)
      if (!races.empty()) report(races);
  }

  /// Adds the pairs of members that a question about their hulls does not clear.
  void sift(const Cluster& a, Members ofA, const Cluster& b, Members ofB, Suspects& suspects) {
    const Access* first = ofA.front().access;
    const Access* second = ofB.front().access;
    if (first->atomic && second->atomic && !first->inBlockOnly && !second->inBlockOnly) return;
    if (++check_.terms.effort, check_.exhausted()) return;
    if (ofA.size() == 1 && ofB.size() == 1) {
      if (!interleave(*first, *second))
        suspects.emplace_back(second->writes() ? std::pair(std::min(first, second), std::max(first, second))
                                               : std::pair(first, second));
    } else if (!mayConflict(a.hull(ofA), b.hull(ofB))) {
      return;
    } else if (ofA.data() == ofB.data() && ofA.size() == ofB.size()) {
      const auto [low, high] = Cluster::halves(ofA);
      for (const auto& [x, y] : {std::pair(low, low), std::pair(low, high), std::pair(high, high)})
        sift(a, x, b, y, suspects);
    } else {
      const auto [low, high] = Cluster::halves(ofA.size() > ofB.size() ? ofA : ofB);
      for (const Members half : {low, high})
        ofA.size() > ofB.size() ? sift(a, half, b, ofB, suspects) : sift(a, ofA, b, half, suspects);
    }
  }

  bool mayConflict(const Access& a, const Access& b) {
    return !interleave(a, b) && llvm::any_of(levelsOf(check_, a, b), [&](auto level) {
      Race race{pairAt(check_, a, b, level)};
      return !conflict(race, true).impossible();
    });
  }

  /// A condition that avoids the race at one level need not at the next, so those are asked about too.
  void examine(const Access& a, const Access& b, std::vector<Race>& races) {
    for (const auto& level : levelsOf(check_, a, b))
      for (const bool swapped : {false, true}) {
        if (explained_.contains(level.first) || (swapped && (!level.second || &a == &b))) continue;
        Race race{pairAt(check_, swapped ? b : a, swapped ? a : b, level)};
        if (isRace(race) && !races.emplace_back(std::move(race)).proviso) return;
      }
  }

  /// A question about hulls only saves others, so it does without the facts that would split it into cases.
  Term givenTo(const Access& access, bool hulls) {
    Term& known = givens_[hulls ? 1 : 0][{access.given, access.guard}];
    if (known) return known;
    TermList facts = conjuncts(resolvedBy(access.given, access.guard));
    llvm::erase_if(facts, [&](Term fact) { return hulls && fact.is(Kind::Or); });
    return known = all(check_.terms, facts);
  }

  /// Fills in the race's questions, and answers them under the conventions that bear on it.
  solve::Solution conflict(Race& race, bool hulls) {
    const Pair& pair = race.pair;
    const Term same = sameObject(check_, pair, pair.a.object, pair.b.object);
    if ((pair.a.atomic && pair.b.atomic && pair.level->kind != ScopeKind::Grid) || havePinnedIds(pair))
      return {solve::Answer::No};
    // Past a barrier that only some reach, the phases are out of step, which is the same mistake.
    if (diverges_ && pair.a.clocks.phase != pair.b.clocks.phase &&
        (pair.a.clocks.phase + pair.b.clocks.phase).has(Instance))
      return {solve::Answer::No};
    const Term together = same.isFalse() ? same : concurrent(check_, pair);
    // Many pairs have the same two phases, and share the answer.
    if (together.isFalse() ||
        (pair.a.clocks.phase != pair.b.clocks.phase && check_.glance({{together}}).impossible()))
      return {solve::Answer::No};
    const Term meet = overlap(pair);
    race.meet = meet & same;
    race.happen = {{together, pair.a.guard, pair.second(pair.b.guard)},
                   {givenTo(pair.a, hulls), pair.second(givenTo(pair.b, hulls))}};
    race.question =
        race.happen.with(distinctTickets(check_, pair)).with(~excluded(check_, pair)).with(same).with(meet);
    const auto grant = [&](const Premise& premise) {
      race.question = race.question.with(premise.holds);
      if (!check_.varies(premise.holds)) race.happen.given.push_back(premise.holds);
    };
    // Only the conventions that some conflict breaks are listed, and those come at no further cost.
    std::vector<Premise> unused = conventionsFor(check_, pair, hulls);
    llvm::erase_if(unused, [&](const Premise& premise) {
      if (!check_.assumes(premise.convention, premise.detail)) return false;
      return grant(premise), true;
    });
    // A long search for a proof waits until the conventions have joined the question.
    solve::Solution solution = check_.glance(race.question);
    std::vector<Premise> used;
    bool sized = false; // All sizes have joined the question, since there were no values to go by.
    while (!solution.impossible()) {
      const auto isBroken = [&](const Premise& premise) {
        return !solution.possible() || !solution.values.holds(premise.holds);
      };
      if (llvm::none_of(unused, isBroken) && !std::exchange(sized, !solution.possible()))
        llvm::append_range(unused, sizesFor(check_, pair, race.meet, solution));
      auto next = llvm::find_if(unused, isBroken);
      if (next == unused.end()) break;
      for (const auto end = solution.possible() ? next + 1 : unused.end(); next != end; ++next) {
        grant(*next);
        used.push_back(std::exchange(*next, {}));
      }
      llvm::erase_if(unused, [](const Premise& premise) { return !premise.holds; });
      solution = check_.glance(race.question);
    }
    if (solution.answer == solve::Answer::Unknown && !hulls) solution = check_.ask(race.question);
    llvm::for_each(unused, grant);
    if (solution.impossible())
      for (const Premise& premise : used) check_.assume(premise.convention, premise.detail);
    return solution;
  }

  bool isRace(Race& race) {
    const Pair& pair = race.pair;
    const solve::Solution solution = conflict(race, false);
    if (solution.impossible()) return false;
    race.sameValue = pair.a.mode == Mode::Write && pair.b.mode == Mode::Write && pair.a.stored &&
                     pair.b.stored && storeAlike(race);
    if (check_.region.launch && isTolerated(race)) return false;
    race.values = solution.values;
    if (!solution.possible())
      check_.unsolved(pair.a.site, "whether two instances meet in " + both(pair));
    else if (const std::string doubt = judgeRace(check_, race); !doubt.empty())
      check_.undecided(pair.a.site, doubt);
    else
      return true;
    ++doubts_;
    return false;
  }

  /// Races that programs for GPUs rely on, and that do no harm there.
  bool isTolerated(const Race& race) {
    const Access& a = race.pair.a;
    const Access& b = race.pair.b;
    // A thread that has stored the value itself reads the same, whoever stored it last.
    const bool storedBefore = &a < &b && a.offset == b.offset && without(a.guard, b.guard).isTrue();
    const bool rereads = a.mode == Mode::Write && a.stored && !b.writes() &&
                         a.stored == race.pair.second(a.stored) &&
                         (storedBefore || (b.previous == a.stored && b.previous != a.previous));
    if (race.sameValue || rereads)
      check_.assume(Convention::SameValueStores,
                    "threads that store one and the same value to '" + a.site.text() + "' do not race");
    const bool swaps = a.atomic && !a.combiner && a.stored && a.stored.is(Role::Unknown);
    const bool seeds = swaps && !b.writes() && a.offset == b.offset && &b < &a;
    if (seeds)
      check_.assume(Convention::RetriedReads, "a stale value of '" + b.site.text() +
                                                  "' only makes the compare-and-swap after it try again");
    return race.sameValue || rereads || seeds;
  }

  /// Whether the values are equal as they are written, or are one function's of integers that must be equal.
  bool storeAlike(const Race& race) {
    const Term a = race.pair.a.stored;
    const Term b = race.pair.second(race.pair.b.stored);
    if (a == b) return true;
    return check_.region.launch && a.is(Meaning::Pure) && b.is(Meaning::Pure) && a->value == b->value &&
           llvm::all_of(a->args, [](Term argument) { return argument->sort == Sort::Integer; }) &&
           check_.ask(race.question.with(~allEqual(check_.terms, a->args, b->args))).impossible();
  }

  /// Reports a race that no input avoids, or else the condition that avoids them all.
  void report(std::vector<Race>& races) {
    Race& race = races.back().proviso ? races.front() : races.back();
    // Threads past the end of the data also run into each other's rows, which is the same mistake.
    if (explained_.contains(race.pair.level) ||
        (overruns_ && !race.inputs.empty() && race.severity != Severity::Error))
      return;
    if (race.proviso && races.size() > 1) {
      Question some{{check_.terms.truth(false)}, race.question.given};
      for (const Race& one : races) some.conditions.front() |= all(check_.terms, one.whole.conditions);
      race.proviso =
          races.size() < maxProvisos ? provisoFor(check_, some, race.happen, race.inputs) : std::nullopt;
    }
    if (reportRace(check_, race)) explained_.insert(race.pair.level);
  }

  void assumeDistinct(const llvm::MapVector<Term, std::vector<const Access*>>& families) {
    std::vector<const Access*> shared;
    for (const auto& [family, accesses] : families)
      for (const Access* access : accesses) {
        const Object* owner = check_.run.owner(access->object);
        // No pointer from outside can lead to a variable or allocation that the code in view made.
        if (owner && owner->scope && owner->space != ir::Space::ThreadLocal && !owner->escaped) continue;
        if (access->writes() && access->object.is(Meaning::Load) && check_.varies(access->object) &&
            !check_.terms.functionInfo(access->object).owned)
          check_.assume(Convention::DistinctRows,
                        "the pointers in '" + bufferName(check_, *access) + "' lead to separate rows");
        shared.push_back(access);
      }
    for (const Access* written : shared)
      if (written->writes() && llvm::any_of(shared, [&](const Access* other) {
            return other->object != written->object &&
                   (isOutOfView(check_, written->object) || isOutOfView(check_, other->object));
          }))
        check_.assume(Convention::DistinctPointers,
                      "'" + bufferName(check_, *written) +
                          "' overlaps nothing that is reached through another pointer");
  }

  RegionCheck& check_;
  bool overruns_;
  bool diverges_;
  llvm::DenseSet<const Scope*> explained_;
  mutable llvm::DenseMap<Term, bool> indexed_;
  std::array<llvm::DenseMap<std::pair<Term, Term>, Term>, 2> givens_;
  int doubts_ = 0;
};

} // namespace

void checkRaces(RegionCheck& check) {
  if (llvm::any_of(raceRules, [&](std::string_view rule) { return check.wants(rule); }))
    RaceCheck(check).run();
}

} // namespace parcheck::checks
