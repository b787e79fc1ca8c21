#include "lower/sharing.h"

#include <clang/AST/DeclOpenMP.h>

namespace parcheck::lower {

using namespace clang;
using ir::ClauseKind;

namespace {

/// The array or pointer that subscripts and sections start from.
const Expr* rootOf(const Expr* item) {
  item = item->IgnoreParenImpCasts();
  if (const auto* section = dyn_cast<ArraySectionExpr>(item)) return rootOf(section->getBase());
  if (const auto* subscript = dyn_cast<ArraySubscriptExpr>(item)) return rootOf(subscript->getBase());
  const auto* name = dyn_cast<DeclRefExpr>(item);
  const auto* captured = name ? dyn_cast<OMPCapturedExprDecl>(name->getDecl()) : nullptr;
  return captured && captured->hasInit() ? rootOf(captured->getInit()) : item;
}

struct Bytes {
  Node address;
  Node count;
};

Bytes bytesIn(FunctionLowering& function, const Expr* item) {
  const auto* section = dyn_cast<ArraySectionExpr>(item->IgnoreParenImpCasts());
  if (!section) return {function.address(item), function.bytesOf(item->getType())};
  // A section of several dimensions is contiguous, so its outermost one gives its extent.
  while (const auto* outer = dyn_cast<ArraySectionExpr>(section->getBase()->IgnoreParenImpCasts()))
    section = outer;
  const Expr* base = section->getBase()->IgnoreParenImpCasts();
  const QualType type = base->getType();
  const QualType member = type->isPointerType() ? type->getPointeeType()
                          : type->isArrayType() ? type->getAsArrayTypeUnsafe()->getElementType()
                                                : type;
  const Node size = function.bytesOf(member);
  const Node first =
      section->getLowerBound() ? convert(function.value(section->getLowerBound()), ir::longType) : integer(0);
  Node count =
      section->getLength()
          ? binary(Operator::Multiply, convert(function.value(section->getLength()), ir::longType), size)
          : binary(Operator::Subtract, function.bytesOf(type), binary(Operator::Multiply, first, size));
  return {element(function.value(base), first, size), std::move(count)};
}

} // namespace

SharingClauses::~SharingClauses() {
  for (const auto& [variable, copy] : copies_)
    if (const auto before = outer_.find(variable); before != outer_.end())
      function_.variables[variable] = before->second;
    else
      function_.variables.erase(variable);
}

const ValueDecl* SharingClauses::declarationOf(const Expr* item) {
  const Expr* root = rootOf(item);
  const auto* name = dyn_cast<DeclRefExpr>(root);
  const auto* member = dyn_cast<MemberExpr>(root);
  const ValueDecl* declared = name ? name->getDecl() : member ? member->getMemberDecl() : nullptr;
  return declared ? cast<ValueDecl>(declared->getCanonicalDecl()) : nullptr;
}

Node SharingClauses::privateCopy(ClauseKind kind, const Expr* item,
                                 llvm::function_ref<Node(const Node&, const Node&)> setUp) {
  const Expr* root = rootOf(item);
  const QualType type = root->getType();
  const std::string name = declarationOf(item)->getNameAsString();
  const bool part = isa<ArraySectionExpr, ArraySubscriptExpr>(item->IgnoreParenImpCasts());
  Bytes original = bytesIn(function_, item);
  Nodes steps;
  const Node copy = function_.declare(steps, name, type, item);
  copies_[declarationOf(item)] = copy;
  Node data = copy;
  ir::Type scalar = function_.unit.typeOf(type);
  if (part && type->isPointerType()) {
    steps.push_back(
        store(copy, named(name, function_.at(item, allocate(ir::Space::Stack, unknown(ir::sizeType))))));
    data = load(copy, ir::pointerType);
    scalar = {ir::TypeKind::Record, 0};
  } else if (setUp && type->isRecordType()) {
    steps.push_back(setUp(copy, original.address));
  } else if (kind == ClauseKind::FirstPrivate || kind == ClauseKind::Linear) {
    const Node from = function_.access(root, original.address);
    steps.push_back(scalar.kind == ir::TypeKind::Record
                        ? function_.copy(copy, from, type)
                        : store(copy, function_.access(root, load(original.address, scalar))));
  }
  return named(name,
               function_.at(item, make(Op::Clause, scalar, kind, std::move(original.address), std::move(data),
                                       std::move(original.count), block(std::move(steps)))));
}

Node SharingClauses::range(ClauseKind kind, const Expr* item) {
  Bytes bytes = bytesIn(function_, item);
  return named(
      function_.unit.spellingOf(rootOf(item)),
      function_.at(item, make(Op::Clause, {}, kind, std::move(bytes.address), std::move(bytes.count))));
}

void SharingClauses::apply() {
  for (const auto& [variable, copy] : copies_) function_.variables[variable] = copy;
}

} // namespace parcheck::lower
