// A search guided by points: solve the linear constraints so far, find a condition that the point breaks, and
// split on it. Conditions that never get in the way cost nothing.
#include "solve/solver.h"

#include "model/substitution.h"
#include "solve/branch.h"
#include "solve/ranges.h"
#include "solve/theory.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace parcheck::solve {

using namespace model;

Int Valuation::operator()(Term term) const {
  if (const auto value = term.constant()) return *value;
  // As part of a literal a condition has a value of its own, which its definition ties to its truth.
  if (!term.isCondition())
    if (const auto found = values_.find(term); found != values_.end()) return found->second;
  const auto part = [&](Term inner) {
    const auto found = term.is(Kind::Sum) || term.is(Kind::Ge) ? values_.find(inner) : values_.end();
    return found != values_.end() ? found->second : (*this)(inner);
  };
  const Int value = compute(term, part).value_or(std::clamp<Int>(0, term->range.low, term->range.high));
  if (!term.isCondition()) values_[term] = value;
  return value;
}

namespace {

constexpr long longAttempt = 120'000;
constexpr long shortAttempt = 15'000;
constexpr unsigned maxGuesses = 8; ///< Values tried for nonlinear atoms along one line of the search.
constexpr std::size_t maxLookahead = 10;
constexpr unsigned maxComparisons = 2; ///< Of one literal along one line, which brings new bounds.
constexpr std::size_t maxTablePairs = 1 << 20;
constexpr std::size_t maxTableEntries = 600;
constexpr unsigned maxDepth = 400; ///< Of splits, which recurse.
constexpr Int largestPlainValue = 64;
constexpr unsigned deepestLevel = 63; ///< It shares its bit with all deeper ones.

class Search {
public:
  /// With `guessing`, products are only made linear by fixing their factors, which finds points but no
  /// proofs.
  Search(const Terms& pool, LinearSolver& linear, Products& products, llvm::ArrayRef<Term> minimized,
         long work, bool guessing)
      : linear_(linear), products_(products), minimized_(minimized), pool_(pool), end_(spent() + work),
        guessing_(guessing) {}

  /// Equations are taken apart once, before any case is split, and then need not be kept.
  Answer start(Branch branch) {
    if (!branch.propagate()) return Answer::No;
    if (spent() >= end_) return Answer::Unknown;
    std::optional<Ranges> ranges;
    TermList parted;
    for (std::size_t index = 0; index < branch.literals.size(); ++index) {
      const Term literal = branch.literals.getArrayRef()[index].first;
      const auto digits = llvm::count_if(literal[0]->args, [](Term part) { return part.is(Kind::Mod); });
      if (!literal.is(Kind::Eq) || (!hasProduct(literal[0]) && (digits < 2 || literal[0]->args.size() < 3)))
        continue;
      if (!ranges) ranges.emplace(branch.literals.getArrayRef());
      const Term follows = ranges->consequence(literal, products_);
      ++branch.compared[literal];
      if (!branch.assume(follows, 0)) return Answer::No;
      if (!follows.isTrue()) parted.push_back(literal);
    }
    branch.literals.remove_if(
        [&](const Premise& literal) { return llvm::is_contained(parted, literal.first); });
    return explore(std::move(branch));
  }

