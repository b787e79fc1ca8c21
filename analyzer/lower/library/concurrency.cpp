// Locks, atomics and thread numbers: OpenMP's routines, the standard library's classes and the built-ins.
#include "lower/library/library.h"
#include "lower/library/library_call.h"

#include <llvm/ADT/StringSwitch.h>

namespace parcheck::lower::library {

using namespace clang;

namespace {

constexpr std::int64_t ownsLockOffset = 8;

bool isGuard(llvm::StringRef name) {
  return name == "lock_guard" || name == "unique_lock" || name == "scoped_lock";
}

Node acquire(const LibraryCall& call, const Expr* operand, const Node& lock, bool nests) {
  return call.accessTo(operand, make(Op::Acquire, {}, nests, lock));
}

Node tryLock(LibraryCall& call, const Expr* operand, const Node& lock) {
  return call.done(
      select(unknown(ir::boolType),
             sequence(call.accessTo(operand, make(Op::Acquire, {}, 2, lock)), integer(1, call.type)),
             integer(0, call.type)));
}

std::optional<Node> runtimeRoutine(LibraryCall& call) {
  const auto what = llvm::StringSwitch<std::optional<ir::Query>>(call.name)
                        .Case("omp_get_thread_num", ir::Query::ThreadNumber)
                        .Case("omp_get_num_threads", ir::Query::TeamSize)
                        .Cases({"omp_get_max_threads", "omp_get_thread_limit"}, ir::Query::MaxThreads)
                        .Case("omp_get_team_num", ir::Query::TeamNumber)
                        .Case("omp_get_num_teams", ir::Query::LeagueSize)
                        .Default(std::nullopt);
  if (what) return call.done(query(*what, ir::intType));
  if (call.size() >= 1) {
    const Expr* operand = call.expressions.front();
    const Node& first = call.arguments.front();
    if (call.name == "omp_set_num_threads")
      return call.done(make(Op::Query, {}, ir::Query::SetMaxThreads, first));
    if (call.is({"omp_test_lock", "omp_test_nest_lock"})) return tryLock(call, operand, first);
    const bool takes =
        call.is({"omp_set_lock", "omp_set_nest_lock", "pthread_mutex_lock", "pthread_spin_lock"});
    if (takes ||
        call.is({"omp_unset_lock", "omp_unset_nest_lock", "pthread_mutex_unlock", "pthread_spin_unlock"})) {
      Node step = takes ? acquire(call, operand, first, call.name != "omp_set_lock")
                        : call.accessTo(operand, make(Op::Release, {}, 0, first));
      if (takes && call.name.starts_with("omp_")) {
        call.touch(ir::TouchKind::Read, operand, first, integer(1));
        step.kids.push_back(integer(1));
      }
      call.add(std::move(step));
      return call.done(integer(0));
    }
    if (call.name.starts_with("omp_init_") || call.name.starts_with("omp_destroy_"))
      if (call.name.find("_lock") != std::string::npos) {
        call.touch(ir::TouchKind::Write, operand, first, integer(1));
        return call.done();
      }
    if (call.is({"omp_target_alloc", "omp_alloc"}))
      return call.done(call.function.at(call.site.expression, allocate(ir::Space::Device, first)));
  }
  const bool touchesData =
      llvm::any_of(call.expressions,
                   [](const Expr* operand) { return operand->getType()->isPointerType(); }) &&
      !llvm::StringRef(call.name).ends_with("_lock");
  return call.name.starts_with("omp_") && !touchesData ? std::optional(call.done()) : std::nullopt;
}

std::optional<Node> mutex(LibraryCall& call) {
  const llvm::StringRef name = className(call.objectType);
  const Expr* operand = call.objectExpression;
  if (name.ends_with("mutex")) {
    if (call.name == "try_lock") return tryLock(call, operand, call.object);
    if (call.name == "lock")
      return call.done(acquire(call, operand, call.object, name.starts_with("recursive")));
    if (call.name == "unlock") return call.done(call.onObject(make(Op::Release, {}, 0, call.object)));
  } else if (isGuard(name)) {
    const Node owns = field(call.object, ownsLockOffset);
    const bool constructs =
        call.name.empty() && call.size() == 1 && className(call.typeOf(0)).ends_with("mutex");
    if (call.name.empty() && call.size() == 2 && className(call.typeOf(0)).ends_with("mutex") &&
        llvm::is_contained({"defer_lock_t", "adopt_lock_t"}, className(call.typeOf(1)))) {
      call.add(store(call.object, call.arguments[0]));
      return call.done(
          store(owns, integer(className(call.typeOf(1)) == "adopt_lock_t" ? 1 : 0, ir::boolType)));
    }
    if (constructs) call.add(store(call.object, call.arguments[0]));
    if (constructs || call.is({"lock", "unlock"})) {
      const Node lock = load(call.object, ir::pointerType);
      call.add(call.name == "unlock" ? call.onObject(make(Op::Release, {}, 0, lock))
                                     : acquire(call, constructs ? call.expressions[0] : operand, lock, true));
      return call.done(store(owns, integer(call.name == "unlock" ? 0 : 1, ir::boolType)));
    }
  } else if (name != "shared_lock" && !name.starts_with("condition_variable") && name != "thread" &&
             name != "jthread" && name != "barrier" && name != "latch") {
    return std::nullopt;
  }
  if (call.name.empty() && call.size() == 0)
    return call.done(isGuard(name) ? store(field(call.object, ownsLockOffset), integer(0, ir::boolType))
                                   : Node{});
  return call.unknownOrder("this use of std::" + name.str() + " is not modelled");
}

std::optional<Node> atomicClass(LibraryCall& call) {
  const llvm::StringRef name = className(call.objectType);
  if (name != "atomic" && name != "__atomic_base" && name != "atomic_ref" && name != "atomic_flag")
    return std::nullopt;
  const QualType held =
      name == "atomic_flag" ? call.function.context.BoolTy : typeArgument(call.objectType, 0);
  const ir::Type type = call.function.unit.typeOf(held);
  if (type.kind == ir::TypeKind::Record)
    return call.done(
        call.function.gap(call.site.expression, "an atomic class object is not modelled", call.type));
  // SYCL's older `atomic` refers to its value too.
  const bool refers = name == "atomic_ref" || call.inNamespace("sycl");
  if (call.name.empty())
    return call.done(call.size() == 0
                         ? Node{}
                         : call.onObject(store(call.object, name == "atomic_ref" ? call.arguments[0]
                                                            : refers             ? pointerIn(call, 0)
                                                                                 : call.scalar(0))));
  const Node place = refers ? call.bind(load(call.object, ir::pointerType)) : call.object;
  if (call.is({"load", "test", "wait"}) || isa<CXXConversionDecl>(call.site.callee))
    return call.done(atomically(place, type, call.onObject(load(place, type))));
  if (call.is({"notify_one", "notify_all", "is_lock_free"})) return call.done();
  const bool steps = call.is({"operator++", "operator--"});
  const bool compares = call.name.starts_with("compare_");
  if (compares)
    call.touch(ir::TouchKind::Write, call.expressions[0], call.arguments[0], call.function.bytesOf(held));
  const Node operand = steps                                                   ? integer(1)
                       : call.size() == 0 || compares || name == "atomic_flag" ? unknown(type)
                                                                               : call.scalar(0);
  const Node scale = held->isPointerType() ? call.function.bytesOf(held->getPointeeType()) : integer(1);
  Node changed = atomicUpdate(call.function, call.name, call.objectExpression, place, type, operand, scale);
  // The operators give the new value, except those written after their operand.
  if (call.name.starts_with("operator") && !(steps && call.size() == 1)) changed.kids.back().value = 0;
  return call.done(compares ? sequence(std::move(changed), call.unknownResult()) : std::move(changed));
}

std::optional<Node> syncBuiltin(LibraryCall& call) {
  if (!call.name.starts_with("__sync_") || call.size() == 0) return std::nullopt;
  const ir::Type type =
      call.function.unit.typeOf(call.expressions[0]->IgnoreParenImpCasts()->getType()->getPointeeType());
  const llvm::StringRef name = call.name;
  const llvm::StringRef verb =
      name.contains("fetch_and") ? name.rsplit("fetch_and").second : name.split("_and_fetch").first;
  Node changed = atomicUpdate(call.function, verb, call.expressions[0], call.arguments[0], type,
                              call.size() == 2 ? call.arguments[1] : unknown(type));
  if (name.contains("_and_fetch")) changed.kids.back().value = 0;
  return call.done(name.contains("bool_compare") ? sequence(std::move(changed), call.unknownResult())
                                                 : std::move(changed));
}

} // namespace

Node atomicUpdate(FunctionLowering& function, llvm::StringRef name, const Expr* operand, const Node& address,
                  ir::Type type, Node value, Node scale) {
  static constexpr std::pair<const char*, Operator> words[] = {
      {"compare", Operator::Other}, {"test", Operator::Other}, {"nand", Operator::Other},
      {"add", Operator::Add},       {"+", Operator::Add},      {"sub", Operator::Subtract},
      {"-", Operator::Subtract},    {"min", Operator::Min},    {"max", Operator::Max},
      {"xor", Operator::BitXor},    {"^", Operator::BitXor},   {"and", Operator::BitAnd},
      {"&", Operator::BitAnd},      {"_or", Operator::BitOr},  {"cor", Operator::BitOr},
      {"|", Operator::BitOr}};
  const auto* const word =
      llvm::find_if(words, [&](const auto& entry) { return name.contains_insensitive(entry.first); });
  Node changed;
  if (word == std::end(words) || word->second == Operator::Other)
    changed = word == std::end(words) ? convert(std::move(value), type) : unknown(type);
  else if (type == ir::pointerType)
    changed =
        element(old(type), std::move(value),
                word->second == Operator::Add ? std::move(scale)
                                              : binary(Operator::Subtract, integer(0), std::move(scale)));
  else
    changed = binary(word->second, old(type), convert(std::move(value), type));
  if (const auto* unary = dyn_cast<UnaryOperator>(operand->IgnoreParenCasts());
      unary && unary->getOpcode() == UO_AddrOf)
    operand = unary->getSubExpr();
  return atomically(address, type, function.access(operand, update(address, std::move(changed), true)));
}

Node atomicExpression(FunctionLowering& function, const AtomicExpr* expression) {
  const ir::Type type = function.unit.typeOf(expression->getValueType());
  const llvm::StringRef name = expression->getOpAsString();
  if (type.kind == ir::TypeKind::Record || name.ends_with("__atomic_load") ||
      name.ends_with("__atomic_exchange"))
    return function.gap(expression, "this form of atomic operation is not modelled",
                        function.unit.typeOf(expression->getType()));
  Nodes list;
  const Node place = function.bind(list, function.value(expression->getPtr()));
  if (name.contains("load") || name.contains("test_and_set") || name.contains("clear")) {
    list.push_back(name.contains("load")
                       ? atomically(place, type, function.access(expression->getPtr(), load(place, type)))
                       : atomicUpdate(function, "test", expression->getPtr(), place, type, {}));
    return block(std::move(list));
  }
  Node operand = function.value(expression->getVal1());
  if (expression->isCmpXChg())
    list.push_back(
        function.access(expression->getVal1(), touch(ir::TouchKind::Write, operand, integer(type.size))));
  list.push_back(atomicUpdate(
      function, name.drop_front(name.find("atomic") + 6), expression->getPtr(), place, type,
      expression->isCmpXChg() || name.ends_with("__atomic_store") ? unknown(type) : std::move(operand)));
  if (name.ends_with("_fetch")) list.back().kids.back().value = 0;
  if (expression->isCmpXChg()) list.push_back(unknown(ir::boolType));
  return block(std::move(list));
}

std::optional<Node> destroy(FunctionLowering& function, QualType type, const Node& object,
                            const Stmt* where) {
  if (!isGuard(className(type))) return destroyOwned(function, type, object, where);
  return select(load(field(object, ownsLockOffset), ir::boolType),
                function.at(where, make(Op::Release, {}, 0, load(object, ir::pointerType))));
}

std::optional<Node> concurrency(LibraryCall& call) {
  if (call.name == "call_once" && call.inNamespace("std")) {
    // One caller runs the function while the others wait, so that its accesses are ordered before all later
    // ones.
    return call.unknownOrder("what 'std::call_once' runs is not followed");
  }
  if (call.is({"lock", "try_lock"}) && call.objectType.isNull() && call.inNamespace("std"))
    return call.unknownOrder("'std::" + call.name + "' is not modelled");
  if (call.objectType.isNull())
    return call.name.starts_with("__sync_") ? syncBuiltin(call) : runtimeRoutine(call);
  if (auto lowered = atomicClass(call)) return lowered;
  return call.inNamespace("std") ? mutex(call) : std::nullopt;
}

} // namespace parcheck::lower::library
