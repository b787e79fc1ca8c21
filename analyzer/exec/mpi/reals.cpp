#include "exec/mpi/reals.h"

#include "model/substitution.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringSwitch.h>

#include <array>
#include <charconv>
#include <cmath>

namespace parcheck::exec::mpi {

using namespace model;

namespace {

constexpr double largestWhole = 0x1p53;

/// Without the type that the executor appends.
llvm::StringRef nameOf(Term apply) {
  return llvm::StringRef(apply->pool->functionInfo(apply).name).rsplit('.').first;
}

std::optional<double> constantOf(Term value) {
  if (!value.is(Meaning::Pure)) return value.constant();
  if (value->args.size() == 1 && nameOf(value) == "real") return value[0].constant();
  double literal = 0;
  return value->args.empty() && !nameOf(value).getAsDouble(literal) ? std::optional(literal) : std::nullopt;
}

std::optional<double> computed(Term apply) {
  if (!apply.is(Meaning::Pure) || apply->args.empty() || apply->args.size() > 2) return std::nullopt;
  const auto first = constantOf(apply[0]);
  const auto last = first ? constantOf(apply->args.back()) : std::nullopt;
  if (!last) return std::nullopt;
  const double a = *first;
  const double b = *last;
  using Result = llvm::StringSwitch<std::optional<double>>;
  if (apply->args.size() == 1)
    return Result(nameOf(apply))
        .Case("whole", std::trunc(a))
        .Case("ceil", std::ceil(a))
        .Case("floor", std::floor(a))
        .Cases({"round", "roundf", "lround"}, std::round(a))
        .Cases({"sqrt", "sqrtf"}, std::sqrt(a))
        .Cases({"fabs", "fabsf", "abs"}, std::fabs(a))
        .Case("cbrt", std::cbrt(a))
        .Case("log", std::log(a))
        .Case("log2", std::log2(a))
        .Default(std::nullopt);
  return Result(nameOf(apply))
      .Case("+", a + b)
      .Case("-", a - b)
      .Case("*", a * b)
      .Case("/", a / b)
      .Case("min", std::min(a, b))
      .Case("max", std::max(a, b))
      .Case("<", a < b)
      .Case("<=", a <= b)
      .Case("==", a == b)
      .Case("pow", std::pow(a, b))
      .Default(std::nullopt);
}

} // namespace

Term foldReals(const ir::Node& node, Term value) {
  const ir::Type type = node.type;
  const auto real = [](const ir::Node& each) { return each.type.kind == ir::TypeKind::Float; };
  if (!real(node) && llvm::none_of(node.kids, real)) return value;
  if (value.isCondition()) {
    const Term tested = value.is(Kind::And) || value.is(Kind::Or) ? Term() : leaves(value).back();
    if (!tested || !tested.is(Meaning::Pure)) return value;
    const bool positive = value == nonZero(tested);
    if (nameOf(tested) == "whole")
      return constantOf(tested[0]) ? value.of((*constantOf(tested[0]) != 0) == positive ? 1 : 0) : value;
    if (const auto result = computed(tested)) return value.of((*result != 0) == positive ? 1 : 0);
    if (node.op != ir::Op::Binary || nameOf(tested) != "<=") return value;
    FunctionInfo less = value->pool->functionInfo(tested);
    less.name.erase(1, 1);
    return ~nonZero(value->pool->apply(value->pool->function(less), {tested[1], tested[0]}));
  }
  const auto exact = computed(value);
  if (!exact || !std::isfinite(*exact)) return value;
  if (type.isInteger()) return std::fabs(*exact) < largestWhole ? value.of(static_cast<Int>(*exact)) : value;
  std::array<char, 32> text{};
  std::to_chars(text.begin(), text.end(), type.size == 4 ? static_cast<float>(*exact) : *exact);
  return value->pool->apply(
      value->pool->function({.name = text.data() + std::string(".f"), .sort = Sort::Real}), {});
}

} // namespace parcheck::exec::mpi