  const Valuation& found() const { return found_; }
  long spent() const { return linear_.work() + pool_.effort; }

private:
  /// On No, `conflict_` holds the splits that are to blame.
  Answer explore(Branch branch) {
    if (!branch.propagate()) return conflict_ = branch.conflict, Answer::No;
    if (spent() > end_ || branch.depth > maxDepth) return Answer::Unknown;
    const Answer linear = linear_.solve(branch.literals.getArrayRef(), minimized_, branch.values);
    if (linear != Answer::Yes) return conflict_ = linear_.conflict(), linear;
    const Valuation point(branch.values);

    // The first choice is what the question is about. Products come next: a proof that needs them should not
    // be repeated under every unrelated case.
    const auto brokenAt = [&](const Valuation& values) {
      return llvm::find_if(branch.choices,
                           [&](const Premise& choice) { return !values.holds(choice.first); });
    };
    auto* broken = brokenAt(point);
    const Term wrong = firstMiscomputed(branch, point);
    // Digits get no lemmas about products, so a choice that holds only by a wrong one is split too.
    if (branch.asDigits && wrong && broken == branch.choices.end()) {
      Values exact = branch.values;
      for (const Term atom : branch.atoms)
        if (atom.is(Kind::Product)) exact.erase(atom);
      broken = brokenAt(Valuation(std::move(exact)));
    }
    const bool pressing = broken != branch.choices.end() && broken == branch.choices.begin();
    if (wrong && wrong.is(Kind::Product) && !guessing_)
      if (const auto progress = compareRanges(branch, point))
        return *progress ? explore(std::move(branch)) : (conflict_ = branch.conflict, Answer::No);
    const std::vector<Factoring> products = wrong && !pressing && !guessing_ && !branch.asDigits
                                                ? products_.miscomputed(branch.literals.getArrayRef(), point)
                                                : std::vector<Factoring>();
    if (const TermList step = forcedStep(branch, products, point); !step.empty())
      return split(branch, step, 0);
    if (broken != branch.choices.end()) {
      const auto [choice, reasons] = *broken;
      branch.choices.erase(broken);
      return split(branch, cases(choice), reasons);
    }
    if (!wrong) {
      found_ = point;
      return Answer::Yes;
    }
    if (branch.asDigits) return Answer::Yes;
    for (const Factoring& product : products)
      if (const TermList signs = signCases(product, point); !signs.empty()) return split(branch, signs, 0);
    if (wrong.is(Meaning::Table)) return lookUp(branch);
    if (++branch.guesses > (guessing_ ? 4 : 1) * maxGuesses) return Answer::Unknown;
    return split(branch, guess(branch, wrong, point), 0);
  }

  static TermList cases(Term choice) {
    if (choice.is(Kind::Ne)) return {le(choice[0], -1), ge(choice[0], 1)};
    return choice.is(Kind::Or) ? TermList(choice->args.begin(), choice->args.end()) : TermList{choice};
  }

  /// Adds what follows from the bounds of atoms. Gives false for a contradiction, and nothing for no news.
  std::optional<bool> compareRanges(Branch& branch, const Valuation& point) {
    const auto exact = [&](Term part) {
      return part.is(Kind::Product) ? *compute(part, point) : point(part);
    };
    std::optional<Ranges> ranges;
    std::optional<bool> progress;
    // What the question is about comes first, or from its first case; the rest waits until the point breaks
    // it.
    for (std::size_t index = 0; index < branch.literals.size() && progress != false; ++index) {
      const auto [literal, reasons] = branch.literals.getArrayRef()[index];
      if (!hasProduct(literal[0]) ||
          (index > 0 && (reasons & 1) == 0 && literal.is(Kind::Ge) &&
           compute(literal[0], exact).value_or(0) >= 0) ||
          branch.compared[literal]++ >= maxComparisons)
        continue;
      if (!ranges) ranges.emplace(branch.literals.getArrayRef());
      const Term follows = ranges->consequence(literal, products_);
      if (follows.isTrue()) continue;
      branch.compared[literal] = maxComparisons;
      progress = branch.assume(follows, reasons | ranges->reasons());
    }
    return progress;
  }

  /// Whether the linear constraints leave at most one of the alternatives.
  bool isForced(const Branch& branch, llvm::ArrayRef<Term> alternatives) {
    int open = 0;
    for (const auto [index, alternative] : llvm::enumerate(alternatives)) {
      if (open == 0 && index + 1 == alternatives.size()) break;
      if (Reasons reasons = 0; alternative.isFalse() || branch.refutes(alternative, reasons)) continue;
      llvm::SmallVector<Premise, 64> literals(branch.literals.getArrayRef());
      for (const Term part : conjuncts(alternative))
        if (part.is(Kind::Ge) || part.is(Kind::Eq)) literals.emplace_back(part, 0);
      if (Values values = branch.values; linear_.solve(literals, {}, values) != Answer::No && ++open > 1)
        return false;
    }
    return true;
  }

  /// A lemma about a product that takes the search a step on without dividing it.
  TermList forcedStep(const Branch& branch, llvm::ArrayRef<Factoring> products, const Valuation& point) {
    std::size_t tried = 0;
    for (const Factoring& product : products) {
      const TermList step = stepCases(product, point);
      if (step.empty()) continue;
      if (++tried > maxLookahead || spent() > end_) break;
      if (isForced(branch, llvm::ArrayRef(step).drop_back())) return step;
    }
    return {};
  }

