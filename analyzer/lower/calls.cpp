// Calls in all their spellings, sent to the user's definition or to what is known of the library.
#include "lower/cuda/cuda.h"
#include "lower/function_lowering.h"
#include "lower/library/library.h"

#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>

namespace parcheck::lower {

using namespace clang;

namespace {

CallSite siteOf(const Expr* expression) {
  if (const auto* construction = dyn_cast<CXXConstructExpr>(expression))
    return {expression,
            construction->getConstructor(),
            nullptr,
            {construction->getArgs(), construction->getNumArgs()}};
  const auto* call = cast<CallExpr>(expression);
  CallSite site{expression, call->getDirectCallee(), nullptr, {call->getArgs(), call->getNumArgs()}};
  const auto* method = dyn_cast_or_null<CXXMethodDecl>(site.callee);
  if (const auto* member = dyn_cast<MemberExpr>(call->getCallee()->IgnoreParenImpCasts()); member && method)
    site.object = member->getBase();
  else if (method && isa<CXXOperatorCallExpr>(call) && !method->isExplicitObjectMemberFunction())
    site.object = site.arguments.consume_front();
  return site;
}

/// The method that a virtual call reaches, where the object's type settles it.
const FunctionDecl* devirtualized(const CallSite& site) {
  const auto* method = dyn_cast_or_null<CXXMethodDecl>(site.callee);
  if (!method || !method->isVirtual() || !site.object) return site.callee;
  const auto* member = dyn_cast<MemberExpr>(cast<CallExpr>(site.expression)->getCallee()->IgnoreParens());
  return member && member->hasQualifier() ? method : method->getDevirtualizedMethod(site.object, false);
}

bool isReadOnly(QualType type) {
  return (type->isPointerType() || type->isReferenceType()) && type->getPointeeType().isConstQualified();
}

bool keepsToItself(const Stmt* code) {
  if (!code) return true;
  const auto* name = dyn_cast<DeclRefExpr>(code);
  const auto* overloaded = dyn_cast<CXXOperatorCallExpr>(code);
  const auto* binary = dyn_cast<BinaryOperator>(code);
  const auto* unary = dyn_cast<UnaryOperator>(code);
  const auto* member = dyn_cast<CXXDependentScopeMemberExpr>(code);
  const auto isOwn = [](const Expr* target) {
    const auto* part = dyn_cast<MemberExpr>(target->IgnoreParenImpCasts());
    return part && isa<CXXThisExpr>(part->getBase()->IgnoreParenImpCasts()) &&
           !part->getMemberDecl()->getType()->isReferenceType();
  };
  if (overloaded ? !overloaded->isComparisonOp() : isa<CallExpr, ArraySubscriptExpr, CXXThrowExpr>(code))
    return false;
  if ((name && isa<VarDecl>(name->getDecl()) && !isa<ParmVarDecl>(name->getDecl()) &&
       !name->getType().isConstQualified()) ||
      (binary && binary->isAssignmentOp() && !isOwn(binary->getLHS())) ||
      (unary && (unary->isIncrementDecrementOp() || unary->getOpcode() == UO_Deref)) ||
      (member && member->isArrow() && !member->isImplicitAccess()))
    return false;
  return llvm::all_of(code->children(), [](const Stmt* part) { return keepsToItself(part); });
}

} // namespace

bool keepsToItself(const FunctionDecl* pattern) {
  const FunctionDecl* definition = nullptr;
  if (!pattern || !pattern->hasBody(definition)) return false;
  const auto* constructor = dyn_cast<CXXConstructorDecl>(definition);
  return keepsToItself(definition->getBody()) &&
         (!constructor || llvm::all_of(constructor->inits(), [](const CXXCtorInitializer* initializer) {
           return !initializer->isBaseInitializer() && keepsToItself(initializer->getInit());
         }));
}

Node FunctionLowering::objectOf(const CallSite& site) {
  return site.object->getType()->isPointerType() ? value(site.object) : address(site.object);
}

Node FunctionLowering::argument(const CallSite& site, unsigned index) {
  const Expr* given = site.arguments[index];
  if (given->isGLValue() && !given->isTypeDependent()) return address(given);
  if (given->getType()->isRecordType()) return temporary(given);
  // A C function without a prototype gets promoted arguments.
  const bool declared = site.callee && index < site.callee->getNumParams() &&
                        site.callee->getParamDecl(index)->getType()->isArithmeticType();
  return declared ? convert(value(given), unit.typeOf(site.callee->getParamDecl(index)->getType()))
                  : value(given);
}

Node FunctionLowering::callTo(const FunctionDecl* callee, Nodes arguments, const Stmt* where) {
  const ir::Type type = unit.typeOf(callee->getReturnType());
  Node lowered =
      named(callee->getNameAsString(),
            at(where, make(Op::Call, type.kind == ir::TypeKind::Record ? ir::pointerType : type, 0)));
  const std::size_t first =
      arguments.size() - std::min<std::size_t>(arguments.size(), callee->getNumParams());
  const auto* method = dyn_cast<CXXMethodDecl>(callee);
  for (std::size_t index = 0; index < std::min<std::size_t>(arguments.size(), 63) && !callee->isVariadic();
       ++index)
    if (index >= first ? isReadOnly(callee->getParamDecl(index - first)->getType())
                       : index + 1 == first && method && method->isConst())
      lowered.value |= std::int64_t{1} << index;
  lowered.kids = std::move(arguments);
  lowered.kids.insert(lowered.kids.begin(),
                      named(unit.keyOf(callee), make(Op::Function, ir::pointerType, 0)));
  return lowered;
}

Node FunctionLowering::virtualCall(const CXXMethodDecl* method, Nodes arguments, const Stmt* where) {
  Node dispatched = callTo(method, std::move(arguments), where);
  const int position = method->getReturnType()->isRecordType() ? 2 : 1;
  dispatched.kids.front() = named(unit.keyOfVirtual(method), make(Op::Function, ir::pointerType, position));
  return dispatched;
}

Node FunctionLowering::call(const Expr* expression, std::optional<Node> result) {
  if (const auto* atomic = dyn_cast<AtomicExpr>(expression)) return library::atomicExpression(*this, atomic);
  if (const auto* launch = dyn_cast<CUDAKernelCallExpr>(expression)) return cuda::launch(*this, launch);
  CallSite site = siteOf(expression);
  Nodes list;
  if (result) site.result = bind(list, std::move(*result));
  const ir::Type type =
      expression->isGLValue() || result ? ir::pointerType : unit.typeOf(expression->getType());
  std::optional<Node> whole; // Until its constructor is done, an object's virtual calls go to its bases.
  const auto finish = [&](Node last) {
    list.push_back(std::move(last));
    if (whole) list.push_back(std::move(*whole));
    if (site.callee && site.callee->isNoReturn()) list.push_back(make(Op::Stop, {}, 0));
    return list.size() == 1 ? std::move(list.front()) : block(std::move(list));
  };

  const auto* method = dyn_cast_or_null<CXXMethodDecl>(site.callee);
  if (const auto* construction = dyn_cast<CXXConstructExpr>(expression)) {
    if (construction->isElidable())
      if (const auto* source = dyn_cast<MaterializeTemporaryExpr>(stripped(site.arguments[0])))
        return finish(initialize(*site.result, expression->getType(), source->getSubExpr()));
    if (Node made = built(*site.result, context.getBaseElementType(expression->getType()));
        made.op == Op::Built && construction->getConstructionKind() == CXXConstructionKind::Complete)
      whole = std::move(made);
    if (construction->requiresZeroInitialization())
      list.push_back(zeroed(*site.result, context.getBaseElementType(expression->getType()), expression));
  }
  if (method && method->isTrivial()) {
    if (site.arguments.empty()) return finish({});
    const Expr* source = site.arguments[0];
    Node copied =
        copy(site.object ? objectOf(site) : *site.result, access(source, address(source)), source->getType());
    return finish(site.object ? access(site.object, std::move(copied)) : at(expression, std::move(copied)));
  }

  if (const FunctionDecl* definition = nullptr;
      site.callee && (!site.callee->hasBody(definition) || unit.isLibrary(definition)))
    if (auto known = library::call(*this, site)) return finish(std::move(*known));

  Nodes arguments;
  if (site.result) arguments.push_back(*site.result);
  if (site.object && method->isInstance()) arguments.push_back(objectOf(site));
  for (unsigned index = 0; index < site.arguments.size(); ++index) arguments.push_back(argument(site, index));
  if (const FunctionDecl* callee = devirtualized(site)) {
    if (callee->hasAttr<ConstAttr>() && !callee->hasBody() && !site.result)
      return finish(pure(callee->getNameAsString(), type, std::move(arguments)));
    return finish(callTo(callee, std::move(arguments), expression));
  }
  if (method) return finish(virtualCall(method, std::move(arguments), expression));
  const Expr* target = llvm::cast<CallExpr>(expression)->getCallee();
  if (expression->isTypeDependent())
    return finish(gap(expression,
                      "the call of '" + unit.spellingOf(target) +
                          "' depends on a parameter of a template that is never instantiated",
                      type, std::move(arguments)));
  arguments.insert(arguments.begin(),
                   target->getType()->isFunctionPointerType() ? value(target) : unknown(ir::pointerType));
  return finish(
      at(expression,
         {.op = Op::Call, .type = type, .text = unit.spellingOf(target), .kids = std::move(arguments)}));
}

Node FunctionLowering::callBack(const Expr* callable, const Node& address,
                                llvm::function_ref<Node(QualType)> argument) {
  const FunctionDecl* callee = nullptr;
  Nodes arguments;
  if (const auto* name = dyn_cast<DeclRefExpr>(callable->IgnoreParenImpCasts()))
    callee = dyn_cast<FunctionDecl>(name->getDecl());
  if (const CXXRecordDecl* record = callable->getType()->getAsCXXRecordDecl()) {
    const auto found = record->lookup(context.DeclarationNames.getCXXOperatorName(OO_Call));
    if (found.isSingleResult()) callee = dyn_cast<FunctionDecl>(found.front());
    if (const auto* generic =
            found.isSingleResult() ? dyn_cast<FunctionTemplateDecl>(found.front()) : nullptr) {
      if (llvm::hasSingleElement(generic->specializations()) && generic->spec_begin()->hasBody())
        callee = *generic->spec_begin();
      else if (record->field_empty() && keepsToItself(generic->getTemplatedDecl()))
        return {};
    }
    arguments.push_back(address);
  }
  if (!callee)
    return gap(callable, "the library calls '" + unit.spellingOf(callable) + "', whose body is not known", {},
               nodes(address));
  if (unit.isLibrary(callee)) return {};
  unit.define(callee);
  Nodes list;
  if (callee->getReturnType()->isRecordType())
    arguments.insert(arguments.begin(), declare(list, "", callee->getReturnType()));
  for (const ParmVarDecl* parameter : callee->parameters())
    arguments.push_back(argument(parameter->getType()));
  list.push_back(callTo(callee, std::move(arguments), callable));
  return block(std::move(list));
}

Node FunctionLowering::repeat(Node count, llvm::function_ref<Node(const Node&)> body) {
  Nodes list;
  const Node limit = bind(list, convert(std::move(count), ir::longType));
  const Node counter = declare(list, "", context.LongTy);
  const std::int64_t done = newLabel();
  list.push_back(store(counter, integer(0)));
  Nodes trip;
  const Node index = bind(trip, load(counter, ir::longType));
  trip.push_back(select(binary(Operator::Less, index, limit), Node{}, make(Op::Jump, {}, done)));
  trip.push_back(body(index));
  trip.push_back(store(counter, binary(Operator::Add, index, integer(1))));
  list.push_back(make(Op::Loop, {}, 0, block(std::move(trip))));
  list.push_back(make(Op::Label, {}, done));
  return block(std::move(list));
}

} // namespace parcheck::lower
