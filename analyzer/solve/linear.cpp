#include "solve/linear.h"

#include <llvm/ADT/IntEqClasses.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace parcheck::solve {

using namespace model;

namespace {

constexpr long costOfProblem = 20;

/// Rows that share no variable with a broken one, even through others, keep their values.
void keepBrokenGroups(System& system) {
  llvm::IntEqClasses tied(static_cast<unsigned>(system.variables.size()));
  for (const Row& row : system.rows)
    for (const Entry& entry : row.parts) tied.join(row.parts.front().variable, entry.variable);
  const auto groupOf = [&](const Row& row) { return tied.findLeader(row.parts.front().variable); };
  llvm::SmallVector<bool, 64> broken(system.variables.size());
  for (const Row& row : system.rows) broken[groupOf(row)] |= !system.holds(row);
  llvm::erase_if(system.rows, [&](const Row& row) { return !broken[groupOf(row)]; });
}

} // namespace

Answer LinearSolver::solve(llvm::ArrayRef<Premise> literals, llvm::ArrayRef<Term> minimized, Values& values) {
  work_ += costOfProblem + static_cast<long>(literals.size());
  System system(work_);
  llvm::SmallMapVector<Term, unsigned, 32> numbers;
  system.rows.reserve(literals.size());
  for (const auto& [literal, reasons] : literals) {
    Row& row = system.rows.emplace_back(Row{literal.is(Kind::Eq), constantPart(literal[0]), {}, reasons});
    for (const auto& [coefficient, part] : monomials(literal[0])) {
      const auto [number, isNew] = numbers.try_emplace(part, numbers.size());
      if (isNew)
        system.variables.push_back({part->range,
                                    std::clamp(values.lookup(part), part->range.low, part->range.high), 0,
                                    static_cast<unsigned>(minimized.end() - llvm::find(minimized, part))});
      row.parts.push_back({coefficient, number->second});
    }
    llvm::sort(row.parts, [](const Entry& a, const Entry& b) { return a.variable < b.variable; });
  }
  if (minimized.empty()) keepBrokenGroups(system);
  const Answer answer = system.rows.empty() ? Answer::Yes : decide(system);
  conflict_ = system.conflict;
  if (answer == Answer::Yes)
    for (const auto& [term, number] : numbers) values[term] = system.variables[number].value;
  return answer;
}

/// Tries the ways of solving from the cheapest on.
Answer LinearSolver::decide(System& system) {
  System whole = system;
  if (!system.simplify(true)) return Answer::No;
  if (const Answer answer = system.project(false);
      answer == Answer::No || (answer == Answer::Yes && system.restore()))
    return answer;
  if (system.project(true) == Answer::Yes && system.restore()) return Answer::Yes;
  system = std::move(whole);
  system.keepAllBounds();
  if (!system.simplify(true)) return Answer::No;
  Answer answer = system.project(false);
  if (answer == Answer::Unknown) answer = system.project(true);
  if (answer == Answer::Unknown) answer = system.sample(isl_);
  return answer == Answer::Yes && !system.restore() ? Answer::Unknown : answer;
}

} // namespace parcheck::solve
