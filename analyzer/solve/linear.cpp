#include "solve/linear.h"

#include "solve/presolve.h"

#include <isl/ctx.h>
#include <isl/mat.h>
#include <isl/options.h>
#include <isl/point.h>
#include <isl/set.h>
#include <isl/space.h>
#include <isl/val.h>
#include <llvm/ADT/EquivalenceClasses.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <array>

namespace parcheck::solve {
namespace {

using model::Int;
using model::Range;
using model::Term;

constexpr unsigned long maxOperations = 30000;

template <auto Function> struct Deleter {
  void operator()(auto* object) const { Function(object); }
};
using Point = std::unique_ptr<isl_point, Deleter<isl_point_free>>;
using Value = std::unique_ptr<isl_val, Deleter<isl_val_free>>;

isl_val* toIsl(isl_ctx* context, Int value) {
  const Int size = value < 0 ? -value : value;
  isl_val* result = isl_val_int_from_chunks(context, 2, sizeof(std::uint64_t), &size);
  return value < 0 ? isl_val_neg(result) : result;
}

std::optional<Int> fromIsl(const Value& value) {
  Int size = 0;
  if (!value || isl_val_n_abs_num_chunks(value.get(), sizeof(std::uint64_t)) > 2) return std::nullopt;
  isl_val_get_abs_num_chunks(value.get(), sizeof(std::uint64_t), &size);
  if (size < 0 || size > model::unbounded) return std::nullopt;
  return isl_val_is_neg(value.get()) == isl_bool_true ? -size : size;
}

class Sampler {
public:
  Sampler(isl_ctx* context, const System& system, llvm::ArrayRef<Term> minimized, Values& values)
      : context_(context), system_(system), minimized_(minimized), values_(values) {}

  Answer solve(const std::vector<Row>& tied) {
    llvm::MapVector<Term, int> columns;
    for (const Row& row : tied)
      for (const model::Monomial& monomial : row.parts) columns.try_emplace(monomial.part, 0);
    std::vector<Term> order;
    for (const Term variable : minimized_)
      if (columns.contains(variable)) order.push_back(variable);
    const bool minimize = !order.empty();
    for (const auto& [variable, column] : columns)
      if (!llvm::is_contained(minimized_, variable)) order.push_back(variable);
    for (const auto [column, variable] : llvm::enumerate(order))
      columns[variable] = static_cast<int>(column) + 1;

    // Large bounds join in only where a point breaks them.
    std::vector<Row> rows = tied;
    const auto addBounds = [&](auto wanted) {
      const std::size_t before = rows.size();
      for (const Term variable : order) {
        const Range bounds = system_.variables.lookup(variable);
        if (wanted(variable, bounds.low, -1)) rows.push_back({false, -bounds.low, {{1, variable}}});
        if (wanted(variable, bounds.high, 1)) rows.push_back({false, bounds.high, {{-1, variable}}});
      }
      return rows.size() > before;
    };
    addBounds([&](Term, Int bound, int side) {
      return bound * side < largestUsefulBound || (minimize && side < 0);
    });
    do {
      if (const Answer answer = sample(rows, columns, minimize); answer != Answer::Yes) return answer;
    } while (addBounds(
        [&](Term variable, Int bound, int side) { return values_[variable] * side > bound * side; }));
    return Answer::Yes;
  }

private:
  isl_mat* matrix(const std::vector<Row>& rows, bool equalities,
                  const llvm::MapVector<Term, int>& columns) const {
    const auto count = llvm::count_if(rows, [&](const Row& row) { return row.equality == equalities; });
    isl_mat* result = isl_mat_add_zero_rows(isl_mat_alloc(context_, 0, columns.size() + 1), count);
    int at = 0;
    const auto set = [&](int column, Int value) {
      result = value == static_cast<int>(value)
                   ? isl_mat_set_element_si(result, at, column, static_cast<int>(value))
                   : isl_mat_set_element_val(result, at, column, toIsl(context_, value));
    };
    for (const Row& row : rows) {
      if (row.equality != equalities) continue;
      set(0, row.constant);
      for (const auto& [coefficient, variable] : row.parts) set(columns.lookup(variable), coefficient);
      ++at;
    }
    return result;
  }

  Answer sample(const std::vector<Row>& rows, const llvm::MapVector<Term, int>& columns, bool minimize) {
    isl_ctx_reset_operations(context_);
    isl_ctx_reset_error(context_);
    isl_basic_set* set = isl_basic_set_from_constraint_matrices(
        isl_space_set_alloc(context_, 0, columns.size()), matrix(rows, true, columns),
        matrix(rows, false, columns), isl_dim_cst, isl_dim_set, isl_dim_param, isl_dim_div);
    const Point point(minimize ? isl_set_sample_point(isl_basic_set_lexmin(set))
                               : isl_basic_set_sample_point(set));
    if (!point || isl_ctx_last_error(context_) != isl_error_none) return Answer::Unknown;
    if (isl_point_is_void(point.get()) == isl_bool_true) return Answer::No;
    for (const auto& [variable, column] : columns) {
      const auto value = fromIsl(Value(isl_point_get_coordinate_val(point.get(), isl_dim_set, column - 1)));
      if (!value) return Answer::Unknown;
      values_[variable] = *value;
    }
    return Answer::Yes;
  }

  isl_ctx* context_;
  const System& system_;
  llvm::ArrayRef<Term> minimized_;
  Values& values_;
};

} // namespace

void LinearSolver::Free::operator()(isl_ctx* context) const { isl_ctx_free(context); }

Answer LinearSolver::solve(llvm::ArrayRef<Term> literals, llvm::ArrayRef<Term> minimized, Values& values) {
  // Eliminating a variable may lose its large bounds, and its turn to be made small.
  for (bool eliminate = minimized.empty();; eliminate = false) {
    System system(literals);
    if (!system.simplify(eliminate)) return Answer::No;
    if (const Answer answer = sample(system, minimized, values);
        answer != Answer::Yes || system.restore(values))
      return answer;
  }
}

Answer LinearSolver::sample(const System& system, llvm::ArrayRef<Term> minimized, Values& values) {
  // Values from the caller's previous point stay wherever they still fit.
  for (const auto& [variable, bounds] : system.variables)
    values[variable] = std::clamp(values.lookup(variable), bounds.low, bounds.high);

  if (minimized.empty() && llvm::all_of(system.rows, [&](const Row& row) { return row.holds(values); }))
    return Answer::Yes;
  if (const Answer answer = system.project(minimized, values); answer != Answer::Unknown) return answer;

  ++hardProblems_;
  if (!context_) {
    context_.reset(isl_ctx_alloc());
    isl_options_set_on_error(context_.get(), ISL_ON_ERROR_CONTINUE);
    isl_ctx_set_max_operations(context_.get(), maxOperations);
  }
  llvm::EquivalenceClasses<Term> tied;
  for (const Row& row : system.rows)
    for (const model::Monomial& monomial : row.parts) tied.unionSets(row.parts.front().part, monomial.part);
  llvm::MapVector<Term, std::vector<Row>> groups;
  for (const Row& row : system.rows) groups[tied.getLeaderValue(row.parts.front().part)].push_back(row);
  Answer answer = Answer::Yes;
  for (const auto& [leader, rows] : groups) {
    if (llvm::all_of(rows, [&](const Row& row) { return row.holds(values); })) continue;
    const Answer found = Sampler(context_.get(), system, minimized, values).solve(rows);
    if (found == Answer::No) return found;
    if (found == Answer::Unknown) answer = found;
  }
  return answer;
}

} // namespace parcheck::solve
