// A function's frame: its parameters, captures and result.
#include "lower/function_lowering.h"
#include "lower/sycl/sycl.h"

#include <clang/AST/Attr.h>

namespace parcheck::lower {

using namespace clang;

std::int64_t FunctionLowering::newSlot(std::string name, ir::Type type) {
  function_.slots.push_back({std::move(name), type});
  return static_cast<std::int64_t>(function_.slots.size()) - 1;
}

ir::Function FunctionLowering::lower(const FunctionDecl* definition) {
  function_.key = unit.keyOf(definition);
  function_.name = definition->getNameAsString();
  function_.span = unit.spanOf(definition->getLocation());
  function_.lastLine = unit.spanOf(definition->getEndLoc()).line;
  function_.kernel = definition->hasAttr<CUDAGlobalAttr>();
  function_.onDevice = function_.kernel || definition->hasAttr<CUDADeviceAttr>();
  function_.internal = !definition->isExternallyVisible();
  function_.pattern = definition->isTemplated();

  if (const auto* method = dyn_cast<CXXMethodDecl>(definition);
      method && method->isVirtual() && !method->isTemplated())
    function_.overrides = unit.overriddenKeys(method);

  Nodes body;
  bindParameters(definition, body);
  const ir::Type result = unit.typeOf(resultType_ = definition->getReturnType());
  if (!result_ && result.kind != ir::TypeKind::Void)
    result_ = declare(body, "", resultType_->isReferenceType() ? context.VoidPtrTy : resultType_);
  if (const auto* constructor = dyn_cast<CXXConstructorDecl>(definition))
    initializeMembers(constructor, body);
  if (function_.pattern) body.push_back(sycl::launchesInPattern(*this, definition->getBody()));
  body.push_back(statement(definition->getBody()));
  body.push_back(make(Op::Label, {}, 0));
  if (const auto* destructor = dyn_cast<CXXDestructorDecl>(definition))
    body.push_back(block(destroyParts(*this_, destructor->getParent(), definition->getBody())));
  body.push_back(!result_ ? Node{} : result.kind == ir::TypeKind::Record ? *result_ : load(*result_, result));
  body.back().span = unit.spanOf(definition->getEndLoc());
  function_.body = named(function_.name, block(std::move(body)));
  function_.body.span = function_.span;
  return std::move(function_);
}

ir::Function FunctionLowering::lowerInitializer(const VarDecl* variable) {
  function_.name = variable->getNameAsString();
  function_.internal = !variable->isExternallyVisible();
  if (variable->hasInit())
    function_.body = initialize(make(Op::Global, ir::pointerType, unit.globalIndex(variable)),
                                variable->getType(), variable->getInit());
  return std::move(function_);
}

void FunctionLowering::bindParameters(const FunctionDecl* definition, Nodes& prologue) {
  constexpr ir::Type record{ir::TypeKind::Record, 0};
  if (unit.typeOf(definition->getReturnType()) == record) result_ = local(newSlot("result", record));
  const auto* method = dyn_cast<CXXMethodDecl>(definition);
  if (method && method->isImplicitObjectMemberFunction()) this_ = local(newSlot("*this", record));
  const auto first = static_cast<std::int64_t>(function_.slots.size());
  for (const ParmVarDecl* parameter : definition->parameters())
    newSlot(parameter->getNameAsString(),
            parameter->getType()->isReferenceType() ? record : unit.typeOf(parameter->getType()));
  function_.parameters = static_cast<std::uint32_t>(function_.slots.size());

  for (const auto [index, parameter] : llvm::enumerate(definition->parameters())) {
    const QualType type = parameter->getType();
    const Node given = local(first + static_cast<std::int64_t>(index),
                             type->isRecordType() ? ir::pointerType : unit.typeOf(type));
    // The caller has made a copy of a record, except that each thread of a kernel has its own.
    if (type->isReferenceType() || (type->isRecordType() && !function_.kernel)) {
      variables[parameter] = given;
      continue;
    }
    const Node own = declare(prologue, parameter->getNameAsString(), type);
    variables[parameter] = own;
    prologue.push_back(type->isRecordType() ? copy(own, given, type) : store(own, given));
    prologue.back().text = parameter->getNameAsString();
    if (type->isRecordType()) prologue.back().value = static_cast<std::int64_t>(ir::CopyKind::Silent);
  }
  if (method && method->getParent()->isLambda() && this_) bindCaptures(method, prologue);
}

void FunctionLowering::bindCaptures(const CXXMethodDecl* callOperator, Nodes& prologue) {
  if (callOperator->getParent()->isDependentContext()) return;
  llvm::DenseMap<const ValueDecl*, FieldDecl*> fields;
  FieldDecl* thisField = nullptr;
  callOperator->getParent()->getCaptureFields(fields, thisField);
  const Node closure = *this_;
  const auto captured = [&](const FieldDecl* member, bool indirect) {
    Node place = field(closure, offsetOf(member));
    return indirect
               ? bind(prologue, named(member->getNameAsString(), load(std::move(place), ir::pointerType)))
               : place;
  };
  for (const LambdaCapture& capture : callOperator->getParent()->captures())
    if (capture.capturesVariable()) {
      const FieldDecl* member = fields.lookup(capture.getCapturedVar());
      variables[capture.getCapturedVar()] = captured(member, member->getType()->isReferenceType());
    }
  if (thisField) this_ = captured(thisField, thisField->getType()->isPointerType());
}

void FunctionLowering::initializeMembers(const CXXConstructorDecl* constructor, Nodes& prologue) {
  const CXXRecordDecl* self = constructor->getParent();
  if (self->isDependentContext()) return;
  for (const CXXCtorInitializer* initializer : constructor->inits()) {
    std::int64_t offset = 0;
    QualType type = initializer->getInit()->getType();
    if (const FieldDecl* member = initializer->getAnyMember()) {
      if (member->isBitField()) continue;
      offset = static_cast<std::int64_t>(initializer->isIndirectMemberInitializer()
                                             ? context.getFieldOffset(initializer->getIndirectMember()) / 8
                                             : offsetOf(member));
      type = member->getType();
    } else if (initializer->isBaseInitializer()) {
      for (const CXXBaseSpecifier& base : self->bases())
        if (ASTContext::hasSameUnqualifiedType(base.getType(), QualType(initializer->getBaseClass(), 0)))
          offset = baseOffset(self, base);
    }
    prologue.push_back(initialize(field(*this_, offset), type, initializer->getInit()));
  }
}

} // namespace parcheck::lower
