#include "lower/library/library_call.h"

#include "lower/cuda/cuda.h"
#include "lower/library/library.h"
#include "lower/mpi/mpi.h"
#include "lower/openacc/openacc.h"
#include "lower/sycl/sycl.h"

#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>

namespace parcheck::lower::library {

using namespace clang;
using ir::TouchKind;

namespace {

/// Members that are not const, and yet count as reading for the purpose of data races.
bool onlyLooks(const LibraryCall& call) {
  return call.is({"begin", "end", "rbegin", "rend", "front", "back", "data", "find", "lower_bound",
                  "upper_bound", "equal_range", "at", "top", "get", "value", "operator*", "operator->"}) ||
         (call.name == "operator()" && (className(call.objectType).starts_with("uniform_") ||
                                        className(call.objectType) == "bernoulli_distribution"));
}

/// Whether the library guards the object itself, as it does a FILE, or hides it from its users.
bool isHandle(QualType pointee) {
  return className(pointee) == "_IO_FILE" || pointee->isFunctionType() ||
         (pointee->isRecordType() && pointee->isIncompleteType());
}

void touchObject(LibraryCall& call, const Expr* operand, const Node& address, QualType type, bool writes) {
  // Only the standard library is known to change whatever it may, and an assignment to change a number.
  const bool sure =
      call.inNamespace("std") ||
      (operand == call.objectExpression && type.isTriviallyCopyableType(call.function.context) &&
       CXXOperatorCallExpr::isAssignmentOp(call.site.callee->getOverloadedOperator()));
  if (isSequence(type))
    call.touch(writes ? TouchKind::MayWrite : TouchKind::MayRead, operand,
               call.accessTo(operand, load(address, ir::pointerType, ir::LoadKind::Owned)),
               unknown(ir::sizeType));
  call.touch(!writes ? TouchKind::Read
             : sure  ? TouchKind::Write
                     : TouchKind::MayWrite,
             operand, address, call.function.bytesOf(type));
}

} // namespace

bool isCallable(const LibraryCall& call, QualType type) {
  const CXXRecordDecl* record = type->getAsCXXRecordDecl();
  if (!record) return type->isFunctionPointerType() || type->isFunctionType();
  return record->hasDefinition() && !call.function.unit.isLibrary(record) &&
         !record->lookup(call.function.context.DeclarationNames.getCXXOperatorName(OO_Call)).empty();
}

llvm::StringRef className(QualType type) {
  const RecordDecl* record = type.isNull() ? nullptr : type->getAsRecordDecl();
  return record && record->getIdentifier() ? record->getName() : "";
}

QualType typeArgument(QualType type, unsigned index) {
  const auto* instance = dyn_cast_or_null<ClassTemplateSpecializationDecl>(type->getAsRecordDecl());
  if (!instance || index >= instance->getTemplateArgs().size() ||
      instance->getTemplateArgs()[index].getKind() != TemplateArgument::Type)
    return {};
  return instance->getTemplateArgs()[index].getAsType();
}

LibraryCall::LibraryCall(FunctionLowering& function, const CallSite& site)
    : function(function), site(site), name(site.callee->getNameAsString()), expressions(site.arguments),
      type(site.result || site.expression->isGLValue() ? ir::pointerType
                                                       : function.unit.typeOf(site.expression->getType())) {
  name = llvm::StringRef(name).starts_with("__builtin_") ? name.substr(10) : name;
  if (isa<CXXConstructorDecl>(site.callee)) {
    name.clear();
    object = *site.result;
    objectExpression = site.expression;
    objectType = function.context.getBaseElementType(site.expression->getType());
  } else if (site.object) {
    object = bind(function.objectOf(site));
    objectExpression = site.object;
    const auto objectOf = [](QualType given) {
      return given->isPointerType() ? given->getPointeeType() : given;
    };
    objectType = objectOf(site.object->IgnoreParenImpCasts()->getType());
    if (const auto* record = objectType->getAsCXXRecordDecl(); !record || !function.unit.isLibrary(record))
      objectType = objectOf(site.object->getType());
  }
  for (unsigned index = 0; index < expressions.size(); ++index)
    arguments.push_back(bind(function.argument(site, index)));
}

bool LibraryCall::inNamespace(llvm::StringRef outermost) const {
  llvm::StringRef found;
  for (const DeclContext* scope = site.callee->getDeclContext(); scope; scope = scope->getParent())
    if (const auto* space = dyn_cast<NamespaceDecl>(scope)) found = space->getName();
  return found == outermost || (outermost == "std" && found == "__gnu_cxx") ||
         (outermost == "sycl" && (found == "cl" || found == "hipsycl"));
}

Node LibraryCall::scalar(std::size_t index) {
  if (!expressions[index]->isGLValue()) return arguments[index];
  return bind(
      function.access(expressions[index], load(arguments[index], function.unit.typeOf(typeOf(index)))));
}

void LibraryCall::treatAsMethod() {
  objectExpression = expressions.front();
  objectType = objectExpression->getType();
  object = arguments.front();
  expressions.erase(expressions.begin());
  arguments.erase(arguments.begin());
}

Node LibraryCall::accessTo(const Expr* operand, Node node) const {
  if (const auto* unary = dyn_cast<UnaryOperator>(operand->IgnoreParenCasts());
      unary && unary->getOpcode() == UO_AddrOf)
    operand = unary->getSubExpr();
  // An assignment's access is to its left side, as with a built-in type.
  const bool assigned = operand == objectExpression && site.callee &&
                        CXXOperatorCallExpr::isAssignmentOp(site.callee->getOverloadedOperator());
  return named(function.unit.spellingOf(operand),
               function.at(assigned ? operand : site.expression, std::move(node)));
}

void LibraryCall::touch(TouchKind kind, const Expr* operand, Node address, Node bytes) {
  add(accessTo(operand, lower::touch(kind, std::move(address), std::move(bytes))));
}

Node LibraryCall::apart(llvm::function_ref<void()> adding) {
  Nodes before = std::exchange(steps_, {});
  adding();
  return block(std::exchange(steps_, std::move(before)));
}

Node LibraryCall::done(Node result) {
  // Whatever is handed a `unique_ptr` takes its object, which must not end twice.
  for (std::size_t index = 0; index < size() && !site.expression->isXValue(); ++index)
    if (className(typeOf(index)) == "unique_ptr" && expressions[index]->isXValue() &&
        site.callee->getNumParams() > index &&
        site.callee->getParamDecl(index)->getType()->isRValueReferenceType())
      add(accessTo(expressions[index], store(arguments[index], integer(0, ir::pointerType))));
  add(site.result || result.type.kind == ir::TypeKind::Void ? std::move(result)
                                                            : convert(std::move(result), type));
  return block(std::move(steps_));
}

Node LibraryCall::yieldPointer(Node pointer) {
  return done(site.result ? store(*site.result, std::move(pointer)) : std::move(pointer));
}

Node LibraryCall::yieldScalar(Node value) {
  if (!site.expression->isGLValue()) return done(std::move(value));
  const Node place = temporary(site.expression->getType());
  add(store(place, std::move(value)));
  return done(place);
}

Node LibraryCall::yieldFields() {
  std::size_t index = 0;
  for (const FieldDecl* member :
       site.expression->getType()->getBaseElementTypeUnsafe()->getAsRecordDecl()->fields()) {
    if (index >= size()) break;
    const Node place = field(*site.result, function.offsetOf(member));
    const ir::Type scalarType = function.unit.typeOf(member->getType());
    add(function.at(site.expression,
                    scalarType.kind == ir::TypeKind::Record || typeOf(index)->isArrayType()
                        ? lower::touch(TouchKind::Write, place, function.bytesOf(member->getType()))
                        : store(place, member->getType()->isReferenceType()
                                           ? arguments[index]
                                           : convert(scalar(index), scalarType))));
    ++index;
  }
  return done();
}

Node LibraryCall::unknownOrder(std::string reason) {
  Node wait = function.gap(site.expression, std::move(reason), type);
  wait.value = 1;
  return done(std::move(wait));
}

Node LibraryCall::unknownResult() const { return named(name + "()", make(Op::Unknown, type, 1)); }

Node bySignature(LibraryCall& call) {
  FunctionLowering& function = call.function;
  const FunctionDecl* callee = call.site.callee;
  const auto* method = dyn_cast<CXXMethodDecl>(callee);
  const bool onObject = method && call.site.object && method->isInstance();
  if (Expr::EvalResult known; call.size() == 0 && !onObject && call.type.isInteger() &&
                              callee->isConstexpr() &&
                              call.site.expression->EvaluateAsInt(known, function.context))
    return call.done(integer(known.Val.getInt().extOrTrunc(64).getExtValue(), call.type));
  Nodes inputs;
  bool isPure = call.type.kind != ir::TypeKind::Void && call.name != "lseek" &&
                (call.size() > 0 || onObject || callee->hasAttr<ConstAttr>() || callee->isConstexpr());
  std::optional<Node> firstPointer;
  if (onObject) {
    const bool writes = !method->isConst() && !onlyLooks(call);
    touchObject(call, call.objectExpression, call.object, call.objectType, writes);
    if (const QualType held =
            call.name.starts_with("emplace") ? typeArgument(call.objectType, 0) : QualType();
        hasConstructors(call, held) && !className(call.objectType).ends_with("map"))
      construct(call, call.temporary(held), held, call.size() > 0 && holdsPointer(call.typeOf(0)) ? 1 : 0);
    isPure = !writes && !isSequence(call.objectType); // The elements are not among the inputs.
    inputs.push_back(call.onObject(
        load(call.object,
             {ir::TypeKind::Float, static_cast<std::uint32_t>(function.unit.sizeOf(call.objectType))})));
  }
  for (std::size_t index = 0; index < call.size(); ++index) {
    const Expr* operand = call.expressions[index];
    const QualType given = call.typeOf(index);
    const QualType declared = index < callee->getNumParams() ? callee->getParamDecl(index)->getType() : given;
    const Node& argument = call.arguments[index];
    if (isCallable(call, given)) {
      call.add(function.repeat(unknown(ir::longType), [&](const Node&) {
        return function.callBack(operand, argument, [&](QualType type) {
          return unknown(type->isRecordType() ? ir::pointerType : function.unit.typeOf(type));
        });
      }));
    } else if (holdsPointer(given) && !call.name.empty()) {
      if (!onObject)
        call.touch(TouchKind::MayWrite, operand, somewhereIn(pointerIn(call, index)), unknown(ir::sizeType));
    } else if (operand->isGLValue() &&
               (given->isRecordType() || given->isArrayType() || !given.isConstQualified())) {
      const bool forwarded = operand->isLValue() && callee->getPrimaryTemplate() &&
                             (onObject || call.name.empty() || call.name.starts_with("make_")) &&
                             call.name != "operator()" && call.name != "operator>>";
      touchObject(call, operand, argument, given,
                  !given.isConstQualified() && !forwarded && (operand->isLValue() || given->isRecordType()));
    } else if (given->isPointerType() && !isHandle(given->getPointeeType())) {
      const bool writes = !declared->getPointeeType().isNull() &&
                          !declared->getPointeeType().isConstQualified() &&
                          !given->getPointeeType().isConstQualified();
      call.touch(writes ? TouchKind::MayWrite : TouchKind::MayRead, operand, call.scalar(index),
                 unknown(ir::sizeType));
      if (!firstPointer) firstPointer = call.scalar(index);
    } else if (!given->isRecordType() && !given->isPointerType()) { // What a handle stands for may change.
      inputs.push_back(call.scalar(index));
      continue;
    }
    isPure = false;
  }

  const QualType result = call.site.expression->getType();
  if (onObject && call.site.expression->isGLValue() && result->isRecordType() &&
      call.objectType->isRecordType() &&
      (ASTContext::hasSameUnqualifiedType(result, call.objectType) ||
       call.objectType->getAsCXXRecordDecl()->isDerivedFrom(result->getAsCXXRecordDecl())))
    return call.done(call.object);
  if (call.type.kind == ir::TypeKind::Pointer && (!call.site.result || holdsPointer(result))) {
    if (onObject) {
      Node storage = call.onObject(load(call.object, ir::pointerType, ir::LoadKind::Owned));
      const bool first = call.size() == 0 && call.inNamespace("std") &&
                         call.is({"front", "top", "value", "operator*", "operator->"});
      return call.yieldPointer(first ? std::move(storage) : somewhereIn(std::move(storage)));
    }
    if (call.size() > 0 && call.expressions.front()->isGLValue() && call.site.expression->isGLValue())
      return call.done(result->isRecordType() && call.name.starts_with("operator")
                           ? call.arguments.front()
                           : somewhereIn(call.arguments.front()));
    if (call.size() > 0 && holdsPointer(call.typeOf(0))) firstPointer = pointerIn(call, 0);
    if (firstPointer && !(result->isPointerType() && isHandle(result->getPointeeType())))
      return call.yieldPointer(somewhereIn(*firstPointer));
    return call.yieldPointer(isPure || (result->isPointerType() && result->getPointeeType()->isCharType())
                                 ? pure(call.name, ir::pointerType, std::move(inputs))
                                 : call.unknownResult());
  }
  if (call.site.result)
    call.touch(TouchKind::Write, call.site.expression, *call.site.result,
               function.bytesOf(function.context.getBaseElementType(result)));
  return isPure && !call.site.result ? call.done(pure(call.name, call.type, std::move(inputs))) : call.done();
}

std::optional<Node> call(FunctionLowering& function, const CallSite& site) {
  const FunctionDecl* callee = site.callee;
  const bool declaredByLibrary =
      callee->getBuiltinID() != 0 ||
      llvm::any_of(callee->redecls(),
                   [&](const FunctionDecl* declaration) {
                     return function.unit.isLibrary(declaration) && !declaration->isImplicit();
                   }) ||
      (isa<CXXMethodDecl>(callee) && function.unit.isLibrary(cast<CXXMethodDecl>(callee)->getParent()));
  // C lets a program call a library function that it declares itself, or not at all.
  if (!declaredByLibrary && !callee->isExternC()) return std::nullopt;
  if (const auto* method = dyn_cast<CXXMethodDecl>(callee);
      method && method->isVirtual() && !method->isConst() && !method->isInStdNamespace() &&
      !method->getParent()->isInStdNamespace())
    return std::nullopt;
  LibraryCall call(function, site);
  for (const auto model : {sycl::libraryCall, mpi::libraryCall, cFunction, concurrency, openacc::libraryCall})
    if (auto lowered = model(call)) return lowered;
  if (!declaredByLibrary) return std::nullopt;
  for (const auto model : {cuda::libraryCall, container, wrapper, iterator, algorithm})
    if (auto lowered = model(call)) return lowered;
  return bySignature(call);
}

} // namespace parcheck::lower::library
