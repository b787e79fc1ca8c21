// Making objects: variables, temporaries, copies, and what fills them.
#include "lower/function_lowering.h"

#include <clang/AST/RecordLayout.h>

namespace parcheck::lower {

using namespace clang;

namespace {

constexpr std::size_t maxCopiedScalars = 48;
constexpr std::size_t maxListItems = 1024;

} // namespace

Node FunctionLowering::declare(Nodes& into, std::string name, QualType type, const Stmt* where) {
  const std::int64_t slot = newSlot(std::move(name), unit.typeOf(type));
  function_.slots.back().array = type->isArrayType();
  into.push_back(at(where, make(Op::Declare, ir::pointerType, slot, bytesOf(type))));
  return local(slot);
}

Node FunctionLowering::bind(Nodes& into, Node value) {
  if (value.op == Op::Local || value.op == Op::Int) return value;
  const ir::Type type = value.type;
  const std::int64_t slot = newSlot();
  into.push_back(make(Op::Let, type, slot, std::move(value)));
  return local(slot, type);
}

std::int64_t FunctionLowering::offsetOf(const FieldDecl* field) const {
  const RecordDecl* record = field->getParent();
  if (record->isDependentContext() || record->isInvalidDecl())
    return 4096 * std::int64_t{field->getFieldIndex()};
  return static_cast<std::int64_t>(context.getFieldOffset(field) / 8);
}

std::int64_t FunctionLowering::baseOffset(const CXXRecordDecl* derived, const CXXBaseSpecifier& base) const {
  const CXXRecordDecl* record = base.getType()->getAsCXXRecordDecl();
  // The library's classes are modelled by their roles, with all their parts at one address.
  if (!derived || !record || derived->isDependentContext() || unit.isLibrary(derived)) return 0;
  const ASTRecordLayout& layout = context.getASTRecordLayout(derived);
  return (base.isVirtual() ? layout.getVBaseClassOffset(record) : layout.getBaseClassOffset(record))
      .getQuantity();
}

bool FunctionLowering::listScalars(QualType type, std::int64_t offset, const std::string& name,
                                   Nodes& scalars) const {
  if (type->isDependentType() || scalars.size() > maxCopiedScalars) return false;
  if (const auto* array = context.getAsConstantArrayType(type)) {
    const std::int64_t step = unit.sizeOf(array->getElementType());
    for (std::int64_t index = 0; index < array->getSExtSize(); ++index)
      if (!listScalars(array->getElementType(), offset + index * step,
                       name + "[" + std::to_string(index) + "]", scalars))
        return false;
    return true;
  }
  const RecordDecl* record = type->getAsRecordDecl();
  if (!record) {
    scalars.push_back(named(name, integer(offset, unit.typeOf(type))));
    return !type->isArrayType();
  }
  if (!record->getDefinition() || record->isUnion()) return false;
  if (const auto* derived = dyn_cast<CXXRecordDecl>(record))
    for (const CXXBaseSpecifier& base : derived->bases())
      if (!listScalars(base.getType(), offset + baseOffset(derived, base), name, scalars)) return false;
  return llvm::all_of(record->fields(), [&](const FieldDecl* member) {
    return !member->isBitField() && listScalars(member->getType(), offset + offsetOf(member),
                                                name + "." + member->getNameAsString(), scalars);
  });
}

Node FunctionLowering::copy(Node to, Node from, QualType type) {
  if (const auto* record = type->getAsCXXRecordDecl(); record && record->hasDefinition() && record->isEmpty())
    return sequence(std::move(from), std::move(to));
  Node copied =
      make(Op::Copy, ir::pointerType, ir::CopyKind::Plain, std::move(to), std::move(from), bytesOf(type));
  if (Nodes scalars; listScalars(type, 0, "", scalars)) llvm::move(scalars, std::back_inserter(copied.kids));
  return copied;
}

Node FunctionLowering::zeroed(const Node& to, QualType type, const Stmt* where) {
  Nodes list;
  if (Nodes scalars; listScalars(type, 0, "", scalars)) {
    for (const Node& scalar : scalars)
      list.push_back(at(where, store(field(to, scalar.value), convert(integer(0), scalar.type))));
  } else {
    list.push_back(at(where, touch(ir::TouchKind::Write, to, bytesOf(type))));
    list.back().kids.push_back(integer(0));
  }
  return block(std::move(list));
}

Node FunctionLowering::initialize(const Node& to, QualType type, const Expr* initializer) {
  if (isa<ExprWithCleanups>(initializer))
    return fullExpression(initializer, [&](const Expr* inner) { return initialize(to, type, inner); });
  initializer = stripped(initializer);
  if (type->isReferenceType()) return at(initializer, store(to, address(initializer)));
  if (const ir::Type scalar = unit.typeOf(type); scalar.kind != ir::TypeKind::Record)
    return at(initializer, store(to, convert(value(initializer), scalar)));

  if (const auto* list = dyn_cast<InitListExpr>(initializer))
    return initializeList(to, type, list->inits(), list);
  if (const auto* list = dyn_cast<CXXParenListInitExpr>(initializer))
    return initializeList(to, type, list->getInitExprs(), list);
  if (isa<ImplicitValueInitExpr, CXXScalarValueInitExpr>(initializer)) return zeroed(to, type, initializer);
  if (isa<StringLiteral>(initializer)) return at(initializer, touch(ir::TouchKind::Write, to, bytesOf(type)));
  if (const auto* literal = dyn_cast<CompoundLiteralExpr>(initializer))
    return initialize(to, type, literal->getInitializer());
  if (const auto* conversion = dyn_cast<CastExpr>(initializer);
      conversion && conversion->getCastKind() == CK_LValueToRValue)
    return initialize(to, type, conversion->getSubExpr());
  if (const auto* each = dyn_cast<ArrayInitLoopExpr>(initializer))
    initializer = each->getCommonExpr()->getSourceExpr();
  if (initializer->isGLValue())
    return at(initializer, copy(to, access(initializer, address(initializer)), type));

  if (const auto* construction = dyn_cast<CXXConstructExpr>(initializer);
      construction && type->isArrayType()) {
    if (construction->getConstructor()->isTrivial()) return {};
    const Node size = bytesOf(context.getBaseElementType(type));
    return repeat(binary(Operator::Divide, bytesOf(type), size),
                  [&](const Node& index) { return call(initializer, element(to, index, size)); });
  }
  if (isa<CallExpr, CXXConstructExpr>(initializer)) return call(initializer, to);
  if (const auto* conditional = dyn_cast<AbstractConditionalOperator>(initializer))
    return choice(conditional,
                  [&](const Expr* side) { return sequence(initialize(to, type, side), Node{}); });
  if (const auto* binary = dyn_cast<BinaryOperator>(initializer)) {
    if (binary->isCommaOp())
      return sequence(discard(binary->getLHS()), initialize(to, type, binary->getRHS()));
    if (binary->isAssignmentOp()) return at(binary, copy(to, modification(binary, true), type));
  }
  if (const auto* lambda = dyn_cast<LambdaExpr>(initializer)) {
    if (!lambda->isGenericLambda()) unit.keyOf(lambda->getCallOperator());
    Nodes list;
    for (const auto [member, captured] :
         llvm::zip(lambda->getLambdaClass()->fields(), lambda->capture_inits()))
      if (captured) list.push_back(initialize(field(to, offsetOf(member)), member->getType(), captured));
    return block(std::move(list));
  }
  if (const auto* items = dyn_cast<CXXStdInitializerListExpr>(initializer)) {
    const ConstantArrayType* array = context.getAsConstantArrayType(items->getSubExpr()->getType());
    return sequence(store(to, address(items->getSubExpr())),
                    store(field(to, 8), integer(array->getSExtSize(), ir::sizeType)));
  }
  if (isa<CXXThrowExpr>(initializer)) return scalar(initializer);
  return gap(initializer,
             std::string("an initializer of the kind ") + initializer->getStmtClassName() +
                 " is not modelled",
             {}, nodes(to));
}

Node FunctionLowering::initializeList(const Node& to, QualType type, llvm::ArrayRef<Expr*> items,
                                      const Expr* list) {
  const auto* braces = dyn_cast<InitListExpr>(list);
  if (type->isDependentType() || items.size() > maxListItems || (braces && braces->isStringLiteralInit()))
    return at(list, touch(ir::TouchKind::Write, to, bytesOf(type)));
  Nodes steps;
  const auto fill = [&](std::int64_t offset, QualType part, const Expr* item) {
    if (item && !isa<NoInitExpr>(item)) steps.push_back(initialize(field(to, offset), part, item));
  };
  if (const ArrayType* array = context.getAsArrayType(type)) {
    const std::int64_t step = unit.sizeOf(array->getElementType());
    if (step * static_cast<std::int64_t>(items.size()) != unit.sizeOf(type))
      steps.push_back(zeroed(to, type, list));
    for (const auto [index, item] : llvm::enumerate(items))
      fill(step * static_cast<std::int64_t>(index), array->getElementType(), item);
    return block(std::move(steps));
  }
  const RecordDecl* record = type->getAsRecordDecl();
  if (record->isUnion()) {
    if (const FieldDecl* chosen = braces ? braces->getInitializedFieldInUnion() : nullptr;
        chosen && !items.empty())
      fill(0, chosen->getType(), items.front());
    return block(std::move(steps));
  }
  if (const auto* derived = dyn_cast<CXXRecordDecl>(record))
    for (const CXXBaseSpecifier& base : derived->bases())
      if (!items.empty()) fill(baseOffset(derived, base), base.getType(), items.consume_front());
  for (const FieldDecl* member : record->fields()) {
    if (member->isUnnamedBitField() || items.empty()) continue;
    const Expr* item = items.consume_front();
    if (member->isBitField())
      steps.push_back(discard(item));
    else
      fill(offsetOf(member), member->getType(), item);
  }
  return block(std::move(steps));
}

Node FunctionLowering::newExpression(const CXXNewExpr* expression) {
  const QualType type = expression->getAllocatedType();
  Nodes list;
  const auto length = expression->getArraySize();
  const Node count = bind(list, length && *length ? convert(value(*length), ir::longType) : integer(1));
  const bool placed =
      expression->getNumPlacementArgs() == 1 && expression->getPlacementArg(0)->getType()->isPointerType();
  const Expr* initializer = expression->getInitializer();
  const auto* construction = dyn_cast_or_null<CXXConstructExpr>(initializer);
  // A class's own allocator decides where its objects are.
  const auto* own = dyn_cast_or_null<CXXMethodDecl>(expression->getOperatorNew());
  const bool fromHeap =
      !placed && !(own && own->hasBody() && own->getNumParams() == 1 && !unit.isLibrary(own));
  Node bytes = binary(Operator::Multiply, count, bytesOf(type));
  Node storage = placed     ? value(expression->getPlacementArg(0))
                 : fromHeap ? at(expression, allocate(ir::Space::Heap, std::move(bytes)))
                            : callTo(own, nodes(convert(std::move(bytes), ir::sizeType)), expression);
  const auto* items = dyn_cast_or_null<InitListExpr>(initializer);
  if (length && fromHeap && initializer && !construction && (!items || items->getNumInits() == 0)) {
    storage.kids.push_back(integer(0));
    initializer = nullptr;
  }
  const Node place = bind(list, std::move(storage));
  if (length && construction) {
    if (!construction->getConstructor()->isTrivial())
      list.push_back(repeat(count, [&](const Node& index) {
        return call(construction, element(place, index, bytesOf(type)));
      }));
  } else if (initializer) {
    list.push_back(initialize(place, length ? initializer->getType() : type, initializer));
  }
  list.push_back(place);
  return block(std::move(list));
}

} // namespace parcheck::lower