  /// `reasons` are those for which one of the alternatives must hold.
  Answer split(const Branch& branch, llvm::ArrayRef<Term> alternatives, Reasons reasons) {
    const Reasons level = Reasons{1} << std::min(branch.depth, deepestLevel);
    Answer answer = Answer::No;
    for (const Term alternative : alternatives) {
      if (alternative.isFalse() || branch.refutes(alternative, reasons)) continue;
      Branch next = branch;
      ++next.depth;
      Answer found = Answer::No;
      if (next.assume(alternative, level)) {
        std::rotate(next.choices.begin(), next.choices.begin() + branch.choices.size(), next.choices.end());
        found = explore(std::move(next));
      } else {
        conflict_ = next.conflict;
      }
      // A contradiction that this split has no part in would come up in each of its cases.
      if (found == Answer::Yes || (found == Answer::No && (conflict_ & level) == 0)) return found;
      if (spent() > end_) return Answer::Unknown;
      if (found == Answer::Unknown) answer = found;
      reasons |= conflict_;
    }
    conflict_ = branch.depth < deepestLevel ? reasons & ~level : reasons | level;
    return answer;
  }

  /// A product, bit operation or table entry whose value is not what its arguments give.
  static Term firstMiscomputed(const Branch& branch, const Valuation& point) {
    for (const Term atom : branch.atoms)
      if (atom.is(Kind::Product) || atom.is(Kind::Apply))
        if (const auto value = compute(atom, point); value && *value != point(atom)) return atom;
    return {};
  }

  /// Fixes an argument of `wrong` at its present value, which makes `wrong` linear; or moves it either way.
  TermList guess(const Branch& branch, Term wrong, const Valuation& point) const {
    const auto multiples = [&](Term factor) {
      return llvm::make_filter_range(branch.atoms, [factor](Term atom) {
        return atom.is(Kind::Product) && llvm::is_contained(atom->args, factor);
      });
    };
    const Term argument = *llvm::max_element(wrong->args, [&](Term a, Term b) {
      if (!wrong.is(Kind::Product)) return a->range.high - a->range.low > b->range.high - b->range.low;
      return llvm::range_size(multiples(a)) < llvm::range_size(multiples(b));
    });
    const Int value = point(argument);
    Term fixed = eq(argument, value);
    if (wrong.is(Kind::Product)) {
      for (const Term product : multiples(argument))
        fixed &= eq(product, cofactor(product, argument) * value);
    } else {
      const Term linear = wrong.is(Meaning::PowerOfTwo)
                              ? wrong.of(*compute(wrong, point))
                              : bitwise(wrong->pool->functionInfo(wrong).meaning,
                                        wrong[argument == wrong[0] ? 1 : 0], wrong.of(value));
      // A mask of many runs stays a bit operation, so the other argument is fixed too, or else moves.
      if (linear.is(Kind::Apply)) {
        const Term other = wrong[argument == wrong[0] ? 1 : 0];
        return {fixed & eq(other, point(other)) & eq(wrong, *compute(wrong, point)), ne(other, point(other)),
                ne(argument, value)};
      }
      fixed &= eq(wrong, linear);
    }
    // Sizes of 0 and 1 hide most faults, so they come last.
    if (guessing_ && value < 2 && wrong.is(Kind::Product))
      return {ge(argument, 2), fixed, eq(argument, value + 1)};
    return {fixed, ge(argument, value + 1), le(argument, value - 1)};
  }

  /// Tries the entries of up to two tables, leaving to the linear solver only those that the literals on the
  /// entries and their indices allow.
  Answer lookUp(const Branch& branch) {
    const Valuation point(branch.values);
    TermList tables;
    for (const Term atom : branch.atoms)
      if (atom.is(Meaning::Table) && !branch.literals.contains(eq(atom, point(atom))) && tables.size() < 2)
        tables.push_back(atom);
    if (tables.empty()) return Answer::Unknown;
    const Term first = tables.front();
    const Term second = tables.back();
    const std::vector<Int>& left = first->pool->functionInfo(first).table;
    const std::vector<Int>& right = first->pool->functionInfo(second).table;
    if (left.size() * right.size() > maxTablePairs) return Answer::Unknown;

    struct Filter {
      bool equality;
      Int constant;
      std::array<Int, 4> factors; ///< Of the two entries and the two indices.
    };
    std::vector<Filter> filters;
    for (const auto& [literal, reasons] : branch.literals) {
      Filter filter{literal.is(Kind::Eq)};
      Term rest = literal[0];
      for (const auto [slot, term] : llvm::enumerate(std::array{first, second, first[0], second[0]})) {
        const Monomials parts = monomials(term);
        const auto factor = cofactor(rest, parts.front().part).constant();
        filter.factors[slot] = factor ? *factor / parts.front().coefficient : 0;
        rest = rest - term * filter.factors[slot];
      }
      filter.constant = constantPart(rest);
      if (rest.constant()) filters.push_back(filter);
    }
    TermList entries;
    for (std::size_t i = 0; i < left.size(); ++i)
      for (std::size_t j = first == second ? i : 0; j < (first == second ? i + 1 : right.size()); ++j) {
        const auto allows = [&](const Filter& f) {
          const Int total = f.constant + f.factors[0] * left[i] + f.factors[1] * right[j] + f.factors[2] * i +
                            f.factors[3] * j;
          return f.equality ? total == 0 : total >= 0;
        };
        if (entries.size() <= maxTableEntries && llvm::all_of(filters, allows))
          entries.push_back(eq(first[0], i) & eq(first, left[i]) & eq(second[0], j) & eq(second, right[j]));
      }
    const Answer answer = split(branch, entries, ~Reasons{0});
    return answer == Answer::No && entries.size() > maxTableEntries ? Answer::Unknown : answer;
  }

