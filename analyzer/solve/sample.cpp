// Hands the systems that projection leaves open to isl.
#include "solve/linear.h"

#include <isl/ctx.h>
#include <isl/mat.h>
#include <isl/options.h>
#include <isl/point.h>
#include <isl/set.h>
#include <isl/space.h>
#include <isl/val.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>

#include <algorithm>
#include <array>

namespace parcheck::solve {
namespace {

using model::Int;
using Columns = llvm::SmallVector<unsigned, 16>;

// One of isl's operations costs in proportion to its tableau, and far more than a step of projection.
constexpr std::size_t maxCells = 1200;
constexpr std::array<long, 2> operationLimits{600, 5000};
constexpr long cellOperationsPerStep = 60;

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

isl_mat* matrix(isl_ctx* context, const std::vector<Row>& rows, bool equalities, const Columns& columns) {
  const auto count = llvm::count_if(rows, [&](const Row& row) { return row.equality == equalities; });
  isl_mat* result = isl_mat_add_zero_rows(isl_mat_alloc(context, 0, columns.size() + 1), count);
  int at = 0;
  const auto set = [&](std::ptrdiff_t column, Int value) {
    result = value == static_cast<int>(value)
                 ? isl_mat_set_element_si(result, at, static_cast<int>(column), static_cast<int>(value))
                 : isl_mat_set_element_val(result, at, static_cast<int>(column), toIsl(context, value));
  };
  for (const Row& row : rows) {
    if (row.equality != equalities) continue;
    set(0, row.constant);
    for (const auto& [coefficient, variable] : row.parts)
      set(llvm::find(columns, variable) - columns.begin() + 1, coefficient);
    ++at;
  }
  return result;
}

Answer findPoint(isl_ctx* context, const std::vector<Row>& rows, const Columns& columns,
                 std::vector<Variable>& variables) {
  isl_ctx_reset_operations(context);
  isl_ctx_reset_error(context);
  isl_basic_set* set = isl_basic_set_from_constraint_matrices(
      isl_space_set_alloc(context, 0, columns.size()), matrix(context, rows, true, columns),
      matrix(context, rows, false, columns), isl_dim_cst, isl_dim_set, isl_dim_param, isl_dim_div);
  const Point point(isl_basic_set_sample_point(set));
  if (!point || isl_ctx_last_error(context) != isl_error_none) return Answer::Unknown;
  if (isl_point_is_void(point.get()) == isl_bool_true) return Answer::No;
  for (const auto [column, variable] : llvm::enumerate(columns)) {
    const auto value =
        fromIsl(Value(isl_point_get_coordinate_val(point.get(), isl_dim_set, static_cast<int>(column))));
    if (!value) return Answer::Unknown;
    variables[variable].value = *value;
  }
  return Answer::Yes;
}

} // namespace

void IslContext::Free::operator()(isl_ctx* context) const { isl_ctx_free(context); }

Answer System::sample(IslContext& isl) {
  Columns columns;
  conflict = 0;
  for (const Row& row : rows) {
    conflict |= reasonsOf(row);
    for (const Entry& entry : row.parts)
      if (!llvm::is_contained(columns, entry.variable)) columns.push_back(entry.variable);
  }
  if (rows.size() * columns.size() > maxCells) return Answer::Unknown;
  if (!isl.handle) {
    isl.handle.reset(isl_ctx_alloc());
    isl_options_set_on_error(isl.handle.get(), ISL_ON_ERROR_CONTINUE);
  }
  for (Variable& variable : variables)
    variable.value = std::clamp(variable.value, variable.bounds.low, variable.bounds.high);

  // Large bounds join in only where a point breaks them.
  std::vector<Row> given = rows;
  const auto addBounds = [&](auto wanted) {
    const std::size_t before = given.size();
    for (const unsigned column : columns) {
      const Variable& variable = variables[column];
      if (wanted(variable, variable.bounds.low, -1))
        given.push_back({false, -variable.bounds.low, {{1, column}}});
      if (wanted(variable, variable.bounds.high, 1))
        given.push_back({false, variable.bounds.high, {{-1, column}}});
    }
    return given.size() > before;
  };
  addBounds([](const Variable&, Int bound, int side) { return bound * side < largestUsefulBound; });
  do {
    // isl does not say how many operations it took, so the limit at which it succeeds is charged.
    Answer answer = Answer::Unknown;
    for (const long limit : operationLimits) {
      if (answer != Answer::Unknown) break;
      isl_ctx_set_max_operations(isl.handle.get(), limit);
      *work_ += limit * static_cast<long>(given.size() * columns.size()) / cellOperationsPerStep;
      answer = findPoint(isl.handle.get(), given, columns, variables);
    }
    if (answer != Answer::Yes) return answer;
  } while (addBounds(
      [](const Variable& variable, Int bound, int side) { return variable.value * side > bound * side; }));
  return Answer::Yes;
}

} // namespace parcheck::solve
