// Expressions, as values and as addresses.
#include "lower/cuda/cuda.h"
#include "lower/function_lowering.h"
#include "lower/mpi/mpi.h"

#include <clang/AST/Attr.h>
#include <clang/AST/DeclOpenMP.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprOpenMP.h>

namespace parcheck::lower {

using namespace clang;

namespace {

Node constantOf(const llvm::APSInt& value, ir::Type type) {
  return integer(value.extOrTrunc(64).getExtValue(), type);
}

Node realOf(const llvm::APFloat& value, ir::Type type) {
  llvm::APSInt whole(64, false);
  if (bool exact = false;
      value.convertToInteger(whole, llvm::APFloat::rmTowardZero, &exact) == llvm::APFloat::opOK)
    return convert(constantOf(whole, ir::longType), type);
  llvm::SmallString<24> text;
  value.toString(text);
  return pure(text.str().str(), type, {});
}

/// Text and other read-only data that no instance writes.
Node literalData() { return pure("literal", ir::pointerType, {}); }

std::string catchableTypes(QualType type) {
  std::string names = "|" + type.getCanonicalType().getUnqualifiedType().getAsString() + "|";
  if (const CXXRecordDecl* record = type->getAsCXXRecordDecl(); record && record->hasDefinition())
    for (const CXXBaseSpecifier& base : record->bases()) names += catchableTypes(base.getType());
  return names;
}

} // namespace

const Expr* stripped(const Expr* expression) {
  for (;;) {
    const Expr* inner = expression->IgnoreParens();
    if (const auto* full = dyn_cast<FullExpr>(inner))
      inner = full->getSubExpr();
    else if (const auto* bound = dyn_cast<CXXBindTemporaryExpr>(inner))
      inner = bound->getSubExpr();
    else if (const auto* argument = dyn_cast<CXXDefaultArgExpr>(inner))
      inner = argument->getExpr();
    else if (const auto* initializer = dyn_cast<CXXDefaultInitExpr>(inner))
      inner = initializer->getExpr();
    else if (const auto* parameter = dyn_cast<SubstNonTypeTemplateParmExpr>(inner))
      inner = parameter->getReplacement();
    else if (const auto* rewritten = dyn_cast<CXXRewrittenBinaryOperator>(inner))
      inner = rewritten->getSemanticForm();
    else if (const auto* list = dyn_cast<InitListExpr>(inner);
             list && list->isSemanticForm() && list->isTransparent())
      inner = list->getInit(0);
    else if (const auto* cast = dyn_cast<CastExpr>(inner);
             cast && (cast->getCastKind() == CK_NoOp || cast->getCastKind() == CK_ConstructorConversion ||
                      cast->getCastKind() == CK_UserDefinedConversion))
      inner = cast->getSubExpr();
    if (inner == expression) return expression;
    expression = inner;
  }
}

Node FunctionLowering::at(const Stmt* where, Node node) {
  if (where) node.span = unit.spanOf(where->getSourceRange());
  return node;
}

Node FunctionLowering::gap(const Stmt* where, std::string reason, ir::Type type, Nodes evaluated) {
  return at(where, {.op = Op::Gap,
                    .type = type.kind == ir::TypeKind::Record ? ir::pointerType : type,
                    .text = std::move(reason),
                    .kids = std::move(evaluated)});
}

Node FunctionLowering::bytesOf(QualType type) {
  const ArrayType* array = type->isVariablyModifiedType() ? context.getAsArrayType(type) : nullptr;
  if (!array) return type->isDependentSizedArrayType() ? unknown(ir::longType) : integer(unit.sizeOf(type));
  return binary(Operator::Multiply, lengthOf(array), bytesOf(array->getElementType()));
}

Node FunctionLowering::lengthOf(const ArrayType* array) {
  if (const auto* fixed = dyn_cast<ConstantArrayType>(array)) return integer(fixed->getSExtSize());
  const auto* variable = dyn_cast<VariableArrayType>(array);
  return variable && variable->getSizeExpr() ? convert(value(variable->getSizeExpr()), ir::longType)
                                             : unknown(ir::longType);
}

Node FunctionLowering::discard(const Expr* expression) {
  if (isa<ExprWithCleanups>(expression))
    return fullExpression(expression, [&](const Expr* inner) { return discard(inner); });
  expression = stripped(expression);
  const auto* binary = dyn_cast<BinaryOperator>(expression);
  const auto* unary = dyn_cast<UnaryOperator>(expression);
  if ((binary && binary->isAssignmentOp()) || (unary && unary->isIncrementDecrementOp()))
    return modification(expression, false);
  if (binary && binary->isCommaOp()) return sequence(discard(binary->getLHS()), discard(binary->getRHS()));
  return expression->isGLValue() ? address(expression) : value(expression);
}

Node FunctionLowering::value(const Expr* expression) {
  if (isa<ExprWithCleanups>(expression))
    return fullExpression(expression, [&](const Expr* inner) { return value(inner); });
  if (const auto known = opaqueValues_.find(expression);
      known != opaqueValues_.end() && !expression->isGLValue())
    return known->second;
  expression = stripped(expression);
  if (expression->getType().isNull()) return scalar(expression); // A parenthesised list in a template.
  if (unit.typeOf(expression->getType()).kind == ir::TypeKind::Record ||
      expression->getType()->isFunctionType())
    return address(expression);
  // Inside a template, expressions have neither their conversions nor their true categories.
  const auto* binary = dyn_cast<BinaryOperator>(expression);
  const bool computed =
      expression->isTypeDependent() && (isa<CallExpr>(expression) || (binary && !binary->isAssignmentOp()));
  return expression->isGLValue() && !computed ? loadFrom(expression) : scalar(expression);
}

Node FunctionLowering::loadFrom(const Expr* expression) {
  expression = stripped(expression);
  const ir::Type type = unit.typeOf(expression->getType());
  if (auto builtin = cuda::builtinValue(expression)) return std::move(*builtin);
  if (const auto* name = dyn_cast<DeclRefExpr>(expression)) {
    const auto* variable = dyn_cast<VarDecl>(name->getDecl());
    if (Expr::EvalResult known; variable && type.isInteger() && variable->getType().isConstQualified() &&
                                !name->isValueDependent() && name->EvaluateAsInt(known, context))
      return constantOf(known.Val.getInt(), type);
    if (variable && name->isNonOdrUse() == NOUR_Constant && variable->getAnyInitializer() &&
        !variables.contains(variable))
      return value(variable->getAnyInitializer());
  }
  if (const auto* conditional = dyn_cast<AbstractConditionalOperator>(expression))
    return choice(conditional, [&](const Expr* side) { return value(side); });
  if (const auto* materialized = dyn_cast<MaterializeTemporaryExpr>(expression))
    return value(materialized->getSubExpr());
  const auto* binary = dyn_cast<BinaryOperator>(expression);
  const auto* unary = dyn_cast<UnaryOperator>(expression);
  if ((binary && binary->isAssignmentOp()) || (unary && unary->isIncrementDecrementOp()))
    return modification(expression, false);
  if (const FieldDecl* bits = expression->getSourceBitField(); bits && isa<MemberExpr>(expression))
    return bitField(bits, access(expression, load(address(expression), bitFieldWord(bits).second)));
  Node place = address(expression);
  if (!expression->getType()->isAtomicType()) return access(expression, load(std::move(place), type));
  Nodes list;
  place = bind(list, std::move(place));
  list.push_back(atomically(place, type, access(expression, load(place, type))));
  return block(std::move(list));
}

Node FunctionLowering::scalar(const Expr* expression) {
  const ir::Type type = unit.typeOf(expression->getType());
  if (const auto* conversion = dyn_cast<CastExpr>(expression)) return cast(conversion);
  if (const auto* binary = dyn_cast<BinaryOperator>(expression)) return binaryOperator(binary);
  if (const auto* unary = dyn_cast<UnaryOperator>(expression)) return unaryOperator(unary);
  if (const auto* literal = dyn_cast<FloatingLiteral>(expression)) return realOf(literal->getValue(), type);
  if (isa<CallExpr, AtomicExpr>(expression)) return call(expression);
  if (const auto* conditional = dyn_cast<AbstractConditionalOperator>(expression))
    return choice(conditional, [&](const Expr* side) { return value(side); });
  if (Expr::EvalResult known; type.isInteger() && !expression->isValueDependent() &&
                              !isa<StmtExpr>(expression) && expression->EvaluateAsInt(known, context))
    return named(isa<UnaryExprOrTypeTraitExpr>(expression) ? "sizeof" : "",
                 constantOf(known.Val.getInt(), type));

  switch (expression->getStmtClass()) {
  case Stmt::CXXThisExprClass: return this_ ? *this_ : unknown(type);
  case Stmt::CXXNullPtrLiteralExprClass:
  case Stmt::GNUNullExprClass:
  case Stmt::ImplicitValueInitExprClass:
  case Stmt::CXXScalarValueInitExprClass: return convert(integer(0), type);
  case Stmt::InitListExprClass: {
    const auto* list = llvm::cast<InitListExpr>(expression);
    Nodes items;
    for (const Expr* item : list->inits()) items.push_back(value(item));
    return items.size() == 1 ? convert(std::move(items.front()), type)
           : items.empty()   ? convert(integer(0), type)
                             : pure("vector", type, std::move(items));
  }
  case Stmt::ParenListExprClass:
    if (const auto* list = llvm::cast<ParenListExpr>(expression); list->getNumExprs() == 1)
      return value(list->getExpr(0));
    break;
  case Stmt::CXXUnresolvedConstructExprClass: {
    Nodes items;
    for (const Expr* item : llvm::cast<CXXUnresolvedConstructExpr>(expression)->arguments())
      items.push_back(value(item));
    return pure("construct", type, std::move(items));
  }
  case Stmt::UnaryExprOrTypeTraitExprClass:
    return convert(bytesOf(llvm::cast<UnaryExprOrTypeTraitExpr>(expression)->getTypeOfArgument()), type);
  case Stmt::CXXNewExprClass: return newExpression(llvm::cast<CXXNewExpr>(expression));
  case Stmt::CXXDeleteExprClass: return deleteExpression(llvm::cast<CXXDeleteExpr>(expression));
  case Stmt::CXXThrowExprClass: return throwExpression(llvm::cast<CXXThrowExpr>(expression));
  case Stmt::PseudoObjectExprClass:
    if (auto builtin = cuda::builtinValue(expression)) return std::move(*builtin);
    break;
  case Stmt::StmtExprClass: {
    const CompoundStmt* body = llvm::cast<StmtExpr>(expression)->getSubStmt();
    const auto* last =
        body->body_empty() || type.kind == ir::TypeKind::Void ? nullptr : dyn_cast<Expr>(body->body_back());
    Node first = statements({body->body_begin(), body->body_end() - (last ? 1 : 0)});
    return sequence(std::move(first), last ? value(last) : Node{});
  }
  case Stmt::DeclRefExprClass:
  case Stmt::DependentScopeDeclRefExprClass: // A template's parameter has one value throughout.
    return pure(unit.spellingOf(expression), type, {});
  case Stmt::ImaginaryLiteralClass:
  case Stmt::SourceLocExprClass:
  case Stmt::CXXPseudoDestructorExprClass:
  case Stmt::VAArgExprClass: return unknown(type);
  case Stmt::MemberExprClass:
  case Stmt::ArraySubscriptExprClass: return loadFrom(expression);
  case Stmt::ShuffleVectorExprClass:
  case Stmt::ConvertVectorExprClass: {
    Nodes operands;
    for (const Stmt* child : expression->children()) operands.push_back(value(llvm::cast<Expr>(child)));
    return pure(expression->getStmtClassName(), type, std::move(operands));
  }
  default: break;
  }
  return gap(expression,
             expression->isTypeDependent()
                 ? "'" + unit.spellingOf(expression) +
                       "' depends on a parameter of a template that is never instantiated"
                 : std::string("an expression of the kind ") + expression->getStmtClassName() +
                       " is not modelled",
             type);
}

Node FunctionLowering::address(const Expr* expression) {
  if (isa<ExprWithCleanups>(expression))
    return fullExpression(expression, [&](const Expr* inner) { return address(inner); });
  expression = stripped(expression);
  if (const auto known = opaqueValues_.find(expression); known != opaqueValues_.end()) return known->second;
  if (const auto* selected = dyn_cast<MemberExpr>(expression)) return member(selected);
  if (const auto* name = dyn_cast<DeclRefExpr>(expression)) return variable(name);
  if (const auto* subscript = dyn_cast<ArraySubscriptExpr>(expression)) {
    const Expr* base = subscript->isTypeDependent() ? subscript->getLHS() : subscript->getBase();
    const Expr* index = base == subscript->getLHS() ? subscript->getRHS() : subscript->getLHS();
    const QualType type = base->getType();
    if (type->isDependentType() && !type->isPointerType() && !type->isArrayType()) return scalar(base);
    Node pointer = type->isVectorType() ? address(base) : value(base);
    Node place = element(std::move(pointer), value(index), bytesOf(subscript->getType()));
    if (const Expr* row = base->IgnoreParenImpCasts();
        !isa<DeclRefExpr>(row) &&
        (row->getType()->isConstantArrayType() || row->getType()->isVariableArrayType()))
      place.kids.push_back(lengthOf(row->getType()->getAsArrayTypeUnsafe()));
    return place;
  }
  if (!expression->isGLValue() && !expression->getType()->isFunctionType()) return temporary(expression);
  if (const auto* conversion = dyn_cast<CastExpr>(expression))
    return toBase(address(conversion->getSubExpr()), conversion);
  if (const auto* conditional = dyn_cast<AbstractConditionalOperator>(expression))
    return choice(conditional, [&](const Expr* side) { return address(side); });
  if (isa<CallExpr>(expression)) return call(expression);
  if (const auto* unary = dyn_cast<UnaryOperator>(expression)) {
    if (unary->isIncrementDecrementOp()) return modification(unary, true);
    if (unary->getOpcode() == UO_Deref) return value(unary->getSubExpr());
    return field(address(unary->getSubExpr()),
                 unary->getOpcode() == UO_Imag ? unit.sizeOf(unary->getType()) : 0);
  }
  if (const auto* binary = dyn_cast<BinaryOperator>(expression)) {
    if (binary->isAssignmentOp()) return modification(binary, true);
    if (binary->isCommaOp()) return sequence(discard(binary->getLHS()), address(binary->getRHS()));
  }
  if (const auto* materialized = dyn_cast<MaterializeTemporaryExpr>(expression))
    return temporary(materialized->getSubExpr(), materialized->getExtendingDecl());
  if (const auto* literal = dyn_cast<CompoundLiteralExpr>(expression))
    return temporary(literal->getInitializer());
  if (isa<StringLiteral, PredefinedExpr, CXXTypeidExpr>(expression)) return literalData();
  Node computed = scalar(expression);
  if (computed.op == Op::Gap) computed.type = ir::pointerType; // It stands for the place, not for the value.
  return convert(std::move(computed), ir::pointerType);
}

Node FunctionLowering::variable(const DeclRefExpr* name) {
  const ValueDecl* declared = name->getDecl();
  if (const auto known = variables.find(declared); known != variables.end()) return known->second;
  if (const auto known = variables.find(declared->getCanonicalDecl()); known != variables.end())
    return known->second;
  if (const auto* function = dyn_cast<FunctionDecl>(declared))
    return named(unit.keyOf(function), make(Op::Function, ir::pointerType, 0));
  if (const auto* binding = dyn_cast<BindingDecl>(declared); binding && binding->getBinding())
    return address(binding->getBinding());
  if (const auto* captured = dyn_cast<OMPCapturedExprDecl>(declared); captured && captured->hasInit())
    return address(captured->getInit());
  if (auto builtin = cuda::builtinObject(*this, name)) return std::move(*builtin);
  const auto* variable = dyn_cast<VarDecl>(declared);
  if (!variable) return convert(scalar(name), ir::pointerType);
  if (auto handle = mpi::predefined(variable)) return std::move(*handle);
  // A lambda uses a constant of the enclosing function without capturing it.
  if (variable->hasLocalStorage() && !variable->hasAttr<CUDASharedAttr>())
    return variable->getType().isConstQualified() && variable->hasInit()
               ? temporary(variable->getInit())
               : gap(name, "'" + variable->getNameAsString() + "' is used before it is declared",
                     ir::pointerType);
  Node place = at(name, make(Op::Global, ir::pointerType, unit.globalIndex(variable)));

  return variable->getType()->isReferenceType() ? access(name, load(std::move(place), ir::pointerType))
                                                : place;
}

Node FunctionLowering::member(const MemberExpr* member) {
  const ValueDecl* declared = member->getMemberDecl();
  if (const auto known = variables.find(declared->getCanonicalDecl());
      known != variables.end() &&
      (isa<VarDecl>(declared) || isa<CXXThisExpr>(member->getBase()->IgnoreParenImpCasts())))
    return known->second;
  Node place;
  if (const auto* variable = dyn_cast<VarDecl>(declared)) {
    place = make(Op::Global, ir::pointerType, unit.globalIndex(variable));
  } else if (const auto* data = dyn_cast<FieldDecl>(declared)) {
    place = field(member->isArrow() ? value(member->getBase()) : address(member->getBase()),
                  data->isBitField() ? bitFieldWord(data).first : offsetOf(data));
  } else {
    return gap(member, "a member function is used as a value", ir::pointerType);
  }
  return declared->getType()->isReferenceType() ? access(member, load(std::move(place), ir::pointerType))
                                                : place;
}

Node FunctionLowering::toBase(Node pointer, const CastExpr* cast) {
  const bool down = cast->getCastKind() == CK_BaseToDerived;
  if (!down && cast->getCastKind() != CK_DerivedToBase && cast->getCastKind() != CK_UncheckedDerivedToBase)
    return pointer;
  QualType derived = down ? cast->getType() : cast->getSubExpr()->getType();
  if (derived->isPointerType()) derived = derived->getPointeeType();
  std::int64_t offset = 0;
  for (const CXXBaseSpecifier* base : cast->path()) {
    offset += baseOffset(derived->getAsCXXRecordDecl(), *base);
    derived = base->getType();
  }
  return field(std::move(pointer), down ? -offset : offset);
}

Node FunctionLowering::cast(const CastExpr* cast) {
  const Expr* operand = cast->getSubExpr();
  const ir::Type type = unit.typeOf(cast->getType());
  switch (cast->getCastKind()) {
  case CK_ToVoid: return sequence(discard(operand), Node{});
  case CK_ArrayToPointerDecay:
  case CK_FunctionToPointerDecay:
  case CK_BuiltinFnToFnPtr: return address(operand);
  case CK_NullToPointer: return integer(0, type);
  case CK_LValueToRValueBitCast: return access(operand, load(address(operand), type));
  default: return convert(toBase(value(operand), cast), type);
  }
}

Node FunctionLowering::choice(const AbstractConditionalOperator* choice,
                              llvm::function_ref<Node(const Expr*)> side) {
  Nodes list;
  if (const auto* shortened = dyn_cast<BinaryConditionalOperator>(choice)) {
    const Expr* common = shortened->getCommon();
    Node shared = common->isGLValue() ? address(common) : value(common);
    opaqueValues_[shortened->getOpaqueValue()] = bind(list, std::move(shared));
  }
  Node test = condition(choice->getCond());
  Node first = side(choice->getTrueExpr());
  Node second = side(choice->getFalseExpr());
  const ir::Type type = first.type.kind == ir::TypeKind::Void ? second.type : first.type;
  list.push_back(make(Op::Select, type, 0, std::move(test), std::move(first), std::move(second)));
  return block(std::move(list));
}

Node FunctionLowering::throwExpression(const CXXThrowExpr* expression) {
  const Expr* thrown = expression->getSubExpr();
  return sequence(statement(thrown), named(thrown ? catchableTypes(thrown->getType()) : "",
                                           at(expression, make(Op::Throw, {}, 0))));
}

} // namespace parcheck::lower
