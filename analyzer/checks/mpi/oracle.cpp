#include "checks/mpi/oracle.h"

#include <llvm/ADT/STLExtras.h>

#include <bit>

namespace parcheck::checks::mpi {

using namespace model;

namespace {

constexpr long maxSolverWorkPerPlay = 1'500'000;
/// What a question costs, in steps of the executor.
constexpr long stepsPerQuestion = 60;
constexpr std::size_t maxRelevantFacts = 32;
constexpr std::size_t maxUnknowns = 32;
constexpr unsigned maxFactDepth = 24;
constexpr int maxSelections = 8;
/// A fault that needs a smaller size than this is taken to need a size that nobody would give.
constexpr Int plausibleSize = 32;

/// Whether the code says more of the value than its term does.
bool isVague(Term leaf) { return leaf.is(Meaning::Approximate) || leaf.is(Meaning::Monotone); }

bool comparesReals(Term condition) {
  return llvm::any_of(leaves(condition), [](Term leaf) {
    return leaf.is(Meaning::Pure) && !leaf->args.empty() && leaf[0]->sort == Sort::Real;
  });
}

} // namespace

TermList commonSizes(Term a, Term b) {
  TermList sizes = leaves(a);
  llvm::erase_if(sizes, [&](Term leaf) { return isVague(leaf) || !mentions(b, leaf); });
  return sizes;
}

Oracle::Oracle(exec::mpi::Stage& stage, llvm::ArrayRef<unsigned> script) : stage_(stage), script_(script) {
  solver_.setBudget(maxSolverWorkPerPlay);
}

unsigned Oracle::pick(Choice choice) {
  if (choice.options < 2) return 0;
  choices.push_back(choice);
  return choices.size() <= script_.size() ? script_[choices.size() - 1] % choice.options : 0;
}

void Oracle::add(Term condition, bool decided) {
  for (const Term part : conjuncts(condition))
    if (!part.has(Pending) && known_.insert(part).second) facts_.push_back({part, leaves(part), decided});
}

solve::Solution Oracle::answer(llvm::ArrayRef<Term> conditions) {
  stage_.steps = solver_.exhausted() ? 0 : stage_.steps - stepsPerQuestion;
  if (conditions.empty()) return {solve::Answer::Yes};
  return leaves(conditions).size() > maxUnknowns ? solve::Solution() : solver_.solve(conditions);
}

void Oracle::learn(Term fact) { add(fact, false); }

TermList Oracle::withFacts(llvm::ArrayRef<Term> conditions, bool decisionsToo, bool* complete) const {
  TermList all(conditions);
  llvm::append_range(all, conjuncts(factsOf(conditions)));
  llvm::SmallDenseSet<Term, 16> relevant;
  relevant.insert_range(leaves(all));
  std::vector<bool> used(facts_.size());
  const std::size_t most = all.size() + maxRelevantFacts;
  for (std::size_t before = 0; before != all.size();) {
    before = all.size();
    for (std::size_t index = facts_.size(); index-- > 0;) {
      const Fact& fact = facts_[index];
      if (used[index] || (fact.decided && !decisionsToo) ||
          llvm::none_of(fact.leaves, [&](Term leaf) { return relevant.contains(leaf); }))
        continue;
      used[index] = true;
      if (all.size() >= most || fact.condition->depth > maxFactDepth) {
        if (complete) *complete = false;
        continue;
      }
      relevant.insert_range(fact.leaves);
      all.push_back(fact.condition);
    }
  }
  return all;
}

bool Oracle::isPossible(Term condition) {
  bool complete = true;
  const TermList all = withFacts(condition, true, &complete);
  return complete && answer(all).possible();
}

bool Oracle::decide(int rank, const Fork& fork) {
  const Term condition = fork.condition;
  if (condition.constant()) return condition.isTrue();
  const Occasion occasion{fork.site.node, visits_[{fork.site.node, rank}]++};
  ++votes_[occasion].ranks;
  const TermList values = leaves(condition);
  for (const Term value : values) testedBy_[value] |= std::uint64_t{1} << rank;

  std::optional<bool> outcome;
  if (known_.contains(condition) || known_.contains(~condition))
    outcome = known_.contains(condition);
  else if (isImpossible(~condition))
    outcome = true;
  else if (isImpossible(condition))
    outcome = false;
  std::optional<bool>& first = votes_[occasion].first;
  if (!outcome) {
    const bool original = isOriginal(condition);
    const bool personal = votes_[occasion].personal |=
        llvm::any_of(values, [&](Term each) { return stage_.personal.contains(each); });
    if (first && !original && !personal) {
      // The ranks compute the same thing, though the terms no longer show it.
      outcome = first;
      assumedAgreement = true;
    } else if (fork.closing) {
      const auto before = votes_.lookup({occasion.first, occasion.second - 1}).first;
      outcome = first.value_or(
          !(fork.kind == Fork::Kind::Branch ? before.value_or(fork.preferred) : fork.preferred));
      closedLoop = fork.site;
    } else {
      outcome = first.value_or(fork.preferred) != (pick({}) == 1);
    }
    decisions_.push_back({fork, occasion, *outcome, personal, isPossible(*outcome ? condition : ~condition)});
  }
  if (!first) first = outcome;
  add(*outcome ? condition : ~condition, true);
  return *outcome;
}

Term Oracle::settle(int rank, Term value, Site site) {
  for (int made = 0; made < maxSelections && !value.constant(); ++made) {
    Term test;
    visit(value, [&](Term part) {
      if (!test && part.isCondition()) test = part;
      return !test && !part.is(Kind::Apply);
    });
    if (!test) break;
    value = Substitution(test, test.of(decide(rank, {test, site, Fork::Kind::Operand}) ? 1 : 0))(value);
  }
  return value;
}

std::optional<Int> Oracle::pinned(Term value) {
  if (value.constant()) return value.constant();
  TermList facts = withFacts(value);
  facts.erase(facts.begin());
  const solve::Solution solution = answer(facts);
  if (!solution.possible()) return std::nullopt;
  const Int candidate = solution.values(value);
  return isImpossible(ne(value, candidate)) ? std::optional(candidate) : std::nullopt;
}

std::optional<Int> Oracle::enumerate(int rank, Term value, Int count, Site site) {
  std::vector<Int> possible;
  for (Int each = 0; each < count; ++each)
    if (!isImpossible(eq(value, each))) possible.push_back(each);
  if (possible.empty()) return std::nullopt;
  const Int chosen = possible[pick({static_cast<unsigned>(possible.size())})];
  for (const Term leaf : leaves(value)) testedBy_[leaf] |= std::uint64_t{1} << rank;
  if (possible.size() > 1 || !isImpossible(ne(value, chosen)))
    decisions_.push_back({{eq(value, chosen), site, Fork::Kind::Operand}, {}, true});
  add(eq(value, chosen), true);
  return chosen;
}

bool Oracle::isExact(Term value, llvm::ArrayRef<Term> sizes) const {
  return llvm::all_of(leaves(value), [&](Term leaf) {
    return stage_.inputs.contains(leaf) || stage_.trips.contains(leaf) || leaf.is(Role::Counter) ||
           llvm::is_contained(sizes, leaf);
  });
}

bool Oracle::isOriginal(Term condition) const {
  return llvm::all_of(leaves(condition), [&](Term leaf) {
    if (!leaf.is(Meaning::Pure)) return reduced.contains(leaf) || isExact(leaf);
    return leaf->newest != 0 &&
           llvm::all_of(leaf->args, [&](Term part) { return part->newest == 0 || isOriginal(part); }) &&
           !leaf.has(Data);
  });
}

Term Oracle::atLeast(Int least, Term fault, llvm::ArrayRef<Term> sizes) const {
  Term bounds = fault.of(1);
  for (const Term leaf : leaves(fault))
    if (leaf->sort == Sort::Integer && leaf->range.high > INT16_MAX && !stage_.trips.contains(leaf) &&
        !leaf.is(Role::Counter))
      bounds &= ge(leaf, isExact(leaf, sizes) ? least : 0) & le(leaf, INT32_MAX / 64);
  return bounds;
}

Risk Oracle::assess(Term fault, llvm::ArrayRef<Term> sizes) {
  using enum Risk::Level;
  if (fault.constant()) return {fault.isTrue() ? Certain : None, fault};
  if (isImpossible(fault)) return {None};
  Term plausible = atLeast(plausibleSize, fault, sizes);
  // The program itself may insist on a small size.
  if (answer(withFacts(plausible, false)).impossible()) plausible = atLeast(1, fault, sizes);
  const solve::Solution solution = answer(withFacts({fault, plausible}));
  if (solution.impossible()) {
    assumedSizes = true;
    return {None};
  }
  if (!solution.possible()) return {Unknown};
  const Term positive = atLeast(1, fault, sizes);
  const bool certain = isImpossible({~fault, positive}) && !isImpossible(positive);
  if (!certain && !isExact(fault, sizes)) return {Unknown};
  const Term condition = fault & plausible & (certain ? positive : fault.of(1));
  const TermList all = withFacts(condition);
  const solve::Solution shown = answer(all);
  if (!shown.possible() || !isPossible(condition)) return {Unknown};
  return {certain ? Certain : Possible, condition, solver_.smallest(all, leaves(condition), shown.values)};
}

bool Oracle::isCredible(const Decision& decision, Basis basis) const {
  if (!decision.possible) return false;
  const Fork& fork = decision.fork;
  const bool exit = fork.kind == Fork::Kind::Exit || fork.kind == Fork::Kind::LoopExit;
  const bool stays = exit && decision.outcome == fork.preferred;
  if (isOriginal(fork.condition) || (stays && (fork.kind == Fork::Kind::Exit || basis == Basis::Rank)))
    return true;
  const bool byAll = votes_.lookup(decision.occasion).ranks == stage_.ranks;
  // The callers of any other root may pass each rank values of its own.
  if (!stage_.run.root->isMain()) return stays && byAll;
  if (llvm::all_of(leaves(fork.condition),
                   [&](Term leaf) { return std::popcount(testedBy_.lookup(leaf)) > 1; }))
    return true;
  if (byAll && (!decision.personal || (stays && basis != Basis::Messages))) return true;
  if (decision.personal && mayBeReplicated) return false;
  const bool real = comparesReals(fork.condition);
  if (decision.personal && basis == Basis::Collectives && (byAll || real || fork.kind == Fork::Kind::Operand))
    return true;
  if (decision.personal && byAll && fork.kind == Fork::Kind::LoopExit)
    return basis == Basis::Messages && (real || llvm::all_of(decisions_, [&](const Decision& other) {
                                          return other.occasion != decision.occasion ||
                                                 other.outcome == decision.outcome;
                                        }));
  // One rank gives up over an input that only it has seen.
  return fork.kind == Fork::Kind::Exit && basis != Basis::Rank &&
         llvm::none_of(leaves(fork.condition), isVague) &&
         llvm::all_of(decisions_,
                      [&](const Decision& other) {
                        return &other == &decision || other.outcome == other.fork.preferred ||
                               isOriginal(other.fork.condition);
                      }) &&
         votes_.lookup(decision.occasion).ranks == 1;
}

Site Oracle::doubt(Basis basis) const {
  if (basis == Basis::Text) return {};
  const auto found =
      llvm::find_if(decisions_, [&](const Decision& each) { return !isCredible(each, basis); });
  return found == decisions_.end() ? Site() : found->fork.site;
}

bool Oracle::hasGuessed() const {
  return llvm::any_of(decisions_, [&](const Decision& each) { return !isOriginal(each.fork.condition); });
}

bool Oracle::isPlain() const {
  return llvm::all_of(decisions_, [](const Decision& each) {
    return each.fork.kind >= Fork::Kind::Exit && (each.outcome == each.fork.preferred || each.fork.closing);
  });
}

std::optional<std::vector<Binding>> Oracle::witness(const Risk& risk) {
  TermList conditions;
  if (risk.condition && !risk.condition.constant()) conditions.push_back(risk.condition);
  for (const Fact& fact : facts_)
    if (fact.decided && isExact(fact.condition)) conditions.push_back(fact.condition);
  if (conditions.empty()) return std::vector<Binding>();
  TermList wanted = leaves(conditions);
  llvm::erase_if(wanted, [&](Term leaf) { return !stage_.inputs.contains(leaf); });
  conditions = withFacts(conditions);
  const solve::Solution solution = answer(conditions);
  if (!solution.possible()) return std::nullopt;
  std::vector<Binding> bindings;
  const solve::Valuation values = solver_.smallest(conditions, wanted, solution.values);
  for (const Term input : wanted)
    bindings.push_back({input->pool->symbolInfo(input).name, static_cast<std::int64_t>(values(input))});
  return bindings;
}

} // namespace parcheck::checks::mpi
