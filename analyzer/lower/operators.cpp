// The built-in operators, bit-fields included.
#include "lower/function_lowering.h"

#include <clang/AST/RecordLayout.h>

namespace parcheck::lower {

using namespace clang;

namespace {

Operator operatorOf(BinaryOperatorKind kind) {
  switch (kind) {
  case BO_Add: return Operator::Add;
  case BO_Sub: return Operator::Subtract;
  case BO_Mul: return Operator::Multiply;
  case BO_Div: return Operator::Divide;
  case BO_Rem: return Operator::Remainder;
  case BO_Shl: return Operator::ShiftLeft;
  case BO_Shr: return Operator::ShiftRight;
  case BO_And: return Operator::BitAnd;
  case BO_Or: return Operator::BitOr;
  case BO_Xor: return Operator::BitXor;
  case BO_LT:
  case BO_GT: return Operator::Less;
  case BO_LE:
  case BO_GE: return Operator::LessEqual;
  case BO_EQ: return Operator::Equal;
  case BO_NE: return Operator::NotEqual;
  default: return Operator::Other;
  }
}

QualType pointee(QualType type) {
  if (type->isArrayType()) return type->getAsArrayTypeUnsafe()->getElementType();
  return type->isPointerType() ? type->getPointeeType() : QualType();
}

Node zeroOf(ir::Type type) { return convert(integer(0), type); }

} // namespace

Node FunctionLowering::arithmetic(BinaryOperatorKind kind, Node left, QualType leftType, Node right,
                                  QualType rightType) {
  const QualType leftElement = pointee(leftType);
  const QualType rightElement = pointee(rightType);
  if (kind == BO_Sub && !leftElement.isNull() && !rightElement.isNull())
    return binary(Operator::Divide, difference(std::move(left), std::move(right)), bytesOf(leftElement));
  if ((kind == BO_Add || kind == BO_Sub) && !leftElement.isNull())
    return element(std::move(left), std::move(right),
                   kind == BO_Add ? bytesOf(leftElement)
                                  : binary(Operator::Subtract, integer(0), bytesOf(leftElement)));
  if (kind == BO_Add && !rightElement.isNull())
    return element(std::move(right), std::move(left), bytesOf(rightElement));

  if (operatorOf(kind) == Operator::Other)
    return make(Op::Unknown, left.type, 0, std::move(left), std::move(right));
  // Only a template's expressions come without their conversions.
  if (left.type != right.type && !BinaryOperator::isShiftOp(kind) && leftElement.isNull()) {
    const bool leftWins = left.type.kind == ir::TypeKind::Float ||
                          (right.type.kind != ir::TypeKind::Float && left.type.size >= right.type.size);
    Node& narrower = leftWins ? right : left;
    narrower = convert(std::move(narrower), (leftWins ? left : right).type);
  }
  if (kind == BO_GT || kind == BO_GE) std::swap(left, right);
  return binary(operatorOf(kind), std::move(left), std::move(right));
}

Node FunctionLowering::binaryOperator(const BinaryOperator* expression) {
  if (expression->isAssignmentOp()) return modification(expression, false);
  const Expr* left = expression->getLHS();
  const Expr* right = expression->getRHS();
  const ir::Type type = unit.typeOf(expression->getType());
  if (expression->isCommaOp()) return sequence(discard(left), value(right));
  if (expression->isPtrMemOp()) return gap(expression, "a pointer to a member is not modelled", type);
  Node result;
  if (expression->isLogicalOp()) {
    const bool both = expression->getOpcode() == BO_LAnd;
    result = select(condition(left), both ? condition(right) : integer(1, ir::boolType),
                    both ? integer(0, ir::boolType) : condition(right));
  } else {
    result = at(expression, arithmetic(expression->getOpcode(), value(left), left->getType(), value(right),
                                       right->getType()));
    if (result.op == Op::Binary && result.as<Operator>() < Operator::Less && result.type.size == 4 &&
        result.type.isInteger())
      result.text = unit.spellingOf(expression);
  }
  return expression->isTypeDependent() ? result : convert(std::move(result), type);
}

Node FunctionLowering::unaryOperator(const UnaryOperator* expression) {
  const Expr* operand = expression->getSubExpr();
  if (expression->isIncrementDecrementOp()) return modification(expression, false);
  if (expression->getOpcode() == UO_AddrOf) return address(operand);
  if (expression->getOpcode() == UO_Deref) return loadFrom(expression);
  Node inner = value(operand);
  const ir::Type type = expression->isTypeDependent() ? inner.type : unit.typeOf(expression->getType());
  switch (expression->getOpcode()) {
  case UO_Minus: return binary(Operator::Subtract, zeroOf(type), std::move(inner));
  case UO_Not: return binary(Operator::Subtract, convert(integer(-1), type), std::move(inner));
  case UO_LNot: return convert(negated(std::move(inner)), type);
  case UO_Real:
  case UO_Imag:
    return pure(UnaryOperator::getOpcodeStr(expression->getOpcode()).str(), type, nodes(std::move(inner)));
  default: return inner;
  }
}

Node FunctionLowering::modification(const Expr* expression, bool wantAddress) {
  const auto* unary = dyn_cast<UnaryOperator>(expression);
  const auto* assignment = dyn_cast<BinaryOperator>(expression);
  const Expr* target = stripped(unary ? unary->getSubExpr() : assignment->getLHS());
  QualType type = target->getType();
  const bool atomic = type->isAtomicType();
  type = type.getAtomicUnqualifiedType();
  const ir::Type scalarType = unit.typeOf(type);
  const FieldDecl* bits = isa<MemberExpr>(target) ? target->getSourceBitField() : nullptr;

  Nodes list;
  Node place = address(target);
  if (wantAddress || atomic) place = bind(list, std::move(place));
  const Node kept = wantAddress || atomic ? place : Node{};
  const auto current = [&] {
    return bits ? bitField(bits, old(bitFieldWord(bits).second)) : old(scalarType);
  };

  Node changed;
  if (unary) {
    const QualType promoted =
        type->isIntegerType() && !type->isDependentType() && context.isPromotableIntegerType(type)
            ? context.IntTy
            : type;
    const ir::Type wide = unit.typeOf(promoted);
    changed = arithmetic(unary->isIncrementOp() ? BO_Add : BO_Sub, convert(current(), wide), promoted,
                         convert(integer(1), type->isPointerType() ? ir::longType : wide), context.IntTy);
  } else if (const auto* compound = dyn_cast<CompoundAssignOperator>(assignment)) {
    const QualType wide = compound->isTypeDependent() ? type : compound->getComputationLHSType();
    changed = arithmetic(BinaryOperator::getOpForCompoundAssignment(compound->getOpcode()),
                         convert(current(), unit.typeOf(wide)), wide, value(compound->getRHS()),
                         compound->getRHS()->getType());
  } else {
    changed = value(assignment->getRHS());
  }

  const bool plain = assignment && assignment->getOpcode() == BO_Assign;
  Node effect;
  if (scalarType.kind == ir::TypeKind::Record) {
    effect = copy(std::move(place), access(assignment->getRHS(), std::move(changed)), type);
  } else if (bits) {
    const ir::Type word = bitFieldWord(bits).second;
    effect = bitField(bits, access(target, update(std::move(place),
                                                  pure("with." + bits->getNameAsString(), word,
                                                       nodes(old(word), std::move(changed))),
                                                  unary && unary->isPostfix())));
  } else {
    changed = convert(std::move(changed), scalarType);
    effect = plain ? store(std::move(place), std::move(changed))
                   : update(std::move(place), std::move(changed), unary && unary->isPostfix());
  }
  if (!bits) effect = access(target, std::move(effect));
  list.push_back(atomic ? atomically(kept, scalarType, std::move(effect)) : std::move(effect));
  if (wantAddress) list.push_back(kept);
  return list.size() == 1 ? std::move(list.front()) : block(std::move(list));
}

Node FunctionLowering::bitField(const FieldDecl* field, Node word) {
  return pure("bits." + field->getNameAsString(), unit.typeOf(field->getType()), nodes(std::move(word)));
}

/// Adjacent bit-fields are one memory location.
std::pair<std::int64_t, ir::Type> FunctionLowering::bitFieldWord(const FieldDecl* field) const {
  if (field->getParent()->isDependentContext()) return {offsetOf(field), ir::sizeType};
  std::uint64_t first = 0;
  std::uint64_t end = 0;
  bool inRun = false;
  bool seen = false;
  for (const FieldDecl* other : field->getParent()->fields()) {
    const bool joins = other->isBitField() && !other->isZeroLengthBitField();
    if (seen && !joins) break;
    if (joins && !inRun) first = context.getFieldOffset(other) / 8;
    if (joins) end = (context.getFieldOffset(other) + other->getBitWidthValue() + 7) / 8;
    inRun = joins;
    seen |= other == field;
  }
  return {static_cast<std::int64_t>(first), {ir::TypeKind::Float, static_cast<std::uint32_t>(end - first)}};
}

} // namespace parcheck::lower
