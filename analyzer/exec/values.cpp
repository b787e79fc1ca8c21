// Dispatch on operations, and arithmetic with the widths of C's types.
#include "exec/executor.h"

#include <llvm/ADT/STLExtras.h>

namespace parcheck::exec {

using namespace model;
using ir::Op;
using ir::Operator;

namespace {

constexpr std::size_t maxVaryingSymbols = 10;

Term fit(Term value, ir::Type type) {
  return type.kind == ir::TypeKind::Unsigned ? wrap(value, 8 * type.size, false) : value;
}

bool isSizeOf(const Node& node) {
  return node.op == Op::Convert ? isSizeOf(node.kids[0]) : node.text == "sizeof";
}

bool isReal(Term value, const char* name) {
  return value.is(Kind::Apply) &&
         llvm::StringRef(value->pool->functionInfo(value).name).split('.').first == name;
}

/// The integer that a floating-point value was converted from.
Term wholeNumber(Term value) {
  if (isReal(value, "real")) return value[0];
  if (isReal(value, "ceil") || isReal(value, "floor")) return wholeNumber(value[0]);
  if (isReal(value, "*") && wholeNumber(value[0]) && wholeNumber(value[1]))
    return wholeNumber(value[0]) * wholeNumber(value[1]);
  return {};
}

} // namespace

Term Executor::eval(const Node& node) {
  ++(open_.region ? regionSteps_ : hostSteps_);
  const auto& kids = node.kids;
  switch (node.op) {
  case Op::Int:
    return constant(node.type.kind == ir::TypeKind::Unsigned ? Int{static_cast<std::uint64_t>(node.value)}
                                                             : Int{node.value});
  case Op::Pure: return pure(node.text, node.type, evalAll(kids));
  case Op::Unknown:
    evalAll(kids);
    return memory_.unknown(node.type, node.value == 1 && !open_.region ? Role::Input : Role::Unknown,
                           node.text);
  case Op::Local: {
    Term& bound = frame().slots[node.value];
    if (!bound) bound = memory_.unknown(ir::pointerType); // A jump went past its declaration.
    return bound;
  }
  case Op::Global: return global(node);
  case Op::Function: return functionAddress(node);
  case Op::Binary: return binary(node);
  case Op::Convert: return convert(node);
  case Op::Offset: return offset(node);
  case Op::Query: return query(node);
  case Op::Let: {
    const Term bound = eval(kids[0]);
    return frame().slots[node.value] = bound;
  }
  case Op::Declare: return declare(node);
  case Op::Allocate: return allocate(node);
  case Op::Load: return load(node);
  case Op::Store: return store(node);
  case Op::Update: return update(node);
  case Op::Old: return old_;
  case Op::Copy: return copy(node);
  case Op::Touch: return touch(node);
  case Op::Block: return block(node);
  case Op::Select: {
    const Term condition = nonZero(eval(kids[0]));
    if (open_.region && open_.region->launch && node.span.line != 0)
      open_.region->branches.push_back({site(node), scope_, state_.path, condition});
    return branch(condition, [&] { return eval(kids[1]); }, [&] { return eval(kids[2]); });
  }
  case Op::Cleanup: return cleanup(node);
  case Op::Call: return call(node);
  case Op::Barrier: return barrier(node, node.as<ir::BarrierKind>());
  case Op::Message: return eval(kids.back());
  case Op::Atomic: return atomic(node);
  case Op::Gap: {
    const TermList arguments = evalAll(kids);
    gap(node, node.text);
    return opaqueCall(node, arguments);
  }
  case Op::Built: classes_.set(eval(kids[0]), *frame().routine->unit, node.value); break;
  case Op::Loop: loop(node); break;
  case Op::Jump: jump(frames_.size(), node.value); break;
  case Op::Label: land(node.value); break;
  case Op::Stop: stop(); break;
  case Op::Throw: raise(node); break;
  case Op::Try: attempt(node); break;
  case Op::Directive: directive(node); break;
  case Op::Clause: break;
  case Op::Iteration: iteration(node); break;
  case Op::Acquire: acquire(node, eval(kids[0])); break;
  case Op::Release: release(node, eval(kids[0])); break;
  case Op::Launch: launch(node); break;
  }
  return constant(0);
}

TermList Executor::evalAll(llvm::ArrayRef<Node> nodes) {
  TermList values;
  for (const Node& node : nodes) values.push_back(eval(node));
  return values;
}

Term Executor::pure(const std::string& name, ir::Type type, llvm::ArrayRef<Term> arguments) {
  if (!open_.region && sortOf(type) != Sort::Real) memory_.noteRounding(arguments);
  const Term value = terms_.apply(
      terms_.function({.name = name + suffixOf(type), .sort = sortOf(type), .range = rangeOf(type)}),
      arguments);
  return type.kind == ir::TypeKind::Bool ? nonZero(value) : value;
}

Term Executor::offset(const Node& node) {
  const Term base = eval(node.kids[0]);
  const Term index = unwrap(eval(node.kids[1]), 64);
  const Term address = base + index * unwrap(eval(node.kids[2]), 64);
  if (!open_.region) return address;
  Term inside = inRows_.lookup(base);
  // An array of one element at the end of a record stands for a longer one.
  if (const Term length = node.kids.size() > 3 && !index.constant() ? eval(node.kids[3]) : Term();
      length && length->range.high > 1)
    inside = all(terms_, {inside ? inside : terms_.truth(true), ge(index, 0), lt(index, length)});
  if (inside) inRows_[address] = inside;
  return address;
}

Term Executor::binary(const Node& node) {
  const Term left = eval(node.kids[0]);
  const Term right = eval(node.kids[1]);
  const auto op = node.as<Operator>();
  if (node.kids[0].type.kind == ir::TypeKind::Float) {
    static constexpr std::array names = {"+", "-", "*",   "/",   "%", "<<", ">>", "&",
                                         "|", "^", "min", "max", "<", "<=", "==", "=="};
    const Term value =
        pure(names[node.value], op >= Operator::Less ? ir::boolType : node.type, {left, right});
    return op == Operator::NotEqual ? ~value : value;
  }
  switch (op) {
  case Operator::Add: return fit(left + right, node.type);
  case Operator::Subtract: return fit(left - right, node.type);
  case Operator::Multiply:
    if (!open_.region &&
        (isSizeOf(node.kids[0]) || isSizeOf(node.kids[1]) || run_.byteCounts.contains(unwrap(left, 64)) ||
         run_.byteCounts.contains(unwrap(right, 64))))
      run_.byteCounts.insert(unwrap(left * right, 64));
    return fit(left * right, node.type);
  case Operator::Divide:
  case Operator::Remainder: return divide(node, left, right);
  case Operator::ShiftLeft: return fit(left * powerOfTwo(right), node.type);
  case Operator::ShiftRight: return div(left, powerOfTwo(right));
  case Operator::BitAnd:
    // An unsigned mask such as ~3u has ones up to the width, which a negative mask says in one run.
    for (const auto& [value, mask] : {std::pair(left, right), std::pair(right, left)})
      if (mask.constant() && node.type.kind == ir::TypeKind::Unsigned)
        return bitwise(Meaning::BitAnd, value, wrap(mask, 8 * node.type.size, true));
    return bitwise(Meaning::BitAnd, left, right);
  case Operator::BitOr: return bitwise(Meaning::BitOr, left, right);
  case Operator::BitXor: return bitwise(Meaning::BitXor, left, right);
  case Operator::Min: return min(left, right);
  case Operator::Max: return max(left, right);
  case Operator::Less: return atLeastZero(right - left - 1);
  case Operator::LessEqual: return atLeastZero(right - left);
  case Operator::Equal: return eq(left, right);
  case Operator::NotEqual: return ne(left, right);
  default: return memory_.unknown(node.type);
  }
}

Term Executor::atLeastZero(Term difference) {
  const Term holds = ge(difference, 0);
  // A test that a small grid makes needless still says how much work the kernel expects.
  if (holds.constant() && difference.has(Instance) && open_.region && open_.region->launch)
    open_.region->launch->limits.push_back(holds.isTrue() ? difference : -difference - 1);
  return holds;
}

Term Executor::divide(const Node& node, Term left, Term right) {
  if (right.isFalse()) return memory_.unknown(node.type);
  if (right.has(Open)) {
    Term positive = ge(right, 1);
    for (const Term factor : right.is(Kind::Product) ? factors(right) : TermList()) positive &= ge(factor, 1);
    state_.given &= implies(state_.path, positive);
  }
  const bool ofSizes = left->range.low < 0 && !left.constant() && !left.has(Instance | Pending) &&
                       (isSumOfSizes(left) || isSumOfSizes(left + 1 - right)) &&
                       (right.has(Open) || right->range.low >= 0);
  if (ofSizes) state_.given &= implies(state_.path, ge(left, 0));
  const bool unsignedOperands =
      node.type.kind == ir::TypeKind::Unsigned || ofSizes ||
      (assuming(ge(left, 0), state_.path).isTrue() && (right.has(Open) || right->range.low >= 0));
  if (node.as<Operator>() == Operator::Remainder)
    return unsignedOperands ? mod(left, right) : remainder(left, right);
  const Term result = unsignedOperands ? div(left, right) : quotient(left, right);
  if (!open_.region) run_.divisions.push_back({site(node), left, right, result});
  return result;
}

Term Executor::convert(const Node& node) {
  const ir::Type from = node.kids[0].type;
  const ir::Type to = node.type;
  const Term value = eval(node.kids[0]);
  if (to.kind == ir::TypeKind::Float)
    return from.kind == ir::TypeKind::Float ? value : pure("real", {ir::TypeKind::Float, 8}, value);
  if (from.kind == ir::TypeKind::Float) return realToInteger(node, value);
  if (to.kind == ir::TypeKind::Bool) return nonZero(value);
  if (open_.region && open_.region->launch && from.size == 4 && to.size == 8 && value.has(Instance))
    hazard(Hazard::Kind::NarrowIndex, site(node.kids[0]), site(node), terms_.truth(true), value);
  if (!to.isInteger() || rangeOf(from).within(rangeOf(to))) return value;
  const Term converted = wrap(value, 8 * to.size, to.kind == ir::TypeKind::Signed);
  // Sizes that were taken not to be negative must not be so in a witness either.
  if (converted == value && to.kind == ir::TypeKind::Unsigned && value->range.low < 0)
    for (const Term size : leaves(value))
      if (size.is(Role::Input)) state_.given &= ge(size, 0);
  return converted;
}

Term Executor::realToInteger(const Node& node, Term value) {
  if (const Term whole = wholeNumber(value); whole && whole.constant())
    return node.type.kind == ir::TypeKind::Bool ? nonZero(whole) : whole;
  // Grids are often sized as ceil(n / (float)block), which is exact for the sizes that matter.
  const bool up = isReal(value, "ceil");
  const Term ratio = up || isReal(value, "floor") ? value[0] : value;
  if (!open_.region && node.type.kind != ir::TypeKind::Bool) {
    if (const Term whole = wholeNumber(ratio)) return whole;
    if (isReal(ratio, "/") && wholeNumber(ratio[0]) && wholeNumber(ratio[1])) {
      const Term divisor = wholeNumber(ratio[1]);
      const Term dividend = up ? wholeNumber(ratio[0]) + divisor - 1 : wholeNumber(ratio[0]);
      run_.divisions.push_back({site(node), dividend, divisor, quotient(dividend, divisor)});
      return run_.divisions.back().result;
    }
  }
  return pure("whole", node.type, value);
}

Term Executor::query(const Node& node) {
  const auto what = node.as<ir::Query>();
  if (what < ir::Query::ThreadNumber) return launchQuery(what);
  if (what >= ir::Query::GlobalSize) return rangeQuery(what);
  if (what == ir::Query::MaxThreads) return clock(Clock::MaxThreads);
  if (what == ir::Query::SetMaxThreads) setClock(Clock::MaxThreads, eval(node.kids[0]));
  if (what == ir::Query::RaiseSharedLimit) run_.raisesSharedLimit = true;
  if (what == ir::Query::WaitForKernels) awaitDevice();
  if (what >= ir::Query::SetMaxThreads) return constant(0);
  const bool league = what == ir::Query::TeamNumber || what == ir::Query::LeagueSize;
  const bool size = what == ir::Query::TeamSize || what == ir::Query::LeagueSize;
  const Scope* fork = innermost([&](const Scope& scope) {
    return league ? scope.kind == ScopeKind::League
                  : scope.kind == ScopeKind::Team ||
                        (!size && (scope.kind == ScopeKind::Task || scope.kind == ScopeKind::TaskLoop));
  });
  if (!fork) return constant(size ? 1 : 0);
  if (size) return fork->size;
  return fork->kind == ScopeKind::TaskLoop
             ? terms_.symbol("thread", Role::Unknown, {0, rangeOf(ir::intType).high})
             : fork->ids.front();
}

TermList Executor::varyingSymbols(llvm::ArrayRef<Term> sources) const {
  // Outside regions code runs once, so the trips of the loops around it decide every value.
  TermList symbols = open_.region ? symbolsSince(sources, open_.region->age) : TermList();
  for (const Scope* scope : scopesBetween(open_.region ? open_.region->outside : scope_))
    if (scope->kind == ScopeKind::Loop && !scope->ids.front().constant())
      symbols.push_back(scope->ids.front());
  return symbols;
}

Term Executor::approximate(ir::Type type, llvm::ArrayRef<Term> sources) {
  const TermList symbols = varyingSymbols(sources);
  const bool synchronized = llvm::any_of(sources, [](Term source) { return source.has(Synchronized); });
  if (symbols.size() > maxVaryingSymbols)
    return memory_.unknown(type, synchronized ? Role::Synchronized : Role::Unknown);
  return terms_.apply(terms_.newFunction({.name = "some",
                                          .meaning = Meaning::Approximate,
                                          .sort = sortOf(type),
                                          .range = rangeOf(type),
                                          .synchronized = synchronized}),
                      symbols);
}

} // namespace parcheck::exec
