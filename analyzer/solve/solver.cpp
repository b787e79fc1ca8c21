// A search guided by points: solve the linear constraints so far, find a condition that the point breaks, and
// split on it. Conditions that never get in the way cost nothing.
#include "solve/solver.h"

#include "model/substitution.h"
#include "solve/theory.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>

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

constexpr long maxProblemsPerQuery = 600;
constexpr long costOfHardProblem = 15;
constexpr unsigned maxGuesses = 8; ///< Values tried for nonlinear atoms along one line of the search.
constexpr std::size_t maxTablePairs = 1 << 20;

/// What one line of the search has committed to.
struct Branch {
  llvm::SmallSetVector<Term, 16> literals;
  TermList choices;                     ///< Each an Or or a Ne, the most pressing first.
  llvm::SmallSetVector<Term, 16> atoms; ///< The monomials of the literals, and their factors.
  Values values;
  unsigned guesses = 0;

  bool assume(Term condition) {
    if (const auto value = condition.constant()) return *value != 0;
    if (condition.is(Kind::And))
      return llvm::all_of(condition->args, [&](Term part) { return assume(part); });
    if (condition.is(Kind::Or) || condition.is(Kind::Ne)) {
      if (!llvm::is_contained(choices, condition)) choices.push_back(condition);
      return true;
    }
    if (!literals.insert(condition)) return true;
    return llvm::all_of(monomials(condition[0]), [&](const Monomial& monomial) {
      if (monomial.part.is(Kind::Product)) atoms.insert(monomial.part);
      return llvm::all_of(factors(monomial.part),
                          [&](Term atom) { return !atoms.insert(atom) || assume(definition(atom)); });
    });
  }

  bool refutes(Term condition) const {
    if (condition.is(Kind::And))
      return llvm::any_of(condition->args, [&](Term part) { return refutes(part); });
    const Term opposite = ~condition;
    return literals.contains(opposite) || (condition.is(Kind::Eq) && llvm::is_contained(choices, opposite));
  }

  /// Settles the choices that have one alternative left. False if one has none.
  bool propagate() {
    for (std::size_t index = 0; index < choices.size();) {
      const Term choice = choices[index++];
      TermList open =
          choice.is(Kind::Or) ? TermList(choice->args.begin(), choice->args.end()) : TermList{choice};
      llvm::erase_if(open, [&](Term alternative) { return refutes(alternative); });
      if (open.empty()) return false;
      if (open.size() > 1 || choice.is(Kind::Ne)) continue;
      choices.erase(choices.begin() + static_cast<std::ptrdiff_t>(index) - 1);
      if (!assume(open.front())) return false;
      index = 0;
    }
    return true;
  }
};

class Search {
public:
  Search(LinearSolver& linear, llvm::ArrayRef<Term> minimized, long problems)
      : linear_(linear), minimized_(minimized), problems_(problems) {}

  Answer explore(Branch branch) {
    if (!branch.propagate()) return Answer::No;
    if (--problems_ < 0) return Answer::Unknown;
    const long hard = linear_.hardProblems();
    const Answer linear = linear_.solve(branch.literals.getArrayRef(), minimized_, branch.values);
    problems_ -= (linear_.hardProblems() - hard) * costOfHardProblem;
    if (linear != Answer::Yes) return linear;
    const Valuation point(branch.values);

    // The first choice is what the question is about. Products come next: a proof that needs them should not
    // be repeated under every unrelated case.
    auto* const broken = llvm::find_if(branch.choices, [&](Term choice) { return !point.holds(choice); });
    const Term wrong = firstMiscomputed(branch, point);
    if (wrong && (broken == branch.choices.end() || broken != branch.choices.begin()))
      if (const Term lemma = brokenProductLemma(branch.literals.getArrayRef(), point))
        return split(branch, cases(lemma));
    if (broken != branch.choices.end()) {
      const TermList alternatives = cases(*broken);
      branch.choices.erase(broken);
      return split(branch, alternatives);
    }
    if (!wrong) {
      found_ = point;
      return Answer::Yes;
    }
    if (wrong.is(Meaning::Table)) return lookUp(branch);
    if (++branch.guesses > maxGuesses) return Answer::Unknown;
    return split(branch, guess(branch, wrong, point));
  }