  LinearSolver& linear_;
  Products& products_;
  llvm::ArrayRef<Term> minimized_;
  const Terms& pool_;
  long end_;
  bool guessing_;
  Reasons conflict_ = 0;
  Valuation found_;
};

} // namespace

Solution Solver::search(llvm::ArrayRef<Term> asked, llvm::ArrayRef<Term> minimized, bool thorough) {
  const Term whole = all(*asked.front()->pool, asked);
  if (whole.constant()) return {whole.isTrue() ? Answer::Yes : Answer::No};
  if (const auto known = solved_.find(whole); known != solved_.end() && minimized.empty())
    return known->second;

  const TermList conditions = prepared(asked, products_);
  const auto attempt = [&](long work, bool guessing, llvm::ArrayRef<Term> digits = {}) -> Solution {
    Branch branch;
    branch.asDigits = !digits.empty();
    const TermList lemmas = congruences(digits.empty() ? llvm::ArrayRef(conditions) : digits);
    for (const auto given : {digits.empty() ? llvm::ArrayRef(conditions) : digits, llvm::ArrayRef(lemmas)})
      if (!llvm::all_of(given, [&](Term condition) { return branch.assume(condition, 0); }))
        return {Answer::No};
    const long before = linear_.work();
    Search search(*whole->pool, linear_, products_, minimized, std::min(work, budget_), guessing);
    Solution found{search.start(std::move(branch)), search.found()};
    budget_ -= linear_.work() - before;
    return found;
  };
  // Most proofs are short. Where one is not, the likelier answer is a point with small sizes.
  const bool fresh = !minimized.empty() || glanced_.insert(whole).second;
  const TermList digits = minimized.empty() ? inDigits(conditions) : TermList();
  Solution solution;
  if (fresh)
    solution = !digits.empty() && attempt(shortAttempt, false, digits).impossible()
                   ? Solution{Answer::No}
                   : attempt(shortAttempt, false);
  const auto isOpen = [&] { return solution.answer == Answer::Unknown; };
  if (isOpen() && fresh)
    if (Solution guessed = attempt(shortAttempt, true); guessed.possible()) solution = std::move(guessed);
  if (isOpen() && thorough && !digits.empty())
    if (attempt(longAttempt, false, digits).impossible()) solution = {Answer::No};
  if (isOpen() && thorough)
    if (Solution guessed = attempt(longAttempt / 4, true); guessed.possible()) solution = std::move(guessed);
  if (isOpen() && thorough) solution = attempt(longAttempt, false);
  if (solution.answer != Answer::Unknown || (thorough && !exhausted())) solved_[whole] = solution;
  return solution;
}

Valuation Solver::smallest(llvm::ArrayRef<Term> conditions, llvm::ArrayRef<Term> wanted,
                           const Valuation& known) {
  if (wanted.empty()) return known;
  // Sizes of zero make true witnesses that convince nobody.
  for (const Int least : {1, 0}) {
    TermList bounded(conditions.begin(), conditions.end());
    for (const Term term : wanted) bounded.push_back(ge(term, term.has(Input | Data) ? least : 0));
    Solution solution = search(bounded, wanted, false);
    if (!solution.possible()) continue;
    // Where isl was needed, the point may lie in a far corner.
    for (const Term term : wanted) {
      if (solution.values(term) <= largestPlainValue) continue;
      bounded.push_back(le(term, largestPlainValue));
      if (Solution nearer = search(bounded, wanted, false); nearer.possible())
        solution = std::move(nearer);
      else
        bounded.pop_back();
    }
    return solution.values;
  }
  return known;
}

} // namespace parcheck::solve
