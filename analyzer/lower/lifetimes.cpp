// The ends of objects' lives: of variables, of temporaries, of the parts of an object, and by `delete`.
#include "lower/function_lowering.h"
#include "lower/library/library.h"
#include "lower/mpi/mpi.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/SaveAndRestore.h>

namespace parcheck::lower {

using namespace clang;

namespace {

const CXXRecordDecl* completeClass(QualType type) {
  const CXXRecordDecl* record = type.isNull() ? nullptr : type->getAsCXXRecordDecl();
  return record && record->hasDefinition() && !record->isDependentContext() && !record->isInvalidDecl()
             ? record->getDefinition()
             : nullptr;
}

bool runsOwnCode(const CXXDestructorDecl* destructor) {
  if (!destructor || !destructor->isUserProvided()) return false;
  const auto* body = dyn_cast_or_null<CompoundStmt>(destructor->getBody());
  return body ? !body->body_empty() : !keepsToItself(destructor->getTemplateInstantiationPattern());
}

} // namespace

Node FunctionLowering::built(const Node& place, QualType type) {
  const CXXRecordDecl* record = completeClass(type);
  if (!record || !record->isPolymorphic() || record->getNumVBases() > 0 || unit.isLibrary(record)) return {};
  return make(Op::Built, {}, unit.classIndex(record), place);
}

Nodes FunctionLowering::destroyParts(const Node& place, const CXXRecordDecl* record, const Stmt* where) {
  Nodes steps;
  if (record->isUnion() || record->isDependentContext()) return steps;
  const auto add = [&](std::int64_t offset, QualType type) {
    if (auto step = destroy(field(place, offset), type, where)) steps.insert(steps.begin(), std::move(*step));
  };
  for (const CXXBaseSpecifier& base : record->bases()) add(baseOffset(record, base), base.getType());
  for (const FieldDecl* member : record->fields()) add(offsetOf(member), member->getType());
  return steps;
}

std::optional<Node> FunctionLowering::destroy(const Node& place, QualType type, const Stmt* where) {
  if (const auto* array = type.isNull() ? nullptr : context.getAsConstantArrayType(type)) {
    const QualType member = array->getElementType();
    if (!destroy(place, member, where)) return std::nullopt;
    return repeat(integer(array->getSExtSize()), [&](const Node& index) {
      return destroy(element(place, index, bytesOf(member)), member, where).value_or(Node{});
    });
  }
  unit.define(type.isNull() ? nullptr : type->getAsCXXRecordDecl());
  const CXXRecordDecl* record = completeClass(type);
  // A class that owns others of its kind does to those what it does to the first.
  if (!record || record->hasTrivialDestructor() || llvm::is_contained(destroying_, record))
    return std::nullopt;
  destroying_.push_back(record);
  const llvm::scope_exit finished([&] { destroying_.pop_back(); });
  if (unit.isLibrary(record)) return library::destroy(*this, type, place, where);
  unit.define(record->getDestructor());
  if (runsOwnCode(record->getDestructor())) return callTo(record->getDestructor(), nodes(place), where);
  Nodes steps = destroyParts(place, record, where);
  return steps.empty() ? std::nullopt : std::optional(block(std::move(steps)));
}

std::optional<Node> FunctionLowering::destroyThrough(const Node& pointer, QualType type, const Stmt* where) {
  std::optional<Node> step = destroy(pointer, type, where);
  const CXXRecordDecl* record = completeClass(type);
  if (const CXXDestructorDecl* destructor = record ? record->getDestructor() : nullptr;
      destructor && destructor->isVirtual() && !record->isEffectivelyFinal() && !unit.isLibrary(record) &&
      (step || llvm::any_of(unit.overridersOf(destructor), [&](const CXXMethodDecl* overrider) {
         return destroy(pointer, overrider->getFunctionObjectParameterType(), where).has_value();
       })))
    step = virtualCall(destructor, nodes(pointer), where);
  if (!step) return std::nullopt;
  return select(convert(pointer, ir::boolType), sequence(std::move(*step), Node{}));
}

Nodes FunctionLowering::destructions(const Stmt* declarations) {
  Nodes steps;
  if (!isa_and_nonnull<DeclStmt>(declarations)) return steps;
  for (const Decl* declared : llvm::reverse(llvm::cast<DeclStmt>(declarations)->decls())) {
    const auto* variable = dyn_cast<VarDecl>(declared);
    if (!variable || !variables.contains(variable) || variable->isNRVOVariable()) continue;
    if (auto step = destroy(variables.lookup(variable), variable->getType(), declarations))
      steps.push_back(std::move(*step));
    llvm::append_range(steps, kept_.lookup(variable));
    kept_.erase(variable);
  }
  return steps;
}

Node FunctionLowering::during(const Stmt* declarations, Node rest) {
  Nodes steps = destructions(declarations);
  return steps.empty() ? std::move(rest) : make(Op::Cleanup, {}, 0, std::move(rest), block(std::move(steps)));
}

Node FunctionLowering::fullExpression(const Expr* expression, llvm::function_ref<Node(const Expr*)> lower) {
  std::vector<Temporary> made;
  const llvm::SaveAndRestore own(temporaries_, &made);
  Node lowered = lower(llvm::cast<ExprWithCleanups>(expression)->getSubExpr());
  if (made.empty()) return lowered;
  Nodes list;
  Nodes ends;
  for (const Temporary& each : llvm::reverse(made)) {
    list.push_back(make(Op::Declare, ir::pointerType, each.flag, integer(1)));
    list.push_back(store(local(each.flag), integer(0, ir::boolType)));
    ends.push_back(select(load(local(each.flag), ir::boolType),
                          sequence(destroy(each.place, each.type, expression).value_or(Node{}), Node{})));
  }
  const ir::Type type = lowered.type;
  list.push_back(make(Op::Cleanup, type, 0, std::move(lowered), block(std::move(ends))));
  return block(std::move(list));
}

Node FunctionLowering::temporary(const Expr* expression, const ValueDecl* keeper) {
  Nodes list;
  const QualType type = expression->getType();
  const Node place = declare(list, "", type, expression);
  list.push_back(initialize(place, type, expression));
  if (auto end = destroy(place, type, expression); end && keeper) {
    kept_[keeper].push_back(std::move(*end));
  } else if (end && temporaries_) {
    // Only one side of a condition may make it.
    temporaries_->push_back({place, type, newSlot({}, ir::boolType)});
    list.push_back(store(local(temporaries_->back().flag), integer(1, ir::boolType)));
  }
  list.push_back(place);
  return block(std::move(list));
}

Node FunctionLowering::deleteExpression(const CXXDeleteExpr* expression) {
  if (!expression->getArgument()->getType()->isPointerType()) return discard(expression->getArgument());
  Nodes list;
  const Node pointer = bind(list, value(expression->getArgument()));
  const QualType type = expression->getDestroyedType();
  if (auto end = destroyThrough(pointer, type, expression); end && !expression->isArrayForm())
    list.push_back(std::move(*end));
  else if (end)
    list.push_back(repeat(unknown(ir::longType), [&](const Node& index) {
      return destroy(element(pointer, index, bytesOf(type)), type, expression).value_or(Node{});
    }));
  list.push_back(named(unit.spellingOf(expression->getArgument()),
                       at(expression, touch(ir::TouchKind::Free, pointer, integer(0)))));
  list.push_back(mpi::deletion(*this, expression, pointer));
  return block(std::move(list));
}

} // namespace parcheck::lower