  const Valuation& found() const { return found_; }
  long problemsLeft() const { return std::max(problems_, 0L); }

private:
  static TermList cases(Term choice) {
    if (choice.is(Kind::Ne)) return {le(choice[0], -1), ge(choice[0], 1)};
    return choice.is(Kind::Or) ? TermList(choice->args.begin(), choice->args.end()) : TermList{choice};
  }

  Answer split(const Branch& branch, llvm::ArrayRef<Term> alternatives) {
    Answer answer = Answer::No;
    for (const Term alternative : alternatives) {
      Branch next = branch;
      if (next.refutes(alternative) || !next.assume(alternative)) continue;
      std::rotate(next.choices.begin(), next.choices.begin() + branch.choices.size(), next.choices.end());
      const Answer found = explore(std::move(next));
      if (found == Answer::Yes || problems_ < 0) return found == Answer::Yes ? found : Answer::Unknown;
      if (found == Answer::Unknown) answer = found;
    }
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
  static TermList guess(const Branch& branch, Term wrong, const Valuation& point) {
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
      // A mask of many runs stays a bit operation, so both arguments are fixed.
      fixed &= linear.is(Kind::Apply) ? eq(wrong[0], point(wrong[0])) & eq(wrong[1], point(wrong[1])) &
                                            eq(wrong, *compute(wrong, point))
                                      : eq(wrong, linear);
    }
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
    for (const Term literal : branch.literals) {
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
        if (entries.size() <= maxProblemsPerQuery && llvm::all_of(filters, allows))
          entries.push_back(eq(first[0], i) & eq(first, left[i]) & eq(second[0], j) & eq(second, right[j]));
      }
    const Answer answer = split(branch, entries);
    return answer == Answer::No && entries.size() > maxProblemsPerQuery ? Answer::Unknown : answer;
  }

  LinearSolver& linear_;
  llvm::ArrayRef<Term> minimized_;
  long problems_;
  Valuation found_;
};

} // namespace

Solution Solver::search(llvm::ArrayRef<Term> conditions, llvm::ArrayRef<Term> minimized) {
  const Term whole = all(*conditions.front()->pool, conditions);
  if (whole.constant()) return {whole.isTrue() ? Answer::Yes : Answer::No};
  if (const auto known = solved_.find(whole); known != solved_.end() && minimized.empty())
    return known->second;

  Branch branch;
  const auto assume = [&](Term condition) { return branch.assume(condition); };
  if (!llvm::all_of(conditions, assume) || !llvm::all_of(congruences(whole), assume)) return {Answer::No};
  const long allowed = std::min(budget_, minimized.empty() ? maxProblemsPerQuery : maxProblemsPerQuery / 4);
  Search search(linear_, minimized, allowed);
  Solution solution{search.explore(std::move(branch)), search.found()};
  budget_ -= allowed - search.problemsLeft();
  if (solution.answer != Answer::Unknown) solved_[whole] = solution;
  return solution;
}

Valuation Solver::smallest(llvm::ArrayRef<Term> conditions, llvm::ArrayRef<Term> wanted,
                           const Valuation& known) {
  if (wanted.empty()) return known;
  // Sizes of zero make true witnesses that convince nobody.
  for (const Int least : {1, 0}) {
    TermList bounded(conditions.begin(), conditions.end());
    for (const Term term : wanted) bounded.push_back(ge(term, term.has(Input | Data) ? least : 0));
    if (const Solution solution = search(bounded, wanted); solution.possible()) return solution.values;
  }
  return known;
}

} // namespace parcheck::solve
